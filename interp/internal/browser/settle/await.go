package settle

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

// Page is what a tracker asks of its tab.
type Page interface {
	// Report asks the frames that have had input what they are doing. Between two documents, it fails with document_gone.
	Report(ctx context.Context, question inpage.Question) (inpage.Activity, error)
	ResponseBody(ctx context.Context, requestID string) ([]byte, error)
}

// Moment is a point in a call, and says what to wait for there. The writes that actions began are waited for at every moment.
type Moment struct {
	// The longest timer that is waited for, after an action that edited a field and after any other.
	afterEdit, afterPress time.Duration
	// ownReads is how long an action's own reads are waited for.
	ownReads time.Duration
	// loading also waits for the scripts and data that the page loads by itself. quiet also waits until the page has stopped changing.
	loading, quiet bool
	// asks queries the page even if nothing is known to be pending.
	asks bool
}

// The moments.
var (
	// AfterTyping ends a step whose input may go on in the next, and AfterInput any other action.
	AfterTyping = Moment{ownReads: OwnRead}
	AfterInput  = Moment{afterEdit: Prompt, afterPress: Prompt, ownReads: OwnRead}
	// BeforeWaiting begins a `wait` step. It waits for nothing more, so as not to miss a short-lived state.
	BeforeWaiting = Moment{}
	// BeforeTyping begins a step that goes on typing, and BeforeStep any other that acts or checks.
	BeforeTyping = Moment{ownReads: Loading, loading: true}
	BeforeStep   = Moment{afterEdit: Debounce, ownReads: Loading, loading: true}
	// BeforeChoosing precedes picking an element by its description, and BeforeLooking precedes printing the page.
	BeforeChoosing = Moment{ownReads: Loading, loading: true, quiet: true, asks: true}
	BeforeLooking  = Moment{afterEdit: Debounce, afterPress: Delayed, ownReads: Loading, loading: true, quiet: true, asks: true}
	EndOfCall      = Moment{afterEdit: Debounce, afterPress: Delayed, ownReads: Loading}
	BeforeLeaving  = Moment{afterEdit: Debounce, afterPress: Debounce, ownReads: Loading, asks: true}
	// AfterReading precedes the first action that may write in a page where the ones before it could not.
	AfterReading = Moment{afterEdit: Deferred, afterPress: Deferred, asks: true}
)

// Waited is how a wait went.
type Waited struct {
	// HadPending says that there was something to wait for, and TimedOut that it had not finished when the wait ended.
	HadPending, TimedOut bool
}

// Await waits for what a moment calls for. It uses at most four fifths of the step's time, so that the step can still report what is
// pending.
func (t *Tracker) Await(ctx context.Context, page Page, at Moment) (waited Waited) {
	began, timeout := time.Now(), Longest
	if deadline, bounded := ctx.Deadline(); bounded {
		timeout = time.Until(deadline) * 4 / 5
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var askedAt time.Time
	for asks := t.mustAsk(at); ; {
		t.checkResponseBodies(ctx, page)
		now := time.Now()
		if asks {
			// Judge the answer by the time at which it came. With a later time, a timer that is nearly due would seem to have run.
			askedAt = t.ask(ctx, page)
			now = askedAt
		}
		left, stillChanging := t.left(at, began, now)
		switch {
		case left <= 0 && (asks || !waited.HadPending):
			waited.TimedOut = stillChanging
			return waited
		case left <= 0:
			// Query once more: the page may have begun something while it handled a response.
			asks = true
			continue
		}
		waited.HadPending = true
		select {
		case <-ctx.Done():
			waited.TimedOut = true
			return waited
		case <-time.After(min(left, CheckEvery)):
		}
		asks = time.Since(askedAt) >= AskEvery
	}
}

// HasTimers reports whether, by the page's last answer, leaving it would cut off a timer of the latest action's.
func (t *Tracker) HasTimers() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.action != nil && t.timersLeft(t.timerLimit(BeforeLeaving), t.seenAt) > 0
}

func (t *Tracker) mustAsk(at Moment) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.busy && at == EndOfCall {
		return false
	}
	isOutdated := t.needsQuery || len(t.seen.Work) > 0
	asksAboutAction := t.action != nil && (at.asks || t.following)
	return isOutdated || at.quiet || asksAboutAction
}

// ask queries the page for its activity, records it, and returns the time of the answer.
func (t *Tracker) ask(ctx context.Context, page Page) (answered time.Time) {
	ctx, cancel := context.WithTimeout(ctx, Stuck)
	defer cancel()
	t.mu.Lock()
	now, documents := time.Now(), t.documents
	question := inpage.Question{
		FlushArgs: inpage.FlushArgs{Patience: inpage.Milliseconds(FlushTimeout)},
		Following: t.requestsLeft(Moment{ownReads: Loading}, now) > 0,
		Tail:      inpage.Milliseconds(AfterRead),
	}
	if a := t.action; a != nil && a.leftDocument {
		question.Edited = append([]string{}, a.edited...)
	}
	t.queryPending = t.following || len(t.overdueTimers()) > 0
	t.mu.Unlock()

	activity, err := page.Report(ctx, question)

	t.mu.Lock()
	defer t.mu.Unlock()
	answered = time.Now()
	switch t.queryPending, t.busy = false, errors.Is(err, context.DeadlineExceeded); {
	case documents != t.documents: // it may be either document's answer
	case drivers.CodeOf(err) == codes.DocumentGone:
		t.seen, t.seenAt, t.needsQuery = inpage.Activity{}, answered, true
	case err != nil:
		t.seen, t.needsQuery = inpage.Activity{}, true
	default:
		t.following = question.Following && t.action != nil && !t.action.leftDocument
		t.recordActivity(activity, answered)
		t.busy = slices.ContainsFunc(t.overdueTimers(), func(late time.Duration) bool { return late >= Stuck })
	}
	return answered
}

// checkResponseBodies reads the body of each response that could be a refusal despite its status.
func (t *Tracker) checkResponseBodies(ctx context.Context, page Page) {
	t.mu.Lock()
	due := slices.DeleteFunc(slices.Clone(t.unreported), func(r *request) bool {
		return !r.needsBodyCheck() || r.ended.IsZero() && time.Since(r.answered) < Body
	})
	t.mu.Unlock()
	for _, r := range due {
		reading, cancel := context.WithTimeout(ctx, Stuck)
		body, _ := page.ResponseBody(reading, r.id)
		cancel()
		t.mu.Lock()
		r.checkBody(body)
		t.mu.Unlock()
	}
}

// left is how much longer a moment would wait if nothing more happened. stillChanging says that the page did not become quiet in time.
func (t *Tracker) left(at Moment, began, now time.Time) (left time.Duration, stillChanging bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noteCutOff()
	left = t.requestsLeft(at, now)
	if at.loading {
		left = max(left, t.loadingLeft(now))
	}
	a := t.action
	hasEndedInThisDocument := a != nil && !a.leftDocument && !t.isActing()
	if hasEndedInThisDocument || at == BeforeLeaving && a != nil {
		left = max(left, t.timersLeft(t.timerLimit(at), now))
		isBoxUnchanged := t.seen.Box != "" && a.changesBox()
		if isBoxUnchanged && !a.judged && !t.hasRefusal() {
			left = max(left, ControlUpdate-now.Sub(a.ended))
		}
	}
	if at.quiet {
		unquiet := max(t.quietLeft(Quiet, t.lastRelevant, t.concernsStep, Body, now), Quiet-t.seen.QuietFor.Duration()-now.Sub(t.seenAt))
		stillChanging = unquiet > 0 && now.Sub(began) >= QuietTimeout
		left = max(left, min(unquiet, QuietTimeout-now.Sub(began)))
	}
	return left, stillChanging
}

// timerLimit is the longest of the latest action's timers that is waited for.
func (t *Tracker) timerLimit(at Moment) time.Duration {
	a := t.action
	isAnswered := slices.ContainsFunc(t.unreported, func(r *request) bool { return r.by == a && r.saves() }) || a.saved
	switch {
	case t.hasRefusal():
		return Debounce // the page may try again
	case isAnswered && !a.overlaps:
		return 0
	case a.edits:
		return at.afterEdit
	}
	return at.afterPress
}

// saves is true of an accepted write that is the action's purpose, unlike a poll, a beacon or a "user is typing" notice.
func (r *request) saves() bool {
	isAccepted, isIncidental := r.affectsVerdict() && r.hasSucceeded(), r.likePoll || r.kind == beacon
	return isAccepted && !isIncidental && (len(r.by.Typed) == 0 || r.hasTyped)
}

// awaitedWork is the page's pending work, without the timers that are too long or that were set long after the input.
func (t *Tracker) awaitedWork(timerLimit time.Duration) []inpage.Work {
	since := t.action.ended
	if t.isActing() {
		since = t.seenAt
	}
	for _, r := range t.unreported {
		if r.hasFailed() {
			since = latest(since, latest(r.answered, r.ended))
		}
	}
	return slices.DeleteFunc(slices.Clone(t.seen.Work), func(work inpage.Work) bool {
		// Most clicks begin an animation, and few save at its end, so no step waits for one.
		if work.IsMotion && (timerLimit <= Prompt || t.action.edits) {
			return true
		}
		beganTooLate := t.seenAt.Add(-work.Age.Duration()).Sub(since) > timerLimit+TimerSlack
		return timerLimit == 0 || work.Delay.Duration() > timerLimit || beganTooLate
	})
}

// hasWork reports whether the latest action has pending work, other than an animation, that may still run.
func (t *Tracker) hasWork() bool {
	return slices.ContainsFunc(t.awaitedWork(Debounce), func(work inpage.Work) bool {
		return !work.IsMotion && (work.IsTimer || t.endOf(work, Debounce).After(time.Now()))
	})
}

// endOf is when a timer is due, or when we stop waiting for work that has no due time.
func (t *Tracker) endOf(work inpage.Work, timerLimit time.Duration) time.Time {
	if work.IsTimer {
		timerLimit = work.Delay.Duration()
	}
	return t.seenAt.Add(timerLimit - work.Age.Duration())
}

// overdueTimers says by how much each of the latest action's timers was overdue when the page last answered.
func (t *Tracker) overdueTimers() (late []time.Duration) {
	if t.action == nil || t.action.leftDocument {
		return nil
	}
	for _, work := range t.awaitedWork(Debounce) {
		if work.IsTimer && !work.IsMotion && work.Age >= work.Delay {
			late = append(late, work.Age.Duration()-work.Delay.Duration())
		}
	}
	return late
}

func (t *Tracker) timersLeft(timerLimit time.Duration, now time.Time) (left time.Duration) {
	for _, work := range t.awaitedWork(timerLimit) {
		end := t.endOf(work, timerLimit)
		// A busy page runs its timers late, so keep waiting for an overdue one.
		if work.IsTimer && !end.After(t.seenAt) && t.seenAt.Sub(end) < Stuck {
			end = t.seenAt.Add(CheckEvery)
		}
		left = max(left, end.Sub(now))
	}
	return left
}

// requestsLeft is how long the requests of actions are still waited for.
func (t *Tracker) requestsLeft(at Moment, now time.Time) time.Duration {
	left := t.followUntil.Sub(now)
	if t.isHolding() {
		return left // the others may be waiting for it, as the page's does for its service worker's
	}
	for _, r := range t.open {
		switch {
		case r.by == nil || r.overdue || !r.affectsVerdict() && !r.bringsContent():
		case r.affectsVerdict() && r.answered.IsZero():
			left = max(left, Longest)
		case r.affectsVerdict():
			left = max(left, Body-now.Sub(r.answered))
		case r.writes() && !r.own:
			// Its headers may yet show a token or a cookie, which would make it affect the verdict.
			left = max(left, min(OwnRead, at.ownReads)-now.Sub(r.began))
		default:
			left = max(left, t.contentLeft(r, r.began, at.ownReads, now))
		}
	}
	if slices.ContainsFunc(t.unreported, (*request).needsBodyCheck) {
		left = max(left, CheckEvery)
	}
	return left
}

// loadingLeft is how long the scripts and data that the page is loading by itself are still waited for.
func (t *Tracker) loadingLeft(now time.Time) time.Duration {
	left := min(t.loadUntil.Sub(now), Loading-now.Sub(t.loadSince))
	for _, r := range t.open {
		if r.by == nil && !r.loadsSince.IsZero() && r.bringsContent() {
			left = max(left, t.contentLeft(r, r.loadsSince, Loading, now))
		}
	}
	return left
}

func (t *Tracker) contentLeft(r *request, since time.Time, timeout time.Duration, now time.Time) time.Duration {
	address := withoutQuery(r.url)
	isLongPoll := r.isUnanswered() && now.Sub(since) >= Loading && now.Sub(r.began) >= Loading/2
	if isLongPoll && len(t.longPolls) < maxRequests {
		t.longPolls[address] = true
	}
	left := timeout - now.Sub(since)
	if t.longPolls[address] {
		return 0
	} else if r.kind == data && !r.answered.IsZero() {
		return min(left, Body-now.Sub(r.answered))
	}
	return left
}

// quietLeft is how long it is until the requests that matter have been over for the duration while.
func (t *Tracker) quietLeft(while time.Duration, last time.Time, matters func(*request) bool, body time.Duration,
	now time.Time) time.Duration {
	left := while - now.Sub(last)
	for _, r := range t.open {
		switch {
		case !r.keepsBusy() || !matters(r):
		case r.kind != data || r.answered.IsZero():
			left = max(left, while+CheckEvery)
		default:
			left = max(left, body-now.Sub(r.answered))
		}
	}
	return left
}

// IdleIn is how long it is at least until no request is in flight, and neither a request nor an action has happened for a while.
func (t *Tracker) IdleIn(while time.Duration) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.quietLeft(while, t.lastActive, func(*request) bool { return true }, Loading, time.Now())
}

// QuietIn is IdleIn without polls, and without the requests from before the latest step.
func (t *Tracker) QuietIn(while time.Duration) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.quietLeft(while, t.lastRelevant, t.concernsStep, Body, time.Now())
}
