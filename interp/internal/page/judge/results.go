package judge

import "github.com/agentbrowser/agent-browser/interp/internal/browser/settle"

// These are the JSON that steps print. A released field may not be removed or renamed.

type failedRequestsField struct {
	FailedRequests []settle.Write `json:"failedRequests"`
}

type openRequestsField struct {
	OpenRequests []settle.Write `json:"openRequests"`
}

type earlierRequestsField struct {
	EarlierRequests []settle.Write `json:"earlierRequests"`
}

type formRefusedField struct {
	FormRefused string `json:"formRefused"`
}

type settledField struct {
	Settled bool `json:"settled"`
}

// UnsavedField is in the data of a step that has left or closed a page with unsaved changes.
type UnsavedField struct {
	UnsavedChanges bool `json:"unsavedChanges"`
}
