package settle

import (
	"net/http"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
)

// Gated takes a write that the session's gate keeps from leaving out of the verdict, as the gate tells of it. It reports whether
// the write is the latest action's. With inStep, a step is under way that causes requests without input, as a script does.
func (t *Tracker) Gated(sent drivers.Request, page string, inStep bool) (isCaused bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open[sent.ID] == nil {
		t.begin(sent, page) // its event may come later, or never
	}
	r := t.open[sent.ID]
	if delete(t.open, ""); r == nil {
		return false
	}
	r.noteHeaders(sent.Headers)
	r.call.onlyReads = false
	// Trackers send nothing but GET and POST.
	concernsSite := r.kind != beacon && (r.concernsSite() || r.method != http.MethodPost && r.method != http.MethodGet)
	if a := r.by; a != nil {
		if isCaused = concernsSite && !a.stopped; isCaused && !a.claimed {
			a.claimed, t.followUntil = true, latest(t.followUntil, time.Now().Add(AfterWrite))
		}
	} else {
		isCaused = concernsSite && inStep && r.loadsSince.IsZero() && !r.poll.isEstablished()
	}
	t.detach(r)
	return isCaused
}

func (t *Tracker) detach(r *request) {
	r.by, r.direct, r.loadsSince, r.gated = nil, false, time.Time{}, true
	t.untold = slices.DeleteFunc(t.untold, func(other *request) bool { return other == r })
}

// FollowedLink reports whether the latest action was a click on a link.
func (t *Tracker) FollowedLink() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.action != nil && t.action.followsLink
}

// Hold says that a gated write may yet go.
func (t *Tracker) Hold(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r := t.open[id]; r != nil {
		r.held = true
	}
}

func (t *Tracker) isHolding() bool {
	for _, r := range t.open {
		if r.held {
			return true
		}
	}
	return false
}

// Stopped says that the latest action's writes will not go, these held ones included. A page that tries again does so by itself.
func (t *Tracker) Stopped(ids ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, id := range ids {
		if r := t.open[id]; r != nil {
			r.held = false
			// A service worker's request stands for one of the page's, which now fails for the same reason.
			for _, other := range t.open {
				if r.byWorker && other.method == r.method && other.url == r.url && other.isUnanswered() {
					t.detach(other)
				}
			}
		}
	}
	if a := t.action; a != nil {
		a.stopped, a.judged = true, true
	}
}

// Resume lets the latest action go on, with held writes that are about to be let go, until End.
func (t *Tracker) Resume(ids []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if t.action == nil || t.action.leftDocument {
		t.action = &action{began: now, standing: map[string]bool{}, told: map[string]bool{}}
	}
	a := t.action
	a.ended, a.IsScript, a.judged, a.claimed, a.stopped, a.requested, a.wrote = time.Time{}, false, false, false, false, true, true
	t.following = true
	t.touch(now)
	for _, id := range ids {
		if r := t.open[id]; r != nil {
			// It was approved, so its outcome counts wherever it goes.
			r.by, r.own, r.began, r.gated, r.held, r.likePoll = a, true, now, false, false, false
			t.untold = append(t.untold, r)
		}
	}
}
