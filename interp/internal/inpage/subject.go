package inpage

// What an approval is bound to: subject.js.
var (
	SubjectOf      = ElementFunction[None, Subject]{"subject"}
	FocusedSubject = Function[None, Subject]{"focusedSubject"}
)

// Subject is an element, the text of its record or dialog, and the fields that go with it. It has no name if nothing has the focus.
type Subject struct {
	Name, Record string
	Fields       []struct {
		Name, Value string
		// Concealed says that the value must not be shown.
		Concealed bool
	}
}
