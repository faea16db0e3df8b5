package view

import "github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"

// These are the JSON that steps print. A released field may not be removed or renamed.

type partialField struct {
	Partial []inpage.Gap `json:"partial"`
}

type pageIdentity struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}

type noticeField struct {
	Notice string `json:"notice"`
}

type lookResult struct {
	Look string `json:"look"`
	URL  string `json:"url"`
}
