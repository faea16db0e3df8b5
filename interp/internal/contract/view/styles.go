package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/snapshot"
)

const (
	maxLooks    = 5
	maxLookText = 60
)

// WithLooks adds to the tree's changes those that are only drawn: all of them if it has none, else those of state.
func (v Viewer) WithLooks(changes snapshot.Printed, looks []inpage.Look) snapshot.Printed {
	if changes.Text != "" {
		looks = slices.DeleteFunc(looks, func(look inpage.Look) bool { return !look.IsState })
	}
	lines := []string{changes.Text}
	for _, look := range looks[:min(len(looks), maxLooks)] {
		lines = append(lines, fmt.Sprintf("~ %s %q [looks: %s]", look.Role, shorten.To(v.Redactor.Redact(look.Name), maxLookText),
			shorten.To(strings.Join(strings.Fields(v.Redactor.Redact(look.Change)), " "), maxLookText)))
	}
	if more := len(looks) - maxLooks; more > 0 {
		lines = append(lines, fmt.Sprintf("~ … %d more look different", more))
	}
	changes.Text = strings.TrimPrefix(strings.Join(lines, "\n"), "\n")
	return changes
}
