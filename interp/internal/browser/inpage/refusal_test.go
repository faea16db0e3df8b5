package inpage

import (
	"regexp"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

func TestEveryReasonOfThePageScriptIsExplained(t *testing.T) {
	// The first argument is a reason, or a choice between two.
	calls := regexp.MustCompile(`new Refusal\((?:[^'()]*\? '([^']+)' : )?'([^']+)'`).FindAllStringSubmatch(strings.Join(modules(t), ""), -1)
	if len(calls) < 30 {
		t.Fatalf("found only %d refusals", len(calls))
	}
	for _, call := range calls {
		for _, reason := range call[1:] {
			if reason != "" && Refuse(reason, "").Failure.Code == codes.Internal {
				t.Errorf("Refuse does not know %q", reason)
			}
		}
	}
}

func TestAnUnknownReasonIsAnInternalError(t *testing.T) {
	err := Refuse("no such reason", "")
	if code := drivers.CodeOf(err); code != codes.Internal {
		t.Errorf("got %q", code)
	}
}

func TestOptionsAreListedAsThePageWritesThem(t *testing.T) {
	got := Options{Labels: []string{"می\u200cخواهم", `12" \ 2`}, HasMore: true}.String()
	if want := "options: \"می\u200cخواهم\", " + `"12\" \\ 2", …`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
