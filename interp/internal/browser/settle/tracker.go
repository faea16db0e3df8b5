package settle

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

const (
	// maxRequests bounds each table against requests whose end the browser never reports.
	maxRequests = 10_000
	// maxTyped is how many of a document's latest texts are looked for in its requests.
	maxTyped = 20
)

// Input describes an action.
type Input struct {
	// Typed are the texts that it enters or chooses.
	Typed []string
	// Sites are the hosts that a running flow declares, which count as the page's own.
	Sites allowlist.List
	// IsClick marks a single click, after which a box must have changed.
	IsClick bool
	// IsScript marks the caller's own code, which awaits and judges its requests itself.
	IsScript bool
	// AllowsErrors says that the caller expects it to fail.
	AllowsErrors bool
}

// action is an Input, with what has come of it so far.
type action struct {
	Input
	// ended is zero while it is sending its input.
	began, ended time.Time
	// The page before the action: its messages, the names of the edited fields, and whether it had a password field.
	priorMessages map[string]bool
	edited        []string
	hadPassword   bool
	// overlaps says that an earlier action's timers were still running, so that a write may be either's.
	overlaps bool
	// afterBrokenEdit says that the page threw an exception in answer to the edit before it.
	afterBrokenEdit bool

	followsLink, setsBox, edits, requested, wrote, accepted, leftDocument bool
	// textWasSent says that a write has carried the typed text, and saved that such a write was accepted.
	textWasSent, saved bool
	thrown             bool
	// hasGatedWrite says that the gate has stopped or held one of its writes. disowned says that later writes are not its own.
	hasGatedWrite, disowned bool
	// judged says that the page's state after it has been judged. reportedBusy says that a verdict has reported the page as busy.
	judged, reportedBusy bool
	reportedMessages     map[string]bool
}

func (a *action) changesBox() bool { return a.IsClick || a.setsBox }

// Tracker follows one tab. It is safe for concurrent use.
type Tracker struct {
	// sent counts, for the whole session, the writes that a site may have acted on.
	sent *atomic.Int64

	mu sync.Mutex
	traffic
	news
	// action is the latest one, or nil.
	action *action
	// typed are the texts that were entered in this document. sites are the sites of the frames that got input.
	typed, sites []string
	// seen is the page's last answer, which came at seenAt. needsQuery says that there has been input or a new document since.
	seen       inpage.Activity
	seenAt     time.Time
	needsQuery bool
	// busy says that the last query timed out, or that the page is still running a job of the action's that we have stopped waiting for.
	busy bool
	// following says that the page attributes each new timer to the action. queryPending says that a query is in flight which was sent while
	// following, or while a timer of the action's was overdue. Requests that begin meanwhile are the action's.
	following, queryPending bool
	// refusal has the complaints with which the page refused the last form.
	refusal []string
}

// NewTracker returns a tracker that adds to sent each write which a site may have acted on.
func NewTracker(sent *atomic.Int64) *Tracker {
	return &Tracker{sent: sent, traffic: newTraffic(), news: newNews()}
}

// Touch notes that something other than input is about to happen in the tab, such as a navigation.
func (t *Tracker) Touch() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.touch(time.Now()); t.action != nil && !t.isActing() {
		t.action.judged, t.action.disowned = true, true
	}
}

func (t *Tracker) touch(now time.Time) {
	t.relevantSince, t.lastActive, t.lastRelevant = now, now, now
}

// Begin starts an action. before is what the page has just said, or nil if it cannot be asked, as behind a dialog.
func (t *Tracker) Begin(input Input, before *inpage.Activity) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now, earlier := time.Now(), t.action
	if before != nil {
		t.recordActivity(*before, now)
	}
	a := &action{Input: input, began: now, priorMessages: map[string]bool{}, reportedMessages: map[string]bool{}, judged: input.IsScript}
	a.overlaps = earlier != nil && t.hasWork()
	a.edits = a.overlaps && earlier.edits
	a.afterBrokenEdit = earlier != nil && earlier.edits && earlier.thrown && !earlier.leftDocument
	t.action, t.following = a, !input.IsScript
	t.typed = append(t.typed[max(0, len(t.typed)-maxTyped):], input.Typed...)
	if before != nil {
		t.notePriorState(*before)
	} else if earlier != nil {
		a.priorMessages, a.edited, a.hadPassword = earlier.priorMessages, earlier.edited, earlier.hadPassword
	}
	t.seen = inpage.Activity{Work: t.seen.Work}
	t.touch(now)
	for _, p := range t.polls {
		if !p.isEstablished() {
			p.repeats = min(p.repeats, 1)
		}
	}
}

// Include adds a frame to the action under way, with what that frame said before its input.
func (t *Tracker) Include(before inpage.Activity) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.notePriorState(before)
}

func (t *Tracker) notePriorState(before inpage.Activity) {
	a := t.action
	for _, message := range before.Messages {
		a.priorMessages[message.Text] = a.priorMessages[message.Text] || message.Showing
	}
	a.edited, a.hadPassword = append(a.edited, before.Edited...), a.hadPassword || before.HasPassword
	for _, origin := range before.Origins {
		if site := SiteOf(origin); !slices.Contains(t.sites, site) {
			t.sites = append(t.sites, site)
		}
	}
}

// Acting reports whether an action is sending its input.
func (t *Tracker) Acting() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.isActing() && !t.action.IsScript
}

// FollowsBrokenEdit reports whether the action under way comes after an edit that the page failed to answer, as when a search throws.
func (t *Tracker) FollowsBrokenEdit() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.isActing() && t.action.afterBrokenEdit
}

func (t *Tracker) isActing() bool { return t.action != nil && t.action.ended.IsZero() }

// Restart says that the action under way has done nothing yet, so that the requests so far are not its own.
func (t *Tracker) Restart() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.isActing() {
		return
	}
	a := t.action
	for _, r := range t.open {
		if r.by == a {
			r.by, r.direct, r.loadsSince = nil, false, r.began
		}
	}
	t.unreported = slices.DeleteFunc(t.unreported, func(r *request) bool { return r.by == nil || r.by == a })
	a.began, a.requested, a.wrote, a.thrown, t.followUntil = time.Now(), false, false, false, time.Time{}
}

// FollowsLink says that the action under way is a click on a link, and so sends no form.
func (t *Tracker) FollowsLink() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isActing() {
		t.action.followsLink = true
	}
}

// SetsBox says that the action under way clicks a box or radio button, which must not go back to how it was.
func (t *Tracker) SetsBox() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isActing() {
		t.action.setsBox = true
	}
}

// ExpectWrite says that the page may take a moment over the input in ways that it cannot be asked about, as in reading a file.
func (t *Tracker) ExpectWrite() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.followUntil = latest(t.followUntil, time.Now().Add(Prompt))
}

// End says that the action has sent all of its input, or failed.
func (t *Tracker) End() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lastRelevant = time.Now(); t.isActing() {
		t.action.ended, t.needsQuery = t.lastRelevant, t.needsQuery || !t.action.IsScript
	}
}

// Forget drops all that is unreported, as a person has used the tab since.
func (t *Tracker) Forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.action, t.unreported, t.seen, t.following, t.news = nil, nil, inpage.Activity{}, false, newNews()
}

// Wrote reports whether the latest action has begun a write.
func (t *Tracker) Wrote() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.action != nil && t.action.wrote
}

// Accepted counts the writes of actions that the site has accepted, up to the last verdict.
func (t *Tracker) Accepted() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.accepted
}

// recordActivity stores the page's answer to a query.
func (t *Tracker) recordActivity(activity inpage.Activity, now time.Time) {
	if len(activity.Work) < len(t.seen.Work) {
		// Some work has finished. The event for a request that it began may arrive a moment later.
		t.followUntil = latest(t.followUntil, now.Add(AfterRead))
	}
	t.seen, t.seenAt, t.needsQuery = activity, now, false
	if a := t.action; a != nil && !a.leftDocument {
		a.edits = a.edits || activity.Edits
		for _, work := range t.awaitedWork(Debounce) {
			t.timersUntil = latest(t.timersUntil, t.endOf(work, Debounce).Add(TimerSlack))
		}
		if len(t.overdueTimers()) > 0 {
			t.timersUntil = latest(t.timersUntil, now.Add(TimerSlack))
		}
	}
	t.noteMessages()
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
