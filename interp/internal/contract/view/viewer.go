// Package view shows a tab to the caller: its title, its tree, the brief look and pictures. Secrets are hidden in all of them.
package view

import (
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Viewer looks at one tab.
type Viewer struct {
	Tab      *session.Tab
	Settings *config.Settings
	Redactor *secret.Redactor
	// Typed are the texts that the call has entered so far, which a look shows where the page has taken them.
	Typed []string
}

func (v Viewer) actor() *act.Actor {
	return &act.Actor{Tab: v.Tab, Timeout: v.Settings.ElementTimeout()}
}

// Form is the form in which the call wants lines of the page.
func (v Viewer) Form() snapshot.View {
	return snapshot.View{Brief: v.Settings.Brief && !v.Settings.JSON}
}

// Limit is the room that the renderer will have for more page text in a result, or 0 if it cuts nothing.
func (v Viewer) Limit(sofar output.Result) int {
	if v.Settings.JSON && !v.Settings.Given(&v.Settings.MaxOutput) {
		return 0
	}
	room := v.Settings.MaxOutput
	for _, part := range sofar.Parts {
		if part.Page {
			room -= utf8.RuneCountInString(part.Text)
		}
	}
	return max(room, 1)
}
