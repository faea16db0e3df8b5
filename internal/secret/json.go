package secret

import (
	"bytes"
	"encoding/json"
)

// RedactJSON hides the secrets in each string of some JSON values. All else stays as it is, so the JSON stays valid.
func (r *Redactor) RedactJSON(data []byte) []byte {
	if r == nil {
		return data
	}
	return rewriteStrings(data, r.Redact)
}

// rewriteStrings gives rewrite each string of JSON text, decoded.
func rewriteStrings(data []byte, rewrite func(string) string) []byte {
	rewritten := make([]byte, 0, len(data))
	for {
		start, end := nextString(data)
		if start < 0 {
			return append(rewritten, data...)
		}
		literal := data[start:end]
		text := string(literal[1 : len(literal)-1])
		if bytes.IndexByte(literal, '\\') >= 0 {
			_ = json.Unmarshal(literal, &text)
		}
		if changed := rewrite(text); changed != text {
			literal, _ = json.Marshal(changed)
		}
		rewritten, data = append(append(rewritten, data[:start]...), literal...), data[end:]
	}
}

// nextString finds the first string with its quotes. start is negative if there is none.
func nextString(data []byte) (start, end int) {
	start = bytes.IndexByte(data, '"')
	for at := start + 1; start >= 0 && at < len(data); at++ {
		switch data[at] {
		case '\\':
			at++
		case '"':
			return start, at + 1
		}
	}
	return -1, 0
}
