package inpage

import (
	"encoding/json"

	"github.com/agentbrowser/agent-browser/drivers"
)

// Reading: inspect.js, html.js and platform.js.
var (
	Text           = ElementFunction[None, string]{"text"}
	HTML           = ElementFunction[None, string]{"html"}
	Value          = ElementFunction[None, string]{"value"}
	ShownValue     = ElementFunction[None, string]{"label"}
	Attribute      = ElementFunction[Named, *string]{"attribute"}
	Enabled        = ElementFunction[None, bool]{"enabled"}
	Checked        = ElementFunction[None, bool]{"checked"}
	Box            = ElementFunction[None, drivers.Rect]{"box"}
	Styles         = ElementFunction[StyleNames, map[string]string]{"styles"}
	LinkAddress    = ElementFunction[None, string]{"linkAddress"}
	Secrecy        = ElementFunction[None, FieldSecrecy]{"secrecy"}
	Sketch         = ElementFunction[None, string]{"sketch"}
	Status         = Function[None, int]{"status"}
	Title          = Function[None, string]{"title"}
	Origin         = Function[None, string]{"origin"}
	OnMac          = Function[None, bool]{"onMac"}
	Editing        = Function[None, bool]{"editing"}
	ShowsText      = Function[Words, bool]{"showsText"}
	VisibleHTML    = Function[Nesting, VisiblePage]{"visibleHTML"}
	WriteClipboard = Function[Words, None]{"writeClipboard"}
	CheckLocality  = Function[Locality, CheckedLocality]{"checkLocality"}
	Permission     = Function[Named, string]{"permission"}
	Vitals         = Function[None, json.RawMessage]{"vitals"}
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
)
