package form

import (
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Field is a value or a secret's name under a label, for a caller that first looks where it would go. Item is the field that gets it.
type Field struct {
	Label, Value, Secret string
	Item                 *snapshot.Item
}

func entriesFor(fields []Field) (entries []entry) {
	for _, field := range fields {
		entries = append(entries, entry{describe.Escape(field.Label), field.Secret, []string{field.Value}, field.Item})
	}
	return entries
}

// Find looks for each field as Set would, in the form that has most of them, and sets nothing.
func Find(items []snapshot.Item, fields []Field) (found []describe.Found) {
	page, entries := describe.Read(items), entriesFor(fields)
	inside := page.Where(anyOf(likeliestScopes(items, page, entries, nil)))
	for _, e := range entries {
		one, _ := findField(inside, e, describe.Escape(e.values[0]))
		if one.Winner != nil && rivalOf(inside, one, e, entries, nil) != "" {
			one = describe.Found{}
		}
		found = append(found, one)
	}
	return found
}

// SetChosen is Set for fields that have their items.
func (f *Filler) SetChosen(ctx context.Context, fields []Field) error {
	f.entries, f.Literal = entriesFor(fields), true
	return f.setAll(ctx)
}

// IsHeld reports whether the item shows the value.
func (f Field) IsHeld() bool {
	if f.Secret != "" {
		return false
	}
	if describe.IsToggle(f.Item) {
		on, _ := spelling.Switch(f.Value)
		return f.Item.Checked == (on || namesBox(f.Item, f.Value))
	}
	return f.IsAmong([]string{f.Item.Value})
}

// IsAmong reports whether one of some texts is the value, perhaps as a page writes such a number or date.
func (f Field) IsAmong(texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return text != "[secret]" && act.RequireKept(&inpage.State{Text: text}, f.Value) == nil
	})
}

// namesBox is true of a value that is the label of one box in a group, and not a yes or a no.
func namesBox(item *snapshot.Item, value string) bool {
	_, isSwitch := spelling.Switch(value)
	isRadioLabel := item.Role == "radio" && describe.HasExactText(item, value)
	return describe.IsToggle(item) && value != "" && (!isSwitch || isRadioLabel)
}
