package flows

import (
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// These are the JSON that the commands print. A released field may not be removed or renamed.

// batchReply has either Command or Index.
type batchReply struct {
	Boundary *output.Boundary `json:"_boundary,omitzero"`
	Code     codes.Code       `json:"code,omitzero"`
	Command  []string         `json:"command,omitzero"`
	Error    *string          `json:"error"`
	Index    *int             `json:"index,omitzero"`
	Result   any              `json:"result"`
	Success  bool             `json:"success"`
}

type passedField struct {
	Passed bool `json:"passed"`
}

type recordingField struct {
	Recording bool `json:"recording"`
}

type flowsField struct {
	Flows []*flow.Flow `json:"flows"`
}

type showFlowResult struct {
	Flow   *flow.Flow `json:"flow"`
	Source string     `json:"source"`
}

type deleteFlowResult struct {
	Deleted string `json:"deleted"`
	Path    string `json:"path"`
}

type writeReportResult struct {
	Failures int `json:"failures"`
	Steps    int `json:"steps"`
}

type paramsField struct {
	Params flow.Values `json:"params"`
}

type offeredFlow struct {
	flow.Entry
	Index string `json:"index"`
}

type availableField struct {
	Available []offeredFlow `json:"available"`
}

type installedField struct {
	Installed []string `json:"installed"`
}

type verifiedField struct {
	Verified []string `json:"verified"`
}

type removedField struct {
	Removed string `json:"removed"`
}

type linkResult struct {
	Linked bool   `json:"linked"`
	Path   string `json:"path"`
}

type indexResult struct {
	Commands int    `json:"commands"`
	Path     string `json:"path"`
}
