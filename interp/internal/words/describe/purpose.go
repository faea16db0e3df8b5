package describe

import (
	"strings"

	"github.com/agentbrowser/agent-browser/snapshot"
)

// Purpose is what an element is wanted for, which rules out those that it cannot be.
type Purpose string

// The purposes.
const (
	Any    Purpose = ""
	Click  Purpose = "click"
	Fill   Purpose = "fill"
	Select Purpose = "select"
	Toggle Purpose = "toggle"
	Upload Purpose = "upload"
	// Point is for what the pointer does to text as well as to a control, such as to hover.
	Point Purpose = "point"
	// Field is any part of a form that takes a value.
	Field Purpose = "field"
)

func (p Purpose) givesValue() bool { return p == Fill || p == Select || p == Field || p == Upload }

// How well an item suits a purpose.
const (
	unsuited = iota
	possible
	ideal
)

func suits(item *snapshot.Item, purpose Purpose) int {
	level := func(best, acceptable bool) int {
		switch {
		case best && item.Usable:
			return ideal
		case acceptable:
			return possible
		}
		return unsuited
	}
	switch purpose {
	case Fill:
		return level(takesText(item), item.Role == "combobox")
	case Select:
		mayOpenList := item.Usable && isOneOf(item.Role, "textbox searchbox button generic")
		return level(IsList(item), mayOpenList || item.Role == "radiogroup")
	case Toggle:
		return level(IsToggle(item), false)
	case Upload:
		return level(item.TakesFiles, isOneOf(item.Role, "button link generic text") && !isLinkToPage(item))
	case Field:
		return level(takesValue(item) || IsToggle(item), item.Usable && IsList(item))
	case Click:
		// A row or cell that takes the focus is named by the controls in it, which are likelier to be meant.
		return level(!takesText(item) && !isOneOf(item.Role, "row gridcell listitem"), item.Usable)
	}
	return level(true, true)
}

func isOneOf(role, roles string) bool { return strings.Contains(" "+roles+" ", " "+role+" ") }

func takesText(item *snapshot.Item) bool {
	return item.Editable || isOneOf(item.Role, "textbox searchbox spinbutton slider")
}

// takesValue is true of a field that does nothing until it is given a value. All other controls act.
func takesValue(item *snapshot.Item) bool {
	return takesText(item) || isOneOf(item.Role, "combobox listbox") || item.TakesFiles
}

// IsList is true of what has options.
func IsList(item *snapshot.Item) bool {
	return isOneOf(item.Role, "combobox listbox menu") || item.HasPopup
}

// IsField is true of what takes a value.
func IsField(item *snapshot.Item) bool { return suits(item, Field) == ideal }

// IsToggle is true of a control that can be checked.
func IsToggle(item *snapshot.Item) bool {
	return isOneOf(item.Role, "checkbox radio switch menuitemcheckbox menuitemradio")
}
