package output

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/secret"
)

// maxAddress is the room that an address has under even the lowest limit. A page can make its own megabytes long.
const maxAddress = 2048

// Envelope is the JSON of one step.
type Envelope struct {
	Success  bool       `json:"success"`
	Data     any        `json:"data"`
	Error    *string    `json:"error"`
	Code     codes.Code `json:"code,omitempty"`
	Boundary *Boundary  `json:"_boundary,omitempty"`
}

// Boundary says that an envelope holds text of the page's.
type Boundary struct {
	Nonce  string `json:"nonce"`
	Origin string `json:"origin"`
}

// Envelope redacts a step's outcome and, if a limit was set, cuts it.
func (r Renderer) Envelope(step string, result Result, failure *drivers.Error) Envelope {
	quotesPage := slices.ContainsFunc(result.Parts, func(part Part) bool { return part.Page }) || failure != nil && failure.Quote != ""
	limit := -1
	if (quotesPage || len(result.Origin) > maxAddress) && r.Settings.Given(&r.Settings.MaxOutput) {
		limit = r.Settings.MaxOutput
	}
	envelope := Envelope{Success: failure == nil}
	if result.Data != nil {
		envelope.Data = r.clean(result.Object(), limit)
	} else if failure == nil {
		envelope.Data = Fields{}
	}
	if failure != nil {
		text := headline(step, failure)
		if failure.Quote != "" {
			text += ": " + r.cleanText(failure.Quote, limit)
		}
		if failure.Hint != "" {
			text += ". Try: " + failure.Hint
		}
		text = r.Redactor.Redact(text)
		envelope.Error, envelope.Code = &text, failure.Code
	}
	if quotesPage && r.Settings.ContentBoundaries {
		envelope.Boundary = &Boundary{Nonce: nonce(), Origin: r.cleanText(result.Origin, maxAddress)}
	}
	return envelope
}

func (r Renderer) cleanText(text string, limit int) string {
	if text = r.Redactor.Redact(text); limit < 0 {
		return text
	}
	kept, notice := cut(text, limit)
	return kept + notice
}

// clean returns data as it may be shown. Each of its fields has the limit to itself.
func (r Renderer) clean(data any, limit int) any {
	if r.Redactor == nil && limit < 0 {
		return data
	}
	var plain Fields
	decoder := json.NewDecoder(bytes.NewReader(Marshal(data)))
	decoder.UseNumber()
	_ = decoder.Decode(&plain)
	for name, value := range plain {
		walk := cleaner{Renderer: r, room: limit}
		if limit >= 0 && (name == "origin" || name == "url" || name == "path") {
			walk.room = max(limit, maxAddress)
		}
		if plain[name] = walk.value(value); walk.cut {
			plain["truncated"] = true
		}
	}
	return plain
}

// cleaner redacts a JSON value and keeps as much as fits in room, if that is not negative.
type cleaner struct {
	Renderer
	room int
	cut  bool
}

func (c *cleaner) value(value any) any {
	switch value := value.(type) {
	case string:
		text := c.Redactor.Redact(value)
		if c.room < 0 {
			return text
		}
		kept, notice := cut(text, c.room)
		c.room, c.cut = c.room-utf8.RuneCountInString(kept), c.cut || notice != ""
		return kept + notice
	case json.Number:
		if text := c.Redactor.Redact(string(value)); text != string(value) {
			return text
		}
	case []any:
		for i := range value {
			if c.room == 0 {
				c.cut = true
				return value[:i]
			}
			value[i] = c.value(value[i])
		}
	case Fields:
		cleaned := Fields{}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if c.room == 0 {
				c.cut = true
				break
			}
			cleaned[c.Redactor.Redact(name)] = c.value(value[name])
		}
		return cleaned
	}
	if c.room > 0 {
		c.room--
	}
	return value
}

// Marshal returns compact JSON with <, > and & as they are.
func Marshal(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}

// PrintJSON prints one line, which must have been redacted.
func (r Renderer) PrintJSON(value any) {
	_, _ = io.WriteString(r.Stdout, escape(string(Marshal(value)), unicode.IsControl, `\u%04x`)+"\n")
}

// Redacted returns data for a file, with every secret in it hidden.
func Redacted(data any, redactor *secret.Redactor) any {
	return Renderer{Redactor: redactor}.clean(data, -1)
}
