package extract

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
)

// logOf makes requests of lines such as "a/more?p=1 500", where a is the site.
func logOf(began time.Time, lines string) (log []logs.Exchange) {
	for line := range strings.SplitSeq(lines, ";") {
		address, outcome, _ := strings.Cut(line, " ")
		began = began.Add(time.Second)
		exchange := logs.Exchange{Began: began, Request: drivers.Request{
			ID: line, Method: "GET", ResourceType: "Fetch", URL: "http://" + strings.Replace(address, "/", ".localhost/", 1),
		}}
		if outcome != "open" {
			exchange.Done, exchange.Response.MIMEType = &drivers.RequestDone{}, "application/json"
			if _, err := fmt.Sscan(outcome, &exchange.Response.Status); err != nil {
				exchange.Done.Failure = outcome
			}
		}
		log = append(log, exchange)
	}
	return log
}

func TestWhichRequestsCount(t *testing.T) {
	for _, test := range []struct{ name, before, after, want string }{
		{"slow", "a/start 200", "a/more open", "open"},
		{"refused", "a/start 200", "a/more 429", "refused"},
		{"cut off", "a/start 200", "a/more net::ERR_CONNECTION_RESET", "refused"},
		{"repeated", "a/start 200", "a/more?p=2&t=1700000000001 503;a/more?p=2&t=1700000000002 200", ""},
		{"skipped", "a/start 200", "a/more?p=2 503;a/more?p=3 200", "refused"},
		{"superseded", "a/start 200", "a/more?p=2 net::ERR_ABORTED;a/more?p=3 200", ""},
		{"refused before the first scroll", "a/more?p=1 200;a/more?p=2 500", "a/other 200", "refused"},
		{"a failing poll", "a/news?n=1 500", "a/news?n=2 500", ""},
		{"a long poll", "a/news?n=1 open", "a/news?n=2 open", ""},
		{"a tracker", "a/start 200", "b/hit 500;b/hit open", ""},
		{"another site's API", "a/start 200", "b/rows?p=2 200;b/rows?p=3 500", "refused"},
	} {
		const page = "http://a.localhost/"
		start, b := time.Now().Add(-time.Hour), newBatches()
		log := logOf(start, test.before)
		b.update(log, nil, page)
		b.begin(start)
		b.adoptSeries()
		b.update(append(log, logOf(b.since, test.after)...), nil, page)
		got, state := "", b.state(start.Add(2*time.Hour), 0)
		if state.open != nil {
			got = "open"
		} else if state.refused != nil {
			got = "refused"
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
