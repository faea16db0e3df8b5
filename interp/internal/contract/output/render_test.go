package output

import (
	"regexp"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
)

type named struct {
	Name string `json:"name"`
}

func render(t *testing.T, variables string, result Result, failure *drivers.Error) string {
	settings, err := config.Load(t.TempDir(), append(strings.Fields(variables), "HOME="+t.TempDir()), nil)
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	result.Origin = "https://shop.example/cart?id=1"
	Renderer{Stdout: &stdout, Stderr: &stderr, Settings: settings}.Print("step", result, failure)
	return regexp.MustCompile(`[0-9a-f]{32}`).ReplaceAllString(stdout.String()+"|"+stderr.String(), "N")
}

func TestRendering(t *testing.T) {
	const bare, asJSON = "AGENT_BROWSER_CONTENT_BOUNDARIES=0 ", "AGENT_BROWSER_JSON=1 AGENT_BROWSER_CONTENT_BOUNDARIES=0 "
	failure := drivers.Errorf(codes.Covered, "it is covered").Quoting("<div>").Try("dismiss it")
	for _, c := range []struct {
		variables string
		result    Result
		failure   *drivers.Error
		want      string
	}{
		{"", Done(nil), nil, "✓ Done\n|"},
		{"", Say(nil, "ours").Quote("theirs"), nil, "ours\n--- AGENT_BROWSER_PAGE_CONTENT nonce=N origin=https://shop.example ---\n" +
			"theirs\n--- END_AGENT_BROWSER_PAGE_CONTENT nonce=N ---\n|"},
		{bare, Quote(nil, "a\x1b[2J").Aside(Say(nil, "remark")), nil, "a\\x1b[2J\n|remark\n"},
		{bare + "AGENT_BROWSER_MAX_OUTPUT=2", Quote(nil, "äöü"), nil,
			"äö\n[truncated: showing 2 of 3 chars. Narrow the target, or use --max-output]\n|"},
		{bare, Result{}, failure, "|✗ step: it is covered [covered]\n<div>\nTry: dismiss it\n"},
		{asJSON, Done(nil), nil, `{"success":true,"data":{},"error":null}` + "\n|"},
		{asJSON, Saved("<a>").With(named{"old"}).With(named{"new"}), nil,
			`{"success":true,"data":{"name":"new","path":"<a>"},"error":null}` + "\n|"},
		{asJSON, Result{}, failure,
			`{"success":false,"data":null,"error":"step: it is covered: <div>. Try: dismiss it","code":"covered"}` + "\n|"},
	} {
		if got := render(t, c.variables, c.result, c.failure); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestReadableJSON(t *testing.T) {
	if got := ReadableJSON([]byte(`{"z":"\u00e9\"","a":[1]}`)); got != `{"z":"é\"","a":[1]}` {
		t.Error(got)
	}
}
