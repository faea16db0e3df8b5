package inpage

// What an approval is bound to: subject.js.
var (
	SubjectOf      = ElementFunction[None, Subject]{"subject"}
	FocusedSubject = Function[None, Subject]{"focusedSubject"}
	ReadPasswords  = Function[None, Passwords]{"passwords"}
)

// Subject is an element, the text of its record or dialog, and the fields that go with it. It has no name if nothing has the focus.
type Subject struct {
	Name, Record string
	Fields       []struct {
		Name, Value string
		// Concealed says that the value must not be shown.
		Concealed bool
	}
	// Unshown are other values that must not change.
	Unshown []string
}

// Passwords are the texts of a frame's concealed fields, and whether one of those has the focus.
type Passwords struct {
	Values   []string
	HasFocus bool
}
