package output

import (
	"crypto/rand"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/drivers"
)

// Brief gathers a whole call's output for a model: one pair of markers around the page's text, and our verdicts after it.
type Brief struct {
	// body is what the steps gave, in order. remarks and failures are our own words.
	body              []Part
	remarks, failures []Part
	// printed says that a step has written to the streams by itself.
	printed bool
}

// Add takes a step's outcome. step names it if it failed.
func (b *Brief) Add(r Renderer, step string, result Result, failure *drivers.Error) {
	if result.Printed {
		b.printed = true
		return
	}
	room := r.Settings.MaxOutput
	quote := func(text string) {
		kept, notice := cut(r.Redactor.Redact(text), room)
		room -= utf8.RuneCountInString(kept)
		b.body = append(b.body, Part{Text: kept, Page: true})
		b.remark(strings.TrimSpace(notice))
	}
	for i, part := range result.Parts {
		leadsQuote := i+1 < len(result.Parts) && result.Parts[i+1].isRequestedQuote()
		isLabel := part.Kind == KindSuccess && leadsQuote
		switch {
		case part.Routine:
		case part.Page:
			quote(part.Text)
			b.body[len(b.body)-1].News = r.Redactor.Redact(part.News)
		case !part.Aside && (part.Kind == KindValue || isLabel):
			// A value, or the label of the page's text that follows, keeps its place.
			b.body = append(b.body, Part{Text: r.cleanText(part.Text, max(room, maxAddress))})
		default:
			b.remark(part.marked())
		}
	}
	if failure != nil {
		for _, part := range failureParts(step, failure) {
			if part.Page {
				quote(part.Text)
			} else {
				b.failures = append(b.failures, part)
			}
		}
	}
}

func (p Part) isRequestedQuote() bool { return p.Page && !p.Routine && p.News == "" }

// Retract removes advice from the end of our own lines, once a later step has followed it.
func (b *Brief) Retract(advice string) {
	for i, part := range b.body {
		if !part.Page {
			b.body[i].Text = strings.TrimSuffix(part.Text, advice)
		}
	}
}

func (b *Brief) remark(text string) {
	if text != "" && !slices.Contains(b.remarks, Part{Text: text}) {
		b.remarks = append(b.remarks, Part{Text: text})
	}
}

// Flush prints it all.
func (b *Brief) Flush(r Renderer) {
	isPage := func(part Part) bool { return part.Page }
	parts := withoutRepeats(b.body, "")
	if first := slices.IndexFunc(parts, isPage); first >= 0 && r.Settings.ContentBoundaries {
		last := len(parts) - 1
		for !parts[last].Page {
			last--
		}
		id := shortNonce()
		parts = slices.Concat(parts[:first], []Part{{Text: "<page " + id + ">"}}, parts[first:last+1],
			[]Part{{Text: "</page " + id + ">"}}, parts[last+1:])
	}
	if parts = append(parts, b.remarks...); len(parts)+len(b.failures) == 0 && !b.printed {
		parts = []Part{{Text: "✓"}}
	}
	for i := range parts {
		parts[i].Page = false // it has been cut and fenced
	}
	r.Colour = false
	r.write(r.Stdout, parts, "")
	r.write(r.Stderr, b.failures, "")
}

// shortNonce has 15 digits, which is 49 bits in five tokens.
func shortNonce() string {
	number, _ := rand.Int(rand.Reader, big.NewInt(1e15))
	return fmt.Sprintf("%015d", number)
}
