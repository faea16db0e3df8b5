package stored

import (
	"regexp"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/words/decide"
)

// upgrade makes a task of format 1 ready to go on.
func (t *Task) upgrade() {
	t.Format, t.Hints = format, splitHints(t.Hints)
	// Its signatures are of another kind, so a submit that it has made would not be known again.
	t.Allowed = t.Allowed && len(t.Sent) == 0
	if t.Sending != nil {
		t.Sending.BrowserLost = true
	}
	if t.Found != nil && !t.Found.Whole {
		t.Found, t.Search = nil, Progress{Start: t.Evidence.Address}
	}
	if q := t.Question; q != nil && q.Kind == string(decide.Route) {
		q.Ways = len(q.Choices)
		for i := range q.Choices {
			q.Choices[i].Key = upgradeKey(q.Kind, q.Choices[i].Key)
		}
	}
}

// upgradeKey reads the key of a way in format 1, which is an address and then each click, as in "URL > tab [billing]  0 ".
func upgradeKey(topic, key string) string {
	if topic != string(decide.Route) || !strings.HasPrefix(key, "http") {
		return key
	}
	if click := regexp.MustCompile(`.* > (\w+) \[(.*?)\]`).FindStringSubmatch(key); click != nil {
		return click[1] + ` "` + click[2] + `"`
	}
	return strings.TrimSpace(key)
}
