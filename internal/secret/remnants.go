package secret

import (
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// hideRemnants hides a partial secret beside an ellipsis. The page, the browser and the logs truncate text without knowing any
// secret. A part elsewhere is left alone, as hiding "password" when the secret is "password1" would give the secret away.
func (r *Redactor) hideRemnants(text string) string {
	for _, mark := range []string{shorten.Mark, "..."} {
		if strings.Contains(text, mark) {
			text = r.hideBeside(mark, text)
		}
	}
	return text
}

func (r *Redactor) hideBeside(mark, text string) string {
	var hidden strings.Builder
	pieces := strings.Split(text, mark)
	for i, piece := range pieces {
		cutBefore, cutAfter := i > 0, i < len(pieces)-1
		var head, tail int
		if cutBefore {
			head = r.endOfSecret(piece)
		}
		if cutAfter {
			tail = r.startOfSecret(piece[head:])
		}
		if cutBefore && cutAfter && r.isWithinSecret(piece) {
			head, tail = 0, len(piece)
		}
		if head > 0 {
			hidden.WriteString(r.placeholder)
		}
		hidden.WriteString(piece[head : len(piece)-tail])
		if tail > 0 {
			hidden.WriteString(r.placeholder)
		} else if cutAfter {
			hidden.WriteString(mark)
		}
	}
	return hidden.String()
}

// startOfSecret returns how many of a text's last bytes are the first of a secret.
func (r *Redactor) startOfSecret(text string) (length int) {
	for _, form := range r.forms {
		for size := min(len(form), len(text)); size > length && size >= minLength; size-- {
			if text[len(text)-size] == form[0] && strings.HasSuffix(text, form[:size]) {
				length = size
			}
		}
	}
	return length
}

// endOfSecret returns how many of a text's first bytes are the last of a secret.
func (r *Redactor) endOfSecret(text string) (length int) {
	for _, form := range r.forms {
		for size := min(len(form), len(text)); size > length && size >= minLength; size-- {
			if text[0] == form[len(form)-size] && strings.HasPrefix(text, form[len(form)-size:]) {
				length = size
			}
		}
	}
	return length
}

func (r *Redactor) isWithinSecret(text string) bool {
	return len(text) >= minLength && slices.ContainsFunc(r.forms, func(form string) bool { return strings.Contains(form, text) })
}
