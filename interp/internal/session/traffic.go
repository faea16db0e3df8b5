package session

import (
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/session/logs"
)

const (
	// A request follows from another if it begins this soon after the other's answer.
	afterWrite = 300 * time.Millisecond
	afterRead  = 50 * time.Millisecond
	// afterInput is how long work that the page script cannot see, such as a database's, may take to begin a write.
	afterInput = 100 * time.Millisecond
	// afterTimer is how long a timer that an action set may take to begin a write, as a debounced save does.
	afterTimer = 600 * time.Millisecond
	// readPatience is how long a read is waited for, in case it is the first half of a write.
	readPatience = 500 * time.Millisecond
	// bodyPatience is how long the rest of an answer is waited for. It may be a stream, or the page may never read it.
	bodyPatience = time.Second
	// maxRequests bounds each table against requests whose end the browser never reports.
	maxRequests = 10_000
)

// traffic is one tab's requests, and which of them its latest action began. The session's mutex guards it.
type traffic struct {
	open   map[string]*request
	habits map[uint64]*habit
	// lastActive is the last time that any request or action began or ended; lastNews leaves out polls and older requests.
	lastActive, lastNews time.Time

	// acting says that an action, which began at actionBegan, is sending its input. The last input ended at inputEnded.
	acting                  bool
	actionBegan, inputEnded time.Time
	// Until followUntil, a new request follows from the action; until lateUntil, a new write does.
	followUntil, lateUntil time.Time
	// hearing keeps the first of those windows open while a busy page catches up.
	hearing bool
	// untold are the writes of actions whose outcome no step has reported.
	untold []*request
	// accepted counts the writes that have succeeded.
	accepted int
}

func newTraffic() traffic {
	return traffic{open: map[string]*request{}, habits: map[uint64]*habit{}}
}

func (t *traffic) beginAction(acting bool) {
	now := time.Now()
	t.acting, t.actionBegan, t.lastActive, t.lastNews = acting, now, now, now
	for _, habit := range t.habits {
		if !habit.isRoutine() {
			habit.repeats = min(habit.repeats, 1)
		}
	}
}

func (t *traffic) endInput() {
	if t.lastNews = time.Now(); t.acting {
		t.acting, t.inputEnded = false, t.lastNews
	}
}

// observe takes an event of the tab, whose address is page.
func (t *traffic) observe(detail any, page string) {
	switch detail := detail.(type) {
	case drivers.Request:
		t.begin(detail, page)
	case drivers.RequestHeaders:
		r := t.open[detail.ID]
		// The page cannot see the answer to such a request, so it only reports something.
		reports := r != nil && r.byScript && r.crossSite && logs.Header(detail.Headers, "Sec-Fetch-Mode") == "no-cors"
		if reports || logs.Header(detail.Headers, "Accept") == eventStream {
			t.forget(func(other *request) bool { return other == r })
		}
	case drivers.Response:
		if r := t.open[detail.ID]; r != nil {
			r.answered, r.status = time.Now(), detail.Status
			if t.progress(r); detail.MIMEType == eventStream {
				delete(t.open, detail.ID)
			}
		}
	case drivers.RequestDone:
		if r := t.open[detail.ID]; r != nil {
			r.ended, r.failure = time.Now(), detail.Failure
			t.progress(r)
			delete(t.open, detail.ID)
		}
	case drivers.FrameGone:
		t.forget(func(r *request) bool { return r.frame == detail.FrameID })
	}
}

func (t *traffic) begin(sent drivers.Request, page string) {
	if redirected := t.open[sent.ID]; redirected != nil {
		redirected.answered, redirected.status = time.Time{}, 0
		return
	}
	if logs.IsLocal(sent.URL) || neverAwaited(sent, page) || len(t.open) >= maxRequests {
		return
	}
	r := &request{frame: sent.FrameID, method: sent.Method, url: logs.Clip(sent.URL), began: time.Now(), direct: t.acting,
		byScript: sent.ResourceType == "Fetch" || sent.ResourceType == "XHR"}
	if r.byScript {
		r.crossSite = SiteOf(sent.URL) != SiteOf(page)
		r.prompted = t.acting || t.hearing || r.began.Before(t.followUntil) ||
			r.writes() && (r.began.Before(t.lateUntil) || r.began.Sub(t.inputEnded) < afterInput)
		t.noteHabit(r, sent)
	}
	if r.prompted && r.writes() && len(t.untold) < maxRequests {
		t.untold = append(t.untold, r)
	}
	t.open[sent.ID] = r
	t.touch(r)
}

func (t *traffic) noteHabit(r *request, sent drivers.Request) {
	loose, exact := fingerprints(sent)
	if len(t.habits) >= maxRequests {
		clear(t.habits)
	}
	if t.habits[loose] == nil {
		t.habits[loose] = &habit{}
	}
	r.habit = t.habits[loose]
	r.habit.note(r, exact, t.actionBegan)
	r.prompted = r.prompted && (r.direct || !r.habit.isRoutine())
}

// isNews is true of a request that may have to do with the latest action.
func (t *traffic) isNews(r *request) bool {
	return !r.began.Before(t.actionBegan) && (r.direct || !r.habit.isRoutine())
}

func (t *traffic) touch(r *request) {
	if t.lastActive = time.Now(); t.isNews(r) {
		t.lastNews = t.lastActive
	}
}

// progress opens the window in which what follows from a request may begin.
func (t *traffic) progress(r *request) {
	t.touch(r)
	window := afterRead
	if r.writes() {
		window = afterWrite
	}
	if until := time.Now().Add(window); r.prompted && until.After(t.followUntil) {
		t.followUntil = until
	}
}

// forget drops the open requests that match, whose end will not be heard of.
func (t *traffic) forget(matches func(*request) bool) {
	for id, r := range t.open {
		if matches(r) {
			r.ended, r.failure = time.Now(), leftBehind
			delete(t.open, id)
		}
	}
}

// leaveDocument forgets all that belongs to the document that the tab had.
func (t *traffic) leaveDocument() {
	t.forget(func(*request) bool { return true })
	clear(t.habits)
	t.acting, t.hearing, t.followUntil, t.lateUntil = false, false, time.Time{}, time.Time{}
	t.inputEnded, t.lastActive, t.lastNews = time.Time{}, time.Now(), time.Now()
}

func (r *request) isUnanswered() bool { return r.answered.IsZero() && r.ended.IsZero() }

// pending reports whether the requests of actions are still to be waited for and, if only for so long, how long.
func (t *traffic) pending() (underWay bool, left time.Duration) {
	left = time.Until(t.followUntil)
	for _, r := range t.open {
		switch {
		case !r.prompted || r.overdue:
		case !r.answered.IsZero():
			left = max(left, bodyPatience-time.Since(r.answered))
		case r.writes():
			return true, 0
		default:
			left = max(left, readPatience-time.Since(r.began))
		}
	}
	return left > 0, max(left, 0)
}

// busy reports whether a request that counts is in flight and, if it only counts for so long, how long.
func (t *traffic) busy(counts func(*request) bool, patience time.Duration) (inFlight bool, left time.Duration) {
	for _, r := range t.open {
		if !counts(r) {
			continue
		}
		if !r.byScript || r.answered.IsZero() {
			return true, 0
		}
		left = max(left, patience-time.Since(r.answered))
	}
	return left > 0, left
}
