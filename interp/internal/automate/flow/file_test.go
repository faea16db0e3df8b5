package flow

import (
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/internal/config"
)

func TestHeaders(t *testing.T) {
	for header, want := range map[string]string{
		"\ufeff# Flow: 2\r\n\r\n# SITES: {{site}}; A.example\r\n# param: site URL": "flow run x --param site=URL  [a.example,{{site}}; write]",
		"# flow: 2\n# sites: a.example\n# option: n integer = 3":                   "flow run x [--param n=3]  [a.example; write]",
		"# flow: 1\n# sites: a.example\n# option: a remark\n# requires: a login":   "flow run x  [a.example; write]",
		"# flow: 2\n# sites: {{site}}\n# param: site":                              `needs the line "# param: site url"`,
		"# flow: 2\n# sites: a.example\n# param: n float":                          "write text, number",
		"# flow: 2\n# sites: a.example\n# option: f file = /etc/passwd":            "only the caller",
		"# flow: 2\n# sites: a.example\n# requires: 99.1":                          "needs agent-browser 99.1",
		"# flow: 3": "reads up to 2",
	} {
		flow, err := Parse("x", "x.ab", []byte(header))
		if err == nil && flow.Summary() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %+v, %v", header, flow, err)
		}
	}
}

func TestTheBundledCommandsCanBeRead(t *testing.T) {
	settings, err := config.Load(t.TempDir(), []string{"HOME=" + t.TempDir(), "USERPROFILE=" + t.TempDir()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if all, broken := All(settings, true); len(all) != 6 || len(broken) > 0 {
		t.Errorf("got %d, and %v", len(all), broken)
	}
}

func TestAValueStaysInItsPartOfABody(t *testing.T) {
	flow := &Flow{Params: []Param{{Name: "t"}, {Name: "n", Type: Number}}}
	got := flow.fillInJSON(`{"a": "x {{t}}", "b": {{t}}, "c": {{n}}}`, Values{"t": `", "d": "{{n}}`, "n": "1.5"})
	if want := `{"a": "x \", \"d\": \"{{n}}", "b": "\", \"d\": \"{{n}}", "c": 1.5}`; got != want {
		t.Errorf("got %s", got)
	}
}
