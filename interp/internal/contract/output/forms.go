package output

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// DoneUnless is the result of a step that has only to happen.
func DoneUnless(data any, err error) (Result, error) {
	if err != nil {
		return Result{}, err
	}
	return Done(data), nil
}

// Listing quotes lines from the page, or says in our words that there are none.
func Listing(data any, lines []string, none string) Result {
	if len(lines) == 0 {
		return Say(data, "(%s)", none)
	}
	return Quote(data, strings.Join(lines, "\n"))
}

// OwnListing is Listing for lines that no page wrote.
func OwnListing(data any, lines []string, none string) Result {
	return Say(data, "%s", cmp.Or(strings.Join(lines, "\n"), "("+none+")"))
}

// QuoteOrNull quotes a text that may be missing.
func QuoteOrNull(data any, text *string) Result {
	if text == nil {
		return Say(data, "null")
	}
	return Quote(data, *text)
}

type pathField struct {
	Path string `json:"path"`
}

// Saved is the result of a step that wrote a file.
func Saved(path string) Result { return Success(pathField{path}, "Saved %s", path) }

// Pairs spells a map as sorted lines.
func Pairs(values map[string]string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, name+": "+values[name])
	}
	return lines
}

// OrNull is for a field that JSON gives as null when it is empty.
func OrNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// ReadableJSON spells out the \u escapes in which browsers send all but ASCII, and keeps the order of keys.
func ReadableJSON(data json.RawMessage) string {
	var text strings.Builder
	for len(data) > 0 {
		start := bytes.IndexByte(data, '"')
		if start < 0 {
			break
		}
		end := start + 1
		for ; end < len(data)-1 && data[end] != '"'; end++ {
			if data[end] == '\\' {
				end++
			}
		}
		var decoded string
		_ = json.Unmarshal(data[start:end+1], &decoded)
		text.Write(data[:start])
		text.Write(Marshal(decoded))
		data = data[end+1:]
	}
	text.Write(data)
	return text.String()
}
