package main_test

import (
	"net/http/httptest"
	"testing"

	"github.com/agentbrowser/agent-browser/internal/testsite"
	"github.com/agentbrowser/agent-browser/tools/sight"
)

// The page is its own judge: whatever reacts to a click should have had a ref.
func TestWhatReactsHasARef(t *testing.T) {
	t.Parallel()
	user, site := newUser(t), httptest.NewServer(&testsite.Site{Dir: "testdata/sight"})
	defer site.Close()
	var total sight.Score
	for _, name := range []string{"mail", "board"} {
		score, err := (&sight.Page{User: user, Open: "open " + site.URL + "/" + name}).Measure()
		if err != nil {
			t.Fatal(err)
		}
		total.Add(score)
	}
	if !total.Holds() || total.Reacting < 30 {
		t.Errorf("%s\nmissed: %q\ninert: %q", total, total.Missed, total.Inert)
	}
}
