package inpage

// Fields: fields.js, typing.js and leaving.js.
var (
	BeginText     = ElementFunction[TextArgs, Field]{"beginText"}
	EndText       = ElementFunction[None, FieldText]{"endText"}
	AfterKey      = Function[SentKey, KeyResult]{"afterKey"}
	WriteEditor   = ElementFunction[EditorText, string]{"writeEditor"}
	SelectText    = ElementFunction[Passage, string]{"selectText"}
	Focus         = ElementFunction[None, None]{"focus"}
	Select        = ElementFunction[Choosing, Selected]{"select"}
	LeaveField    = ElementFunction[None, None]{"leaveField"}
	ReturnToField = Function[None, None]{"returnToField"}
	FieldState    = ElementFunction[None, State]{"fieldState"}
	ToggleState   = ElementFunction[ToggleArgs, Toggle]{"toggleState"}
)

// FieldKind is a kind of field that does not simply take text. Besides these, it may be the type of a native input.
type FieldKind string

// The kinds.
const (
	CodeEditor FieldKind = "editor"
	Stepper    FieldKind = "stepper"
	DatePicker FieldKind = "picker"
	// WrittenDate is a text field that is given a date. Sections and Boxes are fields made of parts.
	WrittenDate FieldKind = "written date"
	Sections    FieldKind = "sections"
	Boxes       FieldKind = "boxes"
)

type (
	// TextArgs with an Origin is a secret, for a document of that origin alone.
	TextArgs struct {
		Text    string
		Replace bool
		Origin  string
		// IsDate says that the text may be a date. Respelled says that it is already in the field's native format.
		IsDate, Respelled bool
	}
	// Field is ready for text. Done says that the page script has put the value in itself.
	Field struct {
		Pinned
		Password, Editable, Done bool
		Before                   string
		// Kind, if set, says that nothing was done, as the field needs other handling.
		Kind FieldKind
		// Pattern is then its placeholder, and Partner the key of the field beside it that would take the end of a range.
		Pattern string
		Partner int
	}
	// FieldText is what a field holds after input.
	FieldText struct {
		HitResult
		Text string
	}
	// SentKey is a character that was just typed.
	SentKey struct {
		Key  string
		Last bool
	}
	// KeyResult says that the key was swallowed on its way to another element, or that the text has rightly left its first field.
	KeyResult struct{ Strayed, MovedOn bool }
	// EditorText replaces an editor's text, or is added to it.
	EditorText struct {
		Text    string
		Replace bool
	}
	// Passage is all of an element's text or, with Text, those words; Nth picks among several, from 0.
	Passage struct {
		Text string
		Nth  *int
	}
	// Wanted is an option's label or value. With Open, it is only the start of a label.
	Wanted struct {
		Text string `json:"text"`
		Open bool   `json:"open"`
	}
	// Choosing has, for each choice, its alternatives in order.
	Choosing struct{ Choices [][]Wanted }
	// Selected has the values and labels that a native list now has. With Missing, it lacks that choice, and Labels are all
	// that it offers. With Drawn, nothing was done, as a script draws the list.
	Selected struct {
		Pinned
		Values, Labels []string
		Missing        *int
		Drawn          bool
	}
	// State is what any field holds, as text. Pieces are the tags that it shows or, of a field in parts, its own part.
	State struct {
		Text              string
		Pieces            []string
		Hidden, Concealed bool
	}
	// ToggleArgs with After also reads an element that its own click has removed. Expanding asks whether it is open instead of
	// checked, and Itself that no control in it or around it is taken for it.
	ToggleArgs struct{ After, Expanding, Itself bool }
	// Toggle has the State "true", "false" or "mixed".
	Toggle struct {
		Pinned
		State          string
		Radio, Removed bool
	}
)
