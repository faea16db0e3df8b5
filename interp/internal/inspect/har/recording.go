// Package har records a session's requests, and writes them as HAR 1.2.
package har

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/feed"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

const (
	maxEntries = 20_000
	maxBodies  = 256 << 20
	// backlog is how far a recording may fall behind the session.
	backlog = 2000
)

// Bodies says which bodies to keep: "text", "all" or "none".
type Bodies string

func (b Bodies) keeps(response drivers.Response) bool {
	textual := slices.ContainsFunc([]string{"text/", "json", "xml", "javascript"}, func(kind string) bool {
		return strings.Contains(response.MIMEType, kind)
	})
	return response.Status/100 != 3 && (b == "all" || (b == "text" && textual))
}

// Recording gathers bodies as requests finish, since the browser drops them at the next navigation.
type Recording struct {
	finished *feed.Subscription[logs.Exchange]
	bodies   Bodies
	// A receive from caughtUp returns once the recording has handled every request that was published.
	caughtUp chan struct{}

	mu       sync.Mutex
	entries  []*entry
	bodySize int
	dropped  int
}

type entry struct {
	logs.Exchange
	body    []byte
	fetched chan struct{}
}

// Record begins a recording, which lasts until Stop.
func Record(finished *feed.Feed[logs.Exchange], bodies Bodies) *Recording {
	r := &Recording{finished: finished.Subscribe(backlog), bodies: bodies, caughtUp: make(chan struct{})}
	go r.follow()
	return r
}

func (r *Recording) follow() {
	defer close(r.caughtUp)
	for {
		var idle chan struct{}
		if len(r.finished.Values) == 0 {
			idle = r.caughtUp
		}
		select {
		case exchange, open := <-r.finished.Values:
			if !open {
				return
			}
			r.add(exchange)
		case idle <- struct{}{}:
		}
	}
}

// Stop ends the recording.
func (r *Recording) Stop() { r.finished.Cancel() }

func (r *Recording) add(exchange logs.Exchange) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.entries) == maxEntries {
		r.dropped++
		return
	}
	added := &entry{Exchange: exchange, fetched: make(chan struct{})}
	r.entries = append(r.entries, added)
	if !r.bodies.keeps(exchange.Response) || r.bodySize > maxBodies {
		close(added.fetched)
		return
	}
	go func() {
		defer close(added.fetched)
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		body, _ := exchange.Page.ResponseBody(ctx, exchange.ID)
		r.mu.Lock()
		defer r.mu.Unlock()
		added.body, r.bodySize = body, r.bodySize+len(body)
	}()
}

// File returns the requests so far, with every secret hidden, and counts those that it has and that it had no room for.
func (r *Recording) File(redactor *secret.Redactor) (data []byte, kept, dropped int) {
	<-r.caughtUp
	r.mu.Lock()
	recorded, dropped := slices.Clone(r.entries), r.dropped+r.finished.Dropped()
	r.mu.Unlock()
	slices.SortStableFunc(recorded, func(a, b *entry) int { return a.Began.Compare(b.Began) })
	whole := file{Log: fileLog{Version: "1.2", Creator: creator{"agent-browser", host.Version}, Entries: []fileEntry{}}}
	for _, one := range recorded {
		<-one.fetched
		whole.Log.Entries = append(whole.Log.Entries, one.describe(redactor))
	}
	return output.Marshal(output.Redacted(whole, redactor)), len(recorded), dropped
}
