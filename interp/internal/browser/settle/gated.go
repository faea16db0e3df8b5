package settle

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
)

// Cause says what caused a write that the session's gate has stopped or held.
type Cause int

const (
	// ByPage is the page's own: a poll, or one that came while nothing of a step's was under way.
	ByPage Cause = iota
	// BesideStep came with an action, but looks like telemetry: a beacon, or a request to an analytics site.
	BesideStep
	// ByStep is the step's own. It fails the step, or is held for approval.
	ByStep
)

// Gated leaves a stopped or held write out of the verdict, as the gate reports it, and returns its cause. inStep says that a step is
// running which causes requests without input, as a script does.
func (t *Tracker) Gated(sent drivers.Request, page string, inStep bool) Cause {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open[sent.ID] == nil {
		t.begin(sent, page) // its event may come later, or never
	}
	r := t.open[sent.ID]
	if delete(t.open, ""); r == nil {
		return ByPage
	}
	r.noteHeaders(sent.Headers)
	r.payload.onlyReads = false
	defer t.detach(r)
	a := r.by
	isBackground := a == nil && (!inStep || !r.loadsSince.IsZero() || r.poll.isEstablished())
	onlyCoincides := a != nil && (a.disowned || r.likePoll && !r.direct)
	switch {
	case isBackground, onlyCoincides:
		return ByPage
	case r.isTelemetry(sent, a == nil || r.direct && !a.followsLink):
		return BesideStep
	case a != nil && !a.hasGatedWrite:
		// Wait for the other writes that the action sends together with this one.
		a.hasGatedWrite, t.followUntil = true, latest(t.followUntil, time.Now().Add(AfterWrite))
	}
	return ByStep
}

// isTelemetry is true of a beacon, and of a plain request to another site, unless the input itself sent that and wants its answer.
func (r *request) isTelemetry(sent drivers.Request, isImmediate bool) bool {
	hasFiles := strings.HasPrefix(logs.Header(sent.Headers, "Content-Type"), "multipart/")
	isPlain := (r.method == http.MethodPost || r.method == http.MethodGet) && !hasFiles
	isLikeAnalytics := isPlain && (r.opaque || !isImmediate)
	return r.kind == beacon || !r.concernsSite() && isLikeAnalytics
}

func (t *Tracker) detach(r *request) {
	r.by, r.direct, r.loadsSince, r.gated = nil, false, time.Time{}, true
	t.unreported = slices.DeleteFunc(t.unreported, func(other *request) bool { return other == r })
}

// Hold marks a gated write as waiting for approval.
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

// Disown ends the latest action because its writes, including the held ones with these IDs, will not be sent. Retries are the page's own.
func (t *Tracker) Disown(ids ...string) {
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
		a.disowned, a.judged = true, true
	}
}

// Resume reopens the latest action, until End, and gives it the held writes that are about to be sent.
func (t *Tracker) Resume(ids []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if t.action == nil || t.action.leftDocument {
		t.action = &action{began: now, priorMessages: map[string]bool{}, reportedMessages: map[string]bool{}}
	}
	a := t.action
	a.ended, a.IsScript, a.judged, a.hasGatedWrite, a.disowned, a.requested, a.wrote = time.Time{}, false, false, false, false, true, true
	t.following = true
	t.touch(now)
	for _, id := range ids {
		if r := t.open[id]; r != nil {
			// It was approved, so its outcome counts wherever it goes.
			r.by, r.own, r.began, r.gated, r.held, r.likePoll = a, true, now, false, false, false
			t.unreported = append(t.unreported, r)
		}
	}
}
