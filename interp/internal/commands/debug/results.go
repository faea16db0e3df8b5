package debug

import (
	"encoding/json"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/debugger"
)

// These are the JSON that the commands print. A released field may not be removed or renamed.

type resultField struct {
	Result json.RawMessage `json:"result"`
}

type cdpURLField struct {
	CDPUrl string `json:"cdpUrl"`
}

type messagesField struct {
	Messages []drivers.ConsoleMessage `json:"messages"`
}

type errorsField struct {
	Errors []errorEntry `json:"errors"`
}

type errorEntry struct {
	drivers.PageError
	// Mapped is its text with the stack in terms of the source.
	Mapped string `json:"mapped,omitzero"`
}

type clearedField struct {
	Cleared bool `json:"cleared"`
}

type vitalsResult struct {
	HydratedComponents []string `json:"hydratedComponents"`
	Hydration          any      `json:"hydration"`
	Phases             []string `json:"phases"`
	URL                string   `json:"url"`
}

type startedField struct {
	Started bool `json:"started"`
}

type eventCountField struct {
	EventCount int `json:"eventCount"`
}

type startVideoResult struct {
	ContactSheet bool   `json:"contactSheet"`
	Cursor       bool   `json:"cursor"`
	FPS          int    `json:"fps"`
	Path         string `json:"path"`
	Started      bool   `json:"started"`
}

type stopVideoResult struct {
	CapturedFrames int `json:"capturedFrames"`
	FPS            int `json:"fps"`
	Frames         int `json:"frames"`
}

type hookLogResult struct {
	Calls   []*debugger.HookCall `json:"calls"`
	Dropped int                  `json:"dropped"`
}

type hooksField struct {
	Hooks []debugger.Hook `json:"hooks"`
}

type removedField struct {
	Removed int `json:"removed"`
}

type breakpointsField struct {
	Breakpoints []*debugger.Breakpoint `json:"breakpoints"`
}

type framesField struct {
	Frames []debugger.Frame `json:"frames"`
}

type valueField struct {
	Value string `json:"value"`
}

type runningField struct {
	Running bool `json:"running"`
}

type scriptEntry struct {
	Name    string   `json:"name"`
	Size    int      `json:"size"`
	Sources []string `json:"sources"`
}

type scriptsField struct {
	Scripts []scriptEntry `json:"scripts"`
}

type placesField struct {
	Matches []debugger.Place `json:"matches"`
}

type sourceResult struct {
	File  string   `json:"file"`
	Lines []string `json:"lines"`
	Total int      `json:"total"`
}

type patchedField struct {
	Patched string `json:"patched"`
}

type auditResult struct {
	URL        string         `json:"url"`
	AxeVersion string         `json:"axeVersion"`
	Counts     map[string]int `json:"counts"`
	Violations []auditRule    `json:"violations"`
	Incomplete []auditRule    `json:"incomplete"`
}

type auditRule struct {
	ID        string      `json:"id"`
	Impact    string      `json:"impact"`
	Help      string      `json:"help"`
	HelpURL   string      `json:"helpUrl"`
	Tags      []string    `json:"tags"`
	NodeCount int         `json:"nodeCount"`
	Nodes     []auditNode `json:"nodes"`
}

type auditNode struct {
	Target         []any  `json:"target"`
	HTML           string `json:"html"`
	FailureSummary string `json:"failureSummary"`
}

type toolsResult struct {
	Tools        []pageTool `json:"tools"`
	Experimental bool       `json:"experimental"`
	Untrusted    bool       `json:"untrusted"`
}

type pageTool struct {
	ToolID      json.RawMessage `json:"toolId,omitzero"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations json.RawMessage `json:"annotations"`
	FrameID     string          `json:"frameId"`
	Origin      string          `json:"origin"`
}

type invocation struct {
	InvocationID string          `json:"invocationId"`
	ToolName     string          `json:"toolName"`
	FrameID      string          `json:"frameId"`
	Origin       string          `json:"origin"`
	Status       string          `json:"status"`
	RawStatus    string          `json:"rawStatus,omitzero"`
	Output       json.RawMessage `json:"output,omitzero"`
	Error        string          `json:"error,omitzero"`
	DurationMs   int64           `json:"durationMs"`
	began        time.Time
	page         drivers.DevToolsPage
}
