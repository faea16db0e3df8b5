package cdp

import (
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

const sharedTrace = `{"traceEvents": [
	{"name": "TracingStartedInBrowser", "pid": 1, "args": {"data": {"frames": [{"frame": "ANN", "processId": 2}]}}},
	{"name": "PageLoad", "pid": 1, "args": {"url": "/bobs-token"}},
	{"name": "ParseHTML", "pid": 3, "args": {"frame": "BOB", "url": "/bobs-token"}},
	{"name": "ParseHTML", "pid": 2, "args": {"frame": "ANN", "url": "/first"}},
	{"name": "ParseHTML", "pid": 4, "args": {"frame": "ANN", "url": "/second"}},
	{"name": "FrameCommittedInBrowser", "pid": 1, "args": {"data": {"frame": "ANN", "processId": 4}}}]}`

func TestATraceKeepsOnlyTheTabsProcesses(t *testing.T) {
	own, err := filterTrace([]byte(sharedTrace), "ANN", []string{"BOB"})
	for text, want := range map[string]bool{"TracingStartedInBrowser": true, "/first": true, "/second": true, "bobs-token": false} {
		if strings.Contains(string(own), text) != want {
			t.Errorf("%s in %s: want %t; %v", text, own, want, err)
		}
	}
}

func TestATraceOfAProcessThatWasSharedIsRefused(t *testing.T) {
	own, err := filterTrace([]byte(strings.Replace(sharedTrace, `"pid": 3`, `"pid": 2`, 1)), "ANN", []string{"BOB"})
	if drivers.CodeOf(err) != codes.BrowserRefused {
		t.Errorf("got %s, %v", own, err)
	}
}
