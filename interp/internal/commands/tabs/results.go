package tabs

import (
	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
)

// These are the JSON that the commands print. A released field may not be removed or renamed.

type listedTab struct {
	Active bool `json:"active"`
	visit.TabIdentity
	Title string `json:"title"`
	Type  string `json:"type"`
	URL   string `json:"url"`
}

type tabList struct {
	Shared *[]drivers.SharedTab `json:"shared,omitzero"`
	Tabs   []listedTab          `json:"tabs"`
}

type closeResult struct {
	Closed   bool `json:"closed,omitzero"`
	Released bool `json:"released,omitzero"`
	visit.TabIdentity
}

type hasDialogField struct {
	HasDialog bool `json:"hasDialog"`
}

type dialogStatusResult struct {
	DefaultPrompt string `json:"defaultPrompt"`
	HasDialog     bool   `json:"hasDialog"`
	Message       string `json:"message"`
	Type          string `json:"type"`
}

type answerDialogResult struct {
	Accepted bool `json:"accepted"`
	Handled  bool `json:"handled"`
}

type reasonField struct {
	Reason string `json:"reason"`
}

type frameField struct {
	Frame string `json:"frame"`
}
