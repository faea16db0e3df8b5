package inpage

import (
	"cmp"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Refusal is a failed attempt.
type Refusal struct {
	Failure drivers.Error
	// Final says that trying again cannot help.
	Final bool
}

func (r Refusal) Error() string { return r.Failure.Message }

func (r Refusal) Unwrap() error { return &r.Failure }

// Final is a refusal that is not worth another try.
func Final(failure *drivers.Error) Refusal { return Refusal{Failure: *failure, Final: true} }

// Cover is the detail of a failure to reach an element: a sketch of what lies over it.
type Cover string

func (c Cover) String() string { return string(c) }

// Options is the detail of a failure to choose from a list.
type Options struct {
	Labels []string
	// HasMore says that the list has other labels too.
	HasMore bool
}

func (o Options) String() string {
	var quoted []string
	for _, label := range o.Labels {
		// Not %q, which would spell out the joiners of Persian or of an emoji, so that the label could not be copied.
		quoted = append(quoted, `"`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(label)+`"`)
	}
	if o.HasMore {
		quoted = append(quoted, "…")
	}
	return "options: " + cmp.Or(strings.Join(quoted, ", "), "none for these words")
}

// Refuse explains a reason that the page script gives.
func Refuse(reason, quote string) Refusal {
	const look = "snapshot -i"
	waiting := func(code codes.Code, message, hint string) Refusal {
		return Refusal{Failure: drivers.Error{Code: code, Message: message, Hint: hint, Quote: quote}}
	}
	final := func(code codes.Code, message, hint string) Refusal {
		return Final(new(waiting(code, message, hint).Failure))
	}
	switch reason {
	case "missing":
		return waiting(codes.NotFound, "no element matches", look+", then use a ref")
	case "hidden":
		return waiting(codes.NotVisible, "the element is not visible", "open or hover what contains it, then "+look)
	case "offscreen":
		return waiting(codes.NotVisible, "the element cannot be scrolled into view", "open what contains it, then "+look)
	case "moving":
		return waiting(codes.NotActionable, "the element keeps moving", "wait for the animation, or set media reduced-motion")
	case "disabled":
		return waiting(codes.NotActionable, "it is disabled", "complete what enables it; "+look+" shows states")
	case "readonly":
		return waiting(codes.NotActionable, "the field is read-only", "click it if it opens a picker")
	case "unfocusable":
		return waiting(codes.NotActionable, "the element does not take the focus", "click it, then keyboard type TEXT")
	case "covered":
		return Refusal{Failure: *drivers.Errorf(codes.Covered, "another element covers it").Showing(Cover(quote)).
			Try("dismiss that first, by its controls (%s), Escape or a click outside it", look)}
	case "disabled option":
		return final(codes.NotActionable, "it is disabled", "another choice")
	case "several options":
		return final(codes.Ambiguous, "more than one option fits", "the whole label")
	case "no calendar":
		return waiting(codes.NotActionable, "the field is read-only, and opened no calendar that can be read", "click it, then "+look)
	case "calendar ends":
		return final(codes.BadValue, "the calendar does not go on to that month", "a date that it offers")
	case "folder only":
		return final(codes.BadValue, "it takes a folder, not files", "upload TARGET FOLDER")
	case "file lost":
		return final(codes.DownloadFailed, "no PDF came when its address was fetched again", "screenshot, or the site's own download button")
	case "file too large":
		return final(codes.TooLarge, "the PDF is too large to fetch from the page", "the site's own download button")
	case "no locality":
		return final(codes.BadValue, "the browser knows none of this name", "a name such as Europe/Berlin, or de-DE")
	case "no permission":
		return final(codes.BadValue, "the browser has no permission of this name",
			"notifications, geolocation, camera, microphone or clipboard-read")
	case "no clipboard":
		return final(codes.BrowserRefused, "the browser keeps the clipboard from this page", "a page on https or localhost")
	case "no words":
		return waiting(codes.NotFound, "the element does not show those words", "get text, to see what it has")
	case "repeated words":
		return final(codes.Ambiguous, "the words occur more than once", "more words around them, or --nth N, from 0")
	case "no part":
		return final(codes.WrongElement, "only all of this field can be selected", "selecttext without TEXT, or fill")
	case "unselected":
		return final(codes.NoEffect, "the page did not keep the selection", "click the element first")
	case "off viewport":
		return final(codes.BadValue, "the point lies outside the viewport", "scroll first, or click TARGET --position X,Y")
	case "outside":
		return final(codes.BadValue, "the position lies outside the element", "pixels from its top left corner")
	case "ambiguous":
		return final(codes.Ambiguous, "more than one element matches", "a ref from "+look+", or add >> nth=N or >> has=TEXT")
	case "gone":
		return final(codes.StaleRef, "the element is gone from the page", look+" for fresh refs")
	case "reused":
		return final(codes.StaleRef, "the ref's row now shows another record", look+" for fresh refs")
	case "bad selector":
		return final(codes.BadValue, "the selector is not valid", "a ref, CSS, text=… or xpath=…")
	case "bad value":
		return final(codes.BadValue, "the field does not take that value", "its own format, such as 2031-03-09, 14:30, 42 or #1a7f5c")
	case "too long":
		return final(codes.BadValue, "the text is longer than the field allows",
			"shorter text, or type if the page spreads it over several boxes")
	case "one only":
		return final(codes.BadValue, "it takes only one at a time", "give one")
	case "reverted":
		return final(codes.NoEffect, "the page undid the choice", look+" to see why")
	case "not editable":
		return final(codes.WrongElement, "it is not a text field", "select for a list, check for a box, upload for a file, else click")
	case "drawn editor":
		return final(codes.WrongElement, "it only takes the keys for a terminal or an editor that draws its own text",
			"type TARGET TEXT, which sends keys; get value shows what is in view")
	case "canvas text":
		return final(codes.WrongElement, "its text is drawn on a canvas, so the page has none to read", "screenshot TARGET")
	case "no bridge":
		return final(codes.Failed, "the page keeps our script from reaching its editor or file picker", "reload, or eval")
	case "not for secrets":
		return final(codes.WrongElement, "a secret goes only into an input or textarea", "ask the person to enter it, with handoff")
	case "not a select":
		return final(codes.WrongElement, "it is not a list", "the combobox, listbox or menu button itself; "+look+" shows them")
	case "not checkable":
		return final(codes.WrongElement, "it is not a checkbox, radio button or switch", "click")
	case "not expandable":
		return final(codes.WrongElement, "it does not say whether it is open", "click")
	case "not a frame":
		return final(codes.WrongElement, "it is not a frame", "frame iframe, or use refs, which reach into frames")
	case "not a link":
		return final(codes.WrongElement, "it is not a link", "click without --new-tab")
	case "no value":
		return final(codes.WrongElement, "it has no value", "get text")
	case "not scrollable":
		return final(codes.WrongElement, "neither it nor anything around it scrolls that way",
			"scroll without --selector; or hover it, then mouse wheel 600")
	case "not unique":
		return final(codes.Ambiguous, "nothing lasting tells this element from the others, so it cannot be recorded",
			"find nth N SELECTOR, which is recorded as written")
	}
	return UnknownAnswer(reason)
}

// UnknownAnswer is for a word of the page script that this side does not know. No caller takes it for success.
func UnknownAnswer(word string) Refusal {
	return Final(drivers.Errorf(codes.Internal, "a bug in agent-browser: the page script gave an unknown answer").
		Quoting(word).Try("snapshot -i to see what happened"))
}
