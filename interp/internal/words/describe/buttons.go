package describe

import "slices"

// Button is one that may send a form, or confirm a list or a calendar.
type Button struct {
	Name string
	// Submits says that the markup has it send its form, and Diverts that it then sends it to another place, or unchecked.
	Submits, Diverts bool
	// AmongFields says that a field of its form comes after it, as one does after "Add a line" or "Apply coupon".
	AmongFields bool
	// Bar is the same for buttons that stand together.
	Bar int
}

// EvidentButton returns the index of the one button that sends, or -1. The markup decides, and a vocabulary only settles what that
// leaves open.
func EvidentButton(buttons []Button, language string) int {
	v := vocabularyOf(language)
	isIn := func(names []string) func(Button) bool {
		return func(b Button) bool { return slices.Contains(names, withoutMarks(b.Name).key()) }
	}
	// A long form may have the same button at its top and at its end.
	only := func(test func(Button) bool) (index int) {
		index = -1
		for i, b := range buttons {
			if test(b) && !isIn(v.Cancel)(b) {
				if index >= 0 && buttons[index].Name != b.Name {
					return -1
				}
				index = i
			}
		}
		return index
	}
	submits := func(b Button) bool { return b.Submits }
	saver, submitter, cancel := only(isIn(v.Save)), only(submits), slices.IndexFunc(buttons, isIn(v.Cancel))
	switch hasSubmitter := slices.ContainsFunc(buttons, submits); {
	case saver >= 0 && buttons[saver].Submits == hasSubmitter:
		return saver
	case submitter >= 0 && (!buttons[submitter].Diverts || len(buttons) == 1) && !isDoubtful(buttons, buttons[submitter]):
		return submitter
	case hasSubmitter:
		return -1
	case cancel >= 0:
		// What can be cancelled is done by the button beside that.
		return only(func(b Button) bool { return b.Bar == buttons[cancel].Bar })
	case len(buttons) == 1 && isIn(v.Send)(buttons[0]):
		return 0
	}
	return -1
}

// isDoubtful is true of a form's one submit button if it is called "Cancel", or a plain one looks more like the one that sends, as a
// script can send a form from any. That one ends the form while this stands among the fields, or is called "Save" or the like.
func isDoubtful(buttons []Button, submitter Button) bool {
	saves, sends, cancels := purposeOf(submitter)
	if saves || cancels {
		return cancels
	}
	return slices.ContainsFunc(buttons, func(other Button) bool {
		otherSaves, otherSends, otherCancels := purposeOf(other)
		betterPlaced := submitter.AmongFields && !other.AmongFields && !otherCancels
		betterNamed := otherSaves || otherSends && !sends && other.Bar == submitter.Bar
		return !other.Submits && (betterPlaced || betterNamed)
	})
}

// purposeOf says which lists have a button's name. All vocabularies count, as a page may not say which language it is in.
func purposeOf(b Button) (saves, sends, cancels bool) {
	key := withoutMarks(b.Name).key()
	for _, v := range vocabularies() {
		saves = saves || slices.Contains(v.Save, key)
		sends = sends || slices.Contains(v.Send, key)
		cancels = cancels || slices.Contains(v.Cancel, key)
	}
	return saves, sends, cancels
}

// ConfirmingButton returns the index of the button that makes the choice of a list or a calendar count, or -1. "OK" is known on any page.
func ConfirmingButton(buttons []Button, language string) int {
	v := vocabularyOf(language)
	confirms := func(b Button) bool {
		key := withoutMarks(b.Name).key()
		return key == "ok" || slices.Contains(v.Confirm, key)
	}
	if index := slices.IndexFunc(buttons, confirms); index >= 0 && !slices.ContainsFunc(buttons[index+1:], confirms) {
		return index
	}
	return -1
}
