package inpage

import "github.com/agentbrowser/agent-browser/interp/internal/words/describe"

// Lists that a script draws: lists.js. Select begins the choosing that the others go on with.
var (
	ListState        = Function[Wanted, List]{"listState"}
	FocusFilter      = Function[None, string]{"focusFilter"}
	ScrollList       = Function[Rewind, bool]{"scrollList"}
	ChoiceOutcome    = Function[Choice, Chosen]{"choiceOutcome"}
	LastOptionInView = Function[None, Pinned]{"lastOptionInView"}
	ListButtons      = Function[None, Buttons]{"listButtons"}
	LeaveList        = Function[Leaving, None]{"leaveList"}
)

type (
	// List is a list as it is now, and what it has for the words that are wanted.
	List struct {
		// Open says that options show, and Standing that they always do.
		Open, Standing bool
		// Expanded says that its control calls it open.
		Expanded bool
		// Opener is what to click to open it. Without Reachable, its control itself is out of the pointer's reach.
		Opener    Pinned
		Reachable bool
		// Filters says that it has a field to type into; InDialog, that Escape might close more than the list.
		Filters, InDialog bool
		// Labels are those of the options that show, and Holds those that the control shows as chosen.
		Labels, Holds []string
		// Option is the one that is meant, if any. With Loose, a better one may be out of sight.
		Option        Pinned
		Label         string
		Loose, Chosen bool
		// Held says that the control shows the words as one of its choices.
		Held bool
	}
	// Leaving takes the focus away and, with Outside, acts as a click beside the list.
	Leaving struct{ Outside bool }
	// Rewind with ToStart scrolls the list to its top instead of one screen down.
	Rewind struct{ ToStart bool }
	// Choice is the label of an option, and what was typed to find it. Alone says that no other was chosen with it.
	Choice struct {
		Label, Typed string
		Alone        bool
		// Unconfirmed says that the list has buttons of its own and none was pressed, so that a tick in it proves nothing.
		Unconfirmed bool
	}
	// Chosen has Stuck if the list kept the choice, and the labels that the control shows.
	Chosen struct {
		Stuck bool
		Shows []string
	}
)

// Sliders and calendars: fields.js and calendar.js.
var (
	StepperState    = ElementFunction[None, StepperValue]{"stepperState"}
	BeginCalendar   = ElementFunction[None, bool]{"beginCalendar"}
	CalendarMove    = Function[Day, Move]{"calendarMove"}
	CalendarButtons = Function[None, Buttons]{"calendarButtons"}
	CalendarOpen    = Function[None, bool]{"calendarOpen"}
)

type (
	// StepperValue is where a slider or spin button stands. Range spells its limits.
	StepperValue struct {
		Now      float64
		Min, Max *float64
		Range    string
	}
	// Day has a Month from 1.
	Day struct{ Year, Month, Day int }
	// Move is what to click next, if anything, and the month that shows, counted from year 0. Last says that it is the day.
	Move struct {
		Pinned
		Showing int
		Last    bool
	}
)

// Fields that are made of sections or boxes: spreading.js.
var (
	FieldParts = ElementFunction[None, Parts]{"readParts"}
	FocusPart  = ElementFunction[None, None]{"focusPart"}
)

type (
	// Parts has the Text that they hold together, which with Concealed is not to be shown.
	Parts struct {
		Parts     []Part
		Text      string
		Concealed bool
	}
	// Part has no Now while it is empty. IsNumber says that it asks for the keys of digits.
	Part struct {
		Pinned
		Now, Max *float64
		Text     string
		IsNumber bool
	}
)

// Shown is the text as it may be printed.
func (p Parts) Shown() string {
	if p.Concealed {
		return "••••"
	}
	return p.Text
}

// Files: files.js.
var (
	FindUploadTarget  = ElementFunction[None, UploadTarget]{"fileTaker"}
	StandInForPickers = Function[PickerOverride, None]{"standInForPickers"}
	StageFile         = Function[FilePiece, None]{"stageFile"}
	SetFiles          = Function[StagedFiles, bool]{"setFiles"}
	ShownPDF          = Function[ShownFile, *PDF]{"shownPDF"}
	EmbeddedPDF       = ElementFunction[SizeLimit, *PDF]{"embeddedPDF"}
)

type (
	// UploadTarget is what receives files: a file input, something that may open a picker when clicked, or a drop zone.
	UploadTarget struct {
		Pinned
		IsInput, Clicks, Drops bool
	}
	// PickerOverride is for how long our stand-ins replace the browser's file pickers. 0 ends that.
	PickerOverride struct{ Milliseconds int64 }
	// SizeLimit is in bytes.
	SizeLimit struct{ Limit int }
	// ShownFile has the address of a blob, if that is meant and not the document.
	ShownFile struct {
		Limit int
		Blob  string
	}
	// PDF is a file that the browser shows.
	PDF struct {
		Name string
		Data []byte
	}
	// FilePiece is a piece of the file with this index. First begins a new set of files.
	FilePiece struct {
		File  int
		First bool
		Data  []byte
	}
	// StagedFiles names the files whose pieces were sent, and the key of the input or drop zone that gets them.
	StagedFiles struct {
		Key   int
		Files []FileName
	}
	// FileName has a file's MIME type too. The name of a file in a folder starts with that folder's.
	FileName struct {
		Name string `json:"name"`
		Type string `json:"type"`
	}
)

// FormButtons is in forms.js.
var FormButtons = ElementFunction[FieldSpan, Buttons]{"formButtons"}

type (
	// FieldSpan has the key of the first of the fields that end with the target.
	FieldSpan struct{ First int }
	// Buttons are those that belong to some fields. InForm says that these are in a form element, which Enter can send.
	Buttons struct {
		Buttons  []Button
		InForm   bool
		Language string
	}
	// Button is one of them.
	Button struct {
		Pinned
		describe.Button
	}
)

// Pick returns the button that a rule of package describe picks, or nil.
func (all Buttons) Pick(rule func([]describe.Button, string) int) *Button {
	described := make([]describe.Button, len(all.Buttons))
	for i, button := range all.Buttons {
		described[i] = button.Button
	}
	if index := rule(described, all.Language); index >= 0 {
		return &all.Buttons[index]
	}
	return nil
}
