package output

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/state"
)

// Renderer prints one step's outcome.
type Renderer struct {
	Stdout, Stderr io.Writer
	Settings       *config.Settings
	Redactor       *secret.Redactor
	Colour         bool
}

// Print prints a result and, if the step failed, why. step names it in the error.
func (r Renderer) Print(step string, result Result, failure *drivers.Error) {
	switch {
	case result.Printed:
	case r.Settings.JSON:
		r.PrintJSON(r.Envelope(step, result, failure))
	default:
		var quoted string
		if failure != nil {
			quoted = failure.Quote
		}
		var parts, asides []Part
		for _, part := range withoutRepeats(result.Parts, quoted) {
			switch last := len(asides) - 1; {
			case !part.Aside:
				parts = append(parts, part)
			case part.News != "" && last >= 0 && asides[last].News != "":
				asides[last].Text += "\n" + part.Text // one pair of markers serves
			default:
				asides = append(asides, part)
			}
		}
		if failure == nil && len(parts) == 0 {
			parts = []Part{{Text: "Done", Kind: KindSuccess}}
		}
		r.write(r.Stdout, parts, result.Origin)
		r.write(r.Stderr, asides, result.Origin)
		if failure != nil {
			r.write(r.Stderr, failureParts(step, failure), result.Origin)
		}
	}
}

// PrintAsides prints a result that has only remarks, after a step's own output.
func (r Renderer) PrintAsides(result Result) { r.write(r.Stderr, result.Parts, result.Origin) }

// Warn prints a remark that belongs to no result.
func (r Renderer) Warn(text string) { r.write(r.Stderr, []Part{{Text: text, Kind: KindWarning}}, "") }

// WarnQuoting is Warn with some words that are not to be trusted.
func (r Renderer) WarnQuoting(text, quote string) {
	// Its limit is its own, as it is no step's output.
	limited := *r.Settings
	limited.MaxOutput, r.Settings = 1000, &limited
	r.write(r.Stderr, []Part{{Text: text, Kind: KindWarning}, {Text: quote, Page: true}}, "")
}

func headline(step string, failure *drivers.Error) string {
	if step == "" {
		return failure.Message
	}
	return step + ": " + failure.Message
}

func failureParts(step string, failure *drivers.Error) []Part {
	parts := []Part{{Text: fmt.Sprintf("✗ %s [%s]", headline(step, failure), failure.Code)}}
	if failure.Quote != "" {
		parts = append(parts, Part{Text: failure.Quote, Page: true})
	}
	if failure.Hint != "" {
		parts = append(parts, Part{Text: "Try: " + failure.Hint})
	}
	return parts
}

func nonce() string {
	random := make([]byte, 16)
	_, _ = rand.Read(random)
	return hex.EncodeToString(random)
}

func (r Renderer) write(to io.Writer, parts []Part, url string) {
	var text strings.Builder
	room := r.Settings.MaxOutput
	for _, part := range parts {
		content := r.Redactor.Redact(part.marked())
		if !part.Page {
			if part.Text == url {
				content = r.cleanText(url, max(room, maxAddress))
			}
			text.WriteString(r.colour(defuse(content)) + "\n")
			continue
		}
		kept, notice := cut(content, room)
		room -= utf8.RuneCountInString(kept)
		if kept = defuse(kept); r.Settings.ContentBoundaries {
			// The origin alone: a path or fragment would be the page's words outside the markers.
			origin := r.Redactor.Redact(state.OriginOf(url))
			if origin == "" {
				origin, _, _ = strings.Cut(url, ":")
				origin += ":"
			}
			id := nonce()
			kept = "--- AGENT_BROWSER_PAGE_CONTENT nonce=" + id + " origin=" + defuse(origin) + " ---\n" + kept +
				"\n--- END_AGENT_BROWSER_PAGE_CONTENT nonce=" + id + " ---"
		}
		text.WriteString(kept + notice + "\n")
	}
	if text.Len() > 0 {
		_, _ = io.WriteString(to, text.String())
	}
}

func (r Renderer) colour(line string) string {
	for mark, code := range map[string]int{"✓": 32, "✗": 31, "⚠": 33} {
		if rest, found := strings.CutPrefix(line, mark); found && r.Colour {
			return fmt.Sprintf("\x1b[%dm%s\x1b[0m%s", code, mark, rest)
		}
	}
	return line
}

// cut keeps limit characters, and returns a line that says so if there were more.
func cut(text string, limit int) (kept, notice string) {
	if len(text) <= limit {
		return text, ""
	}
	count := 0
	for i := range text {
		if count == limit {
			return text[:i], fmt.Sprintf("\n[truncated: showing %d of %d chars. Narrow the target, or use --max-output]",
				limit, limit+utf8.RuneCountInString(text[i:]))
		}
		count++
	}
	return text, ""
}

// defuse spells out the control characters that a terminal would obey.
func defuse(text string) string {
	dangerous := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	return escape(strings.ReplaceAll(text, "\r\n", "\n"), dangerous, `\x%02x`)
}

func escape(text string, wanted func(rune) bool, format string) string {
	if !strings.ContainsFunc(text, wanted) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if wanted(r) {
			fmt.Fprintf(&escaped, format, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
