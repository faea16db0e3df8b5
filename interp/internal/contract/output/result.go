// Package output is the one renderer. Boundaries, limits and redaction happen here, so no command can forget them.
package output

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Fields is a JSON object.
type Fields = map[string]any

// Result is what a step has to say: Data for programs, and the same in Parts for readers.
type Result struct {
	// Data holds structs, which --json prints as one object. Of two fields with one name, the later wins.
	Data  []any
	Parts []Part
	// Origin is the address of the page that Parts quote.
	Origin string
	// Printed says that the command's own steps have printed all there is.
	Printed bool
}

// Part is one or more lines of text.
type Part struct {
	Text string
	Kind Kind
	// Page marks text that a page wrote.
	Page bool
	// Aside marks a remark for standard error, where it cannot spoil data that is redirected to a file.
	Aside bool
	// Routine marks what only says that a step went as asked, which brief output leaves out.
	Routine bool
	// News, if set, is what an aside tells unasked, less its label. It is left out if other text says the same.
	News string
}

// Kind says what a line of ours is for. The renderer marks each kind in its own way.
type Kind int

const (
	// KindValue is what was asked for, and is not marked.
	KindValue Kind = iota
	// KindSuccess says what has happened, after a ✓.
	KindSuccess
	// KindWarning says what may be wrong, after a ⚠.
	KindWarning
	// KindNote is about the output itself, such as what was left out, and is in square brackets.
	KindNote
)

// marked returns the text with the mark of its kind.
func (p Part) marked() string {
	switch p.Kind {
	case KindSuccess:
		return "✓ " + p.Text
	case KindWarning:
		return "⚠ " + p.Text
	case KindNote:
		return "[" + p.Text + "]"
	}
	return p.Text
}

// Done is the result of an action that has nothing to tell but that it happened.
func Done(data any) Result { return Result{}.With(data) }

// Say is a result in our own words.
func Say(data any, format string, args ...any) Result { return Done(data).Say(format, args...) }

// Quote is a result in the page's words.
func Quote(data any, text string) Result { return Done(data).Quote(text) }

// Success is a result that says what has happened.
func Success(data any, format string, args ...any) Result { return Done(data).Success(format, args...) }

// Warning is a result that has only a warning.
func Warning(format string, args ...any) Result { return Result{}.Warn(format, args...) }

// Note is a result that has only a note.
func Note(format string, args ...any) Result { return Result{}.Note(format, args...) }

// Say adds a value in our own words.
func (r Result) Say(format string, args ...any) Result { return r.add(KindValue, format, args...) }

// Success adds a line that says what has happened.
func (r Result) Success(format string, args ...any) Result {
	return r.add(KindSuccess, format, args...)
}

// Warn adds a warning.
func (r Result) Warn(format string, args ...any) Result { return r.add(KindWarning, format, args...) }

// Note adds a note on the output.
func (r Result) Note(format string, args ...any) Result { return r.add(KindNote, format, args...) }

func (r Result) add(kind Kind, format string, args ...any) Result {
	r.Parts = append(r.Parts, Part{Text: fmt.Sprintf(format, args...), Kind: kind})
	return r
}

// Quote adds text of the page's.
func (r Result) Quote(text string) Result {
	r.Parts = append(r.Parts, Part{Text: text, Page: true})
	return r
}

// Tell adds a line of the page's that was not asked for, after a label for its kind.
func (r Result) Tell(label, text string) Result {
	r.Parts = append(slices.Clip(r.Parts), Part{Text: label + ": " + text, Page: true, Aside: true, News: text})
	return r
}

// maxPassedOn is how much news a result takes over from the steps before it.
const maxPassedOn = 5

// WithNewsOf puts before a result the latest of what an earlier one has told unasked.
func (r Result) WithNewsOf(earlier Result) Result {
	news := slices.DeleteFunc(slices.Clone(earlier.Parts), func(part Part) bool { return part.News == "" })
	r.Parts = append(news[max(0, len(news)-maxPassedOn):], r.Parts...)
	return r
}

// Find returns the last of a result's data that has a type.
func Find[T any](r Result) (found T, ok bool) {
	for _, data := range slices.Backward(r.Data) {
		if found, ok = data.(T); ok {
			break
		}
	}
	return found, ok
}

// withoutRepeats drops the news that other parts have told, or that is a line of elsewhere.
func withoutRepeats(parts []Part, elsewhere string) []Part {
	if !slices.ContainsFunc(parts, func(part Part) bool { return part.News != "" }) {
		return parts
	}
	var rest strings.Builder
	for _, part := range parts {
		if part.News == "" {
			rest.WriteString("\n" + part.marked() + "\n")
		}
	}
	said, told := rest.String()+"\n"+elsewhere+"\n", map[string]bool{}
	return slices.DeleteFunc(slices.Clone(parts), func(part Part) bool {
		if part.News == "" {
			return false
		}
		isSaid := strings.Contains(said, "\n"+part.News+"\n") || strings.Contains(said, `"`+part.News+`"`) ||
			strings.Contains(said, ": "+part.News+"\n")
		repeats := told[part.News] || isSaid
		told[part.News] = true
		return repeats
	})
}

// With adds the fields of a struct, unless it is nil.
func (r Result) With(data any) Result {
	if data != nil {
		r.Data = append(slices.Clip(r.Data), data)
	}
	return r
}

// Then adds all of another result.
func (r Result) Then(next Result) Result {
	r.Data, r.Parts = slices.Concat(r.Data, next.Data), slices.Concat(r.Parts, next.Parts)
	return r
}

// Routine is Then for a result that only says that the step went as asked.
func (r Result) Routine(next Result) Result {
	return r.Then(next.withEachPart(func(part *Part) { part.Routine = true }))
}

// Aside is Then for a result that goes to standard error.
func (r Result) Aside(next Result) Result {
	return r.Then(next.withEachPart(func(part *Part) { part.Aside = true }))
}

func (r Result) withEachPart(change func(*Part)) Result {
	r.Parts = slices.Clone(r.Parts)
	for i := range r.Parts {
		change(&r.Parts[i])
	}
	return r
}

// Object joins the result's data into one JSON object.
func (r Result) Object() map[string]json.RawMessage {
	object := map[string]json.RawMessage{}
	for _, data := range r.Data {
		_ = json.Unmarshal(Marshal(data), &object)
	}
	return object
}
