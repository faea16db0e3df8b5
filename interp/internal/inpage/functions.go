package inpage

import (
	"encoding/json"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/locator"
)

// Finding elements: find.js, inspect.js and durable.js.
var (
	Pin      = ElementFunction[PinArgs, Pinned]{"pin"}
	PinFrame = ElementFunction[None, Pinned]{"pinFrame"}
	Count    = ElementFunction[None, Matches]{"count"}
	Durable  = ElementFunction[DurableArgs, []locator.Part]{"durable"}
	Frames   = Function[None, []Pinned]{"frames"}
)

type (
	// PinArgs with Acting refuses several matches.
	PinArgs struct{ Acting bool }
	// DurableArgs with Nameless does without the element's own text.
	DurableArgs struct{ Nameless bool }
	// Matches is how many elements a target names.
	Matches struct{ Attached, Visible int }
)

// Reading: inspect.js, html.js and platform.js.
var (
	Text          = ElementFunction[None, string]{"text"}
	HTML          = ElementFunction[None, string]{"html"}
	Value         = ElementFunction[None, string]{"value"}
	ShownValue    = ElementFunction[None, string]{"label"}
	Attribute     = ElementFunction[Named, *string]{"attribute"}
	Enabled       = ElementFunction[None, bool]{"enabled"}
	Checked       = ElementFunction[None, bool]{"checked"}
	Box           = ElementFunction[None, drivers.Rect]{"box"}
	Styles        = ElementFunction[StyleNames, map[string]string]{"styles"}
	LinkAddress   = ElementFunction[None, string]{"linkAddress"}
	Secrecy       = ElementFunction[None, FieldSecrecy]{"secrecy"}
	Sketch        = ElementFunction[None, string]{"sketch"}
	Title         = Function[None, string]{"title"}
	Origin        = Function[None, string]{"origin"}
	OnMac         = Function[None, bool]{"onMac"}
	Editing       = Function[None, bool]{"editing"}
	ShowsText     = Function[Words, bool]{"showsText"}
	VisibleHTML   = Function[Nesting, VisiblePage]{"visibleHTML"}
	Clipboard     = Function[ClipboardArgs, string]{"clipboard"}
	CheckLocality = Function[Locality, CheckedLocality]{"checkLocality"}
	Permission    = Function[Named, string]{"permission"}
	Vitals        = Function[None, json.RawMessage]{"vitals"}
)

type (
	// Named is a name, such as an attribute's.
	Named struct{ Name string }
	// Words is a text to look for.
	Words struct{ Text string }
	// StyleNames are the properties to read; none means all.
	StyleNames struct{ Names []string }
	// FieldSecrecy says whether a field is for a password, and whose it is.
	FieldSecrecy struct {
		Password bool
		Origin   string
	}
	// Nesting says whether the document is in a frame of the page that is read.
	Nesting struct{ Nested bool }
	// VisiblePage has a comment in its HTML for each of Frames, by key.
	VisiblePage struct {
		HTML, ContentType, Document string
		Frames                      []int
	}
	// Locality has one of the two.
	Locality struct{ Timezone, Locale string }
	// CheckedLocality is as the browser spells it.
	CheckedLocality struct {
		Locality
		InEffect bool
	}
	// ClipboardArgs writes Text first, if there is one.
	ClipboardArgs struct{ Text *string }
)

// Where things are: geometry.js and inspect.js.
var (
	Metrics        = Function[None, View]{"metrics"}
	BoxThrough     = ElementFunction[FramedBox, drivers.Rect]{"boxThrough"}
	ScrollPage     = Function[Offset, uint32]{"scrollPage"}
	ScrollAround   = ElementFunction[Offset, uint32]{"scrollAround"}
	ScrollIntoView = ElementFunction[None, None]{"scrollIntoView"}
)

type (
	// View is a frame's scroll position, viewport and page size.
	View struct{ X, Y, Width, Height, PageWidth, PageHeight float64 }
	// FramedBox is a box in a frame whose viewport has this size.
	FramedBox struct {
		Box           drivers.Rect
		Width, Height float64
	}
	// Offset is in pixels, across and down.
	Offset struct {
		X, Y int
		// Screen makes it most of the view instead, in that direction.
		Screen bool
	}
)

// The pointer: pointer.js.
var (
	Aim        = ElementFunction[AimArgs, Aimed]{"aim"}
	AimThrough = ElementFunction[AimThroughArgs, Point]{"aimThrough"}
	Revealer   = ElementFunction[None, Pinned]{"revealer"}
	IsLink     = ElementFunction[None, bool]{"isLink"}
	SketchAt   = Function[Spot, string]{"sketchAt"}
	Verdict    = Function[Timing, Judged]{"verdict"}
	// StopAwaitingInput ends the wait of an early call.
	StopAwaitingInput = Function[None, None]{"stopAwaitingInput"}
	Paint             = Function[None, bool]{"paint"}
)

// Gesture is what a guard should expect.
type Gesture string

// The gestures. Unguarded arms no guard.
const (
	Click     Gesture = "click"
	Hover     Gesture = "hover"
	Unguarded Gesture = "none"
)

type (
	// Point is in a viewport of this size.
	Point struct{ X, Y, Width, Height float64 }
	// AimArgs with Recentre scrolls to the element even if it seems to be in view.
	AimArgs struct {
		Gesture  Gesture
		Recentre bool
		// Position, if given, is the point to aim at, from the element's top left corner.
		Position *Spot
	}
	// Spot is a point, or a distance across and down.
	Spot struct {
		X float64 `json:"x"`
		Y float64 `json:"y"`
	}
	// Aimed is a point that reaches an element. Guarded says that its frame will judge the input.
	// IsLink says that a click there leaves the page.
	Aimed struct {
		Pinned
		Point
		Guarded, IsLink bool
	}
	// AimThroughArgs is a point in the frame that is the target.
	AimThroughArgs struct {
		Point
		Gesture Gesture
	}
	// Timing with Early is that of a call which is sent beside the input, and waits for it.
	Timing struct {
		Early bool
		// Report, if the input lands, is answered too.
		Report *Question
	}
	// Judged is what a guard saw.
	Judged struct {
		Verdict, Cover string
		// NoMenu says that a right click would have opened only the browser's own menu, which was kept shut.
		NoMenu bool
		// Report answers that of a Timing.
		Report *Activity
	}
)

// Dragging: drag.js and dropping.js.
var (
	MarkDestination = ElementFunction[DropArgs, None]{"markDestination"}
	MarkSource      = Function[DragSource, None]{"markSource"}
	DropPoint       = Function[None, Point]{"dropPoint"}
	AwaitRest       = Function[None, None]{"awaitRest"}
	EndDrag         = Function[None, None]{"endDrag"}
	DragState       = Function[None, Dropped]{"dragState"}
)

type (
	// DropArgs has the point at which to let go, if one was chosen.
	DropArgs struct{ Position *Spot }
	// DragSource is the element that was pressed. Together says that the destination is in the same document.
	DragSource struct {
		Key      int
		Together bool
	}
	// Dropped is what has come of a drag so far.
	Dropped struct {
		// Place counts from 1 among the Of items of List, which describes their container. It is 0 if there is no list to tell of.
		Place, Of int
		List      string
		// Changed says that anything on the page is different.
		Changed bool
		// Taken says that the page accepted the drop, or followed the pointer, even if it shows nothing for it.
		Taken bool
		// Astray says that a list on the way holds the element.
		Astray bool
	}
)

// Fields: fields.js, typing.js and leaving.js.
var (
	BeginText     = ElementFunction[TextArgs, Field]{"beginText"}
	EndText       = ElementFunction[Timing, Held]{"endText"}
	AfterKey      = Function[SentKey, KeyFate]{"afterKey"}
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
		// IsDate says that the text could be meant for a calendar; Respelled, that it is as plain as it can be made.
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
	// Held is what a field holds after input.
	Held struct {
		Judged
		Text string
	}
	// SentKey is a character that was just typed.
	SentKey struct {
		Key  string
		Last bool
	}
	// KeyFate says that the key was swallowed on its way to another element, or that the text has rightly left its first field.
	KeyFate struct{ Strayed, MovedOn bool }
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

// Changes and gaps: calm.js, looks.js and gaps.js.
var (
	QuietFor   = Function[None, Millis]{"quietFor"}
	WatchLooks = Function[Named, Survey[Look]]{"watchLooks"}
	ListLooks  = Function[Named, Survey[Look]]{"listLooks"}
	Gaps       = Function[None, Survey[Gap]]{"gaps"}
	GapsOf     = ElementFunction[GapsArgs, []Gap]{"gapsOf"}
)

// These are for snapshot.Scan's Also, and give []Gap. The second also sets the baseline of looks that is named "snapshot".
const (
	GapsWithWalk     = "gapsWithWalk"
	BaselineWithWalk = "baselineWithWalk"
)

type (
	// Survey is what was found in one document, and the frames to go on in.
	Survey[T any] struct {
		Found  []T
		Frames []Pinned
	}
	// Look is a change that is drawn but is not in the tree. IsState says that it reads like a selection or the like.
	Look struct {
		Role, Name, Change string
		IsState            bool
	}
	// GapsArgs with Each is about every match, not only the one that is read.
	GapsArgs struct{ Each bool }
	// Gap is something that a page has but does not draw.
	Gap struct {
		Kind      string `json:"kind"`
		Shown     int    `json:"shown,omitempty"`
		Total     int    `json:"total,omitempty"`
		Estimated bool   `json:"estimated,omitempty"`
	}
)

// Rows: extract.js and paging.js.
var (
	MainList   = Function[None, locator.Part]{"mainList"}
	Extract    = ElementFunction[ExtractArgs, Rows]{"extract"}
	ScrollRows = ElementFunction[ScrollTop, bool]{"scrollRows"}
	PagerState = ElementFunction[None, Pager]{"pagerState"}
	PageNumber = ElementFunction[None, string]{"pageNumber"}
)

// Pager is the state of a "next" control.
type Pager string

// The states of a pager.
const (
	PagerOn      Pager = "on"
	PagerOff     Pager = "off"
	PagerMissing Pager = "missing"
)

type (
	// ExtractArgs has a selector for each column, if they are chosen, and what goes between a column's several matches.
	ExtractArgs struct {
		Fields []string
		Join   string
		// Controls asks for those of each row.
		Controls bool
	}
	// Rows are those of a table, or the items of a list.
	Rows struct {
		// Cells has each row as it is written: Headers rows at the start, and Footers at the end, which sum up one page.
		Cells            [][]Cell
		Headers, Footers int
		// Places has one for each of the other rows.
		Places []RowPlace
		View   RowView
		// Pending says that there is only a placeholder, such as "Loading…"; Busy, that the list has aria-busy.
		Pending, Busy bool
		// Timer says that the page has set one, and Redrawn that it has replaced the first row, since the last reading.
		Timer, Redrawn bool
		// Unmatched and Crowded are the fields that no item has a value for, and that one has several for.
		Unmatched, Crowded []int
		// Controls has those of each row that has a place, if they were asked for. Their keys are of Document.
		Controls [][]RowControl
		Document string
	}
	// RowControl is a control of a row. One that is the row itself is named "row".
	RowControl struct {
		Key  int
		Name string
	}
	// Cell spans so many columns and rows.
	Cell struct {
		Text          string
		Columns, Rows int
	}
	// RowPlace is where a row is in what scrolls it, and whether it has aria-busy.
	RowPlace struct {
		Top, Bottom float64
		Busy        bool
		// Element numbers the row's element, from 1.
		Element int
	}
	// RowView is the part of a list that is in view, measured as its rows are. Length is that of all that scrolls.
	RowView struct {
		Top, Height, Length float64
		AtEnd               bool
	}
	// ScrollTop is where the view of the rows that were last extracted is to begin.
	ScrollTop struct{ Top float64 }
)

// What we draw over the page: overlay.js.
var (
	Annotate  = Function[Labels, None]{"annotate"}
	Highlight = ElementFunction[None, None]{"highlight"}
	Mask      = Function[Secrets, None]{"mask"}
	Handoff   = Function[Banner, bool]{"handoff"}
)

type (
	// Labels replace those that are drawn.
	Labels struct{ Labels []Label }
	// Label numbers a box: x, y, width and height.
	Label struct {
		Number int       `json:"number"`
		Box    []float64 `json:"box"`
	}
	// Secrets are blacked out, with every password field; nil takes the mask off.
	Secrets struct{ Secrets []string }
	// Banner is shown to the person; "" removes it.
	Banner struct{ Message string }
)

// For a person who watches: person.js.
var (
	SecretBoxes    = Function[Secrets, []drivers.Rect]{"secretBoxes"}
	ConcealFocused = Function[None, *PersonsField]{"concealFocused"}
	ConcealedText  = Function[None, string]{"concealedText"}
)

// PersonsField is the field in which a person is typing.
type PersonsField struct {
	Pinned
	AccountName bool
}
