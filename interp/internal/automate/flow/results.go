package flow

import "github.com/agentbrowser/agent-browser/interp/internal/contract/output"

// These are the JSON that steps print. A released field may not be removed or renamed.

type flowsField struct {
	Flows []string `json:"flows"`
}

type lineField struct {
	Line int `json:"line"`
}

type rowHeading struct {
	Row    int    `json:"row"`
	Line   int    `json:"line"`
	Params Values `json:"params"`
}

type rowOutcome struct {
	rowHeading
	output.Envelope
	// State is done, not_sent or possibly_saved.
	State string `json:"state"`
}

type saveFlowResult struct {
	Path    string            `json:"path"`
	Secrets map[string]string `json:"secrets"`
	Steps   int               `json:"steps"`
}

type healedField struct {
	Healed []Edit `json:"healed"`
}
