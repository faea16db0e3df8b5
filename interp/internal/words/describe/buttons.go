package describe

import "slices"

// Button is one that may send a form, or confirm a list or a calendar.
type Button struct {
	Name string
	// Submits says that the markup makes it a submit button. Diverts says that it overrides the form's address or skips validation.
	Submits, Diverts bool
	// AmongFields says that a field of its form comes after it, as one does after "Add a line" or "Apply coupon".
	AmongFields bool
	// Bar identifies its button row: buttons that are side by side have the same number.
	Bar int
}

// SubmitButton returns the index of the one button that submits the form, or -1. The markup decides; the vocabulary only breaks
// the ties that it leaves.
func SubmitButton(buttons []Button, language string) int {
	v := vocabularyOf(language)
	isIn := func(names []string) func(Button) bool {
		return func(b Button) bool { return slices.Contains(names, undecorated(b.Name).key()) }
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
		// With no submit button, the one beside "Cancel" submits.
		return only(func(b Button) bool { return b.Bar == buttons[cancel].Bar })
	case len(buttons) == 1 && isIn(v.Send)(buttons[0]):
		return 0
	}
	return -1
}

// isDoubtful reports whether a form's only submit button may be the wrong one, since a script can submit from any button. It is
// doubtful if it is called "Cancel", or if a plain button is better placed (after all the fields) or better named ("Save").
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

// purposeOf says which word lists have a button's name. It searches every vocabulary, as a page may not declare its language.
func purposeOf(b Button) (saves, sends, cancels bool) {
	key := undecorated(b.Name).key()
	for _, v := range vocabularies() {
		saves = saves || slices.Contains(v.Save, key)
		sends = sends || slices.Contains(v.Send, key)
		cancels = cancels || slices.Contains(v.Cancel, key)
	}
	return saves, sends, cancels
}

// ConfirmingButton returns the index of the button that applies the choice in a list or a calendar, or -1. "OK" counts in any language.
func ConfirmingButton(buttons []Button, language string) int {
	v := vocabularyOf(language)
	confirms := func(b Button) bool {
		key := undecorated(b.Name).key()
		return key == "ok" || slices.Contains(v.Confirm, key)
	}
	if index := slices.IndexFunc(buttons, confirms); index >= 0 && !slices.ContainsFunc(buttons[index+1:], confirms) {
		return index
	}
	return -1
}
