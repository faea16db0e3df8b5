package describe

import "slices"

// Button is one that may send a form, or confirm a list or a calendar.
type Button struct {
	Name string
	// Submits says that the markup has it send its form, and Diverts that it then sends it to another place, or unchecked.
	Submits, Diverts bool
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
	case submitter >= 0 && (!buttons[submitter].Diverts || len(buttons) == 1) && !isDoubtful(buttons, submitter):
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

// isDoubtful is true of a form's one submit button if, in any language that is known, it is called "Cancel", or it is not called
// "Save" or the like while the button beside it is. A page may not say which language it is in.
func isDoubtful(buttons []Button, submitter int) bool {
	sends := make([]bool, len(buttons))
	for _, v := range vocabularies() {
		for i, b := range buttons {
			key := withoutMarks(b.Name).key()
			if i == submitter && slices.Contains(v.Cancel, key) {
				return true
			}
			sends[i] = sends[i] || slices.Contains(v.Save, key) || b.Bar == buttons[submitter].Bar && slices.Contains(v.Send, key)
		}
	}
	return !sends[submitter] && slices.Contains(sends, true)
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
