package settle

import (
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
)

// traffic is a tab's requests, and the state by which they are attributed to actions.
type traffic struct {
	open  map[string]*request
	polls map[uint64]*poll
	// longPolls are the addresses that have outlasted the wait for loading, as a long poll does on each page.
	longPolls map[string]bool
	// earlyHeaders came before the request that they belong to.
	earlyHeaders drivers.RequestHeaders
	// unreported are the writes of actions that no verdict has covered yet. accepted counts the covered ones that succeeded.
	unreported []*request
	accepted   int

	// A new request is the action's until followUntil, because an earlier one may have triggered it, and until timersUntil, because a timer
	// may have.
	followUntil, timersUntil time.Time
	// Until loadUntil, a new request is a part of the loading that began at loadSince. loaded is the document's own state.
	loadSince, loadUntil time.Time
	loaded               bool
	// lastActive is the last time that a request or action began or ended.
	// lastRelevant leaves out polls, and requests from before relevantSince.
	lastActive, lastRelevant, relevantSince time.Time
}

func newTraffic() traffic {
	return traffic{open: map[string]*request{}, polls: map[uint64]*poll{}, longPolls: map[string]bool{}, loaded: true}
}

// Observe takes an event of the tab, whose address is page.
func (t *Tracker) Observe(detail any, page string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch detail := detail.(type) {
	case drivers.Request:
		t.begin(detail, page)
	case drivers.RequestHeaders:
		t.noteHeaders(detail)
	case drivers.Response:
		t.answer(detail)
	case drivers.RequestDone:
		if r := t.open[detail.ID]; r != nil {
			r.ended, r.failure = time.Now(), detail.Failure
			t.noteProgress(r)
			delete(t.open, detail.ID)
		}
	case drivers.SocketFrame:
		// What came of a message cannot be known, only that it was sent.
		if detail.Sent && t.isFollowing(time.Now()) {
			t.action.requested = true
			t.sent.Add(1)
		}
	case drivers.FrameGone:
		t.forget(func(r *request) bool { return r.frame == detail.FrameID && r.kind != document })
	case drivers.PageError:
		t.noteException(detail, page)
	case drivers.Navigation:
		t.navigate(detail)
	}
}

func (t *Tracker) navigate(event drivers.Navigation) {
	switch now := time.Now(); {
	case event.Phase == drivers.Loaded && event.Main && !t.loaded:
		t.loaded, t.loadSince, t.loadUntil, t.needsQuery = true, now, now, true
		for _, r := range t.open {
			if !r.loadsSince.IsZero() {
				r.loadsSince = now
			}
		}
	case event.Phase == drivers.Committed && event.Main:
		t.leaveDocument(now)
	case event.Phase <= drivers.SameDocument && t.isFollowing(now):
		t.action.requested = true
	}
}

// leaveDocument forgets all that belongs to the document that the tab had.
func (t *Tracker) leaveDocument(now time.Time) {
	t.forget(func(*request) bool { return true })
	clear(t.polls)
	t.news.leaveDocument()
	if a := t.action; a != nil && (a.judged || a.leftDocument && !t.needsQuery) {
		t.action = nil
	} else if a != nil {
		a.leftDocument = true
	}
	t.typed, t.sites, t.seen, t.needsQuery, t.following, t.queryPending = nil, nil, inpage.Activity{}, true, false, false
	t.followUntil, t.timersUntil, t.loadSince, t.loadUntil, t.loaded = time.Time{}, time.Time{}, now, time.Time{}, false
	t.lastActive, t.lastRelevant = now, now
}

// forget drops the open requests that match, as the browser will not report their end.
func (t *Tracker) forget(matches func(*request) bool) {
	for id, r := range t.open {
		if matches(r) {
			r.ended, r.failure = time.Now(), documentUnloaded
			delete(t.open, id)
		}
	}
}

// isFollowing reports whether what the page does now is attributed to the latest action.
func (t *Tracker) isFollowing(now time.Time) bool {
	a := t.action
	return a != nil && !a.leftDocument && (t.isActing() || t.queryPending || now.Before(latest(t.followUntil, t.timersUntil)))
}

func (t *Tracker) begin(sent drivers.Request, page string) {
	if t.redirect(sent) || logs.IsLocal(sent.URL) || isEndless(sent) || len(t.open) >= maxRequests {
		return
	}
	now, a := time.Now(), t.action
	r := &request{id: sent.ID, frame: sent.FrameID, method: sent.Method, url: logs.Clip(sent.URL), kind: kindOf(sent), began: now,
		byWorker: sent.Worker, own: t.isOwn(sent.URL, page)}
	r.opaque = r.kind == beacon
	if r.noteHeaders(sent.Headers); t.earlyHeaders.ID == sent.ID {
		r.noteHeaders(t.earlyHeaders.Headers)
	}
	if !isSafe(sent.Method) {
		r.payload, r.hasTyped = parsePayload(sent), carries(sent, page, t.typed)
	}
	if !t.loaded || now.Before(t.loadUntil) {
		r.loadsSince = t.loadSince
	}
	if a != nil && !a.leftDocument {
		t.attribute(r, sent)
	} else if r.kind == data {
		t.notePoll(r, sent, false)
	}
	t.open[sent.ID] = r
	t.noteActivity(r)
}

func (t *Tracker) isOwn(address, page string) bool {
	if site := SiteOf(address); site == SiteOf(page) || slices.Contains(t.sites, site) {
		return true
	}
	if t.action == nil || len(t.action.Sites) == 0 {
		return false
	}
	_, declared := t.action.Sites.Check(address)
	return declared
}

// attribute decides whether a new request is the latest action's.
func (t *Tracker) attribute(r *request, sent drivers.Request) {
	a, now := t.action, r.began
	// Work that the page cannot be asked about, such as a digest, may begin a write a moment after the input.
	isWriteJustAfter := r.writes() && now.Sub(a.ended) < AfterRead && !a.IsScript
	if t.isFollowing(now) || isWriteJustAfter {
		r.by, r.direct = a, t.isActing() || t.queryPending && t.needsQuery
	}
	if r.kind == data || r.kind == beacon {
		t.notePoll(r, sent, r.direct || now.Before(t.timersUntil))
	}
	takesText := r.writes() && r.own && !a.textWasSent && carries(sent, "", a.Typed)
	if takesText || r.writes() && slices.ContainsFunc(t.unreported, r.repeats) {
		r.by, r.likePoll, a.textWasSent = a, false, a.textWasSent || takesText
	}
	switch {
	case r.by == nil:
	case a.IsScript:
		if r.by, r.direct = nil, false; r.writes() {
			t.sent.Add(1)
		}
	default:
		// A form is sent on purpose, wherever it goes.
		r.own = r.own || r.kind == document && r.direct && !isSafe(r.method)
		a.requested = a.requested || r.kind != asset && !r.opaque
		if a.wrote = a.wrote || r.affectsVerdict(); r.writes() && len(t.unreported) < maxRequests {
			t.unreported = append(t.unreported, r)
		}
	}
}

// repeats reports whether a write is another try at one that has failed.
func (r *request) repeats(earlier *request) bool {
	return r != earlier && r.payload.identity == earlier.payload.identity && earlier.hasFailed() && !r.began.Before(earlier.answered)
}

// redirect follows a request to its next address. One driver gives that a new ID.
func (t *Tracker) redirect(sent drivers.Request) bool {
	r := t.open[sent.ID]
	if index := slices.IndexFunc(t.unreported, func(r *request) bool { return r.location == sent.URL }); r == nil && index >= 0 {
		r = t.unreported[index]
		delete(t.open, r.id)
	}
	if r == nil {
		return false
	}
	if isSafe(sent.Method) && !isSafe(r.method) {
		r.redirect = sent.URL
	}
	r.id, r.location, r.answered, r.ended, r.status, r.failure, t.open[sent.ID] = sent.ID, "", time.Time{}, time.Time{}, 0, "", r
	return true
}

func (t *Tracker) noteHeaders(headers drivers.RequestHeaders) {
	r := t.open[headers.ID]
	switch {
	case r == nil:
		t.earlyHeaders = headers
	case isSafe(r.method) && logs.Header(headers.Headers, "Accept") == eventStream:
		delete(t.open, headers.ID)
	default:
		if r.noteHeaders(headers.Headers); r.affectsVerdict() {
			r.by.wrote = true
		}
	}
}

func (t *Tracker) answer(response drivers.Response) {
	r := t.open[response.ID]
	if r == nil {
		return
	}
	r.answered, r.status, r.mimeType = time.Now(), response.Status, response.MIMEType
	if from, err := url.Parse(r.url); err == nil && r.status/100 == 3 && r.status != http.StatusNotModified {
		if to, err := from.Parse(logs.Header(response.Headers, "Location")); err == nil {
			r.location = to.String()
		}
	}
	if t.noteProgress(r); response.MIMEType == eventStream {
		r.ended = r.answered
		delete(t.open, response.ID)
	}
}

// concernsStep is true of a request that may have to do with the latest step.
func (t *Tracker) concernsStep(r *request) bool {
	return !r.began.Before(t.relevantSince) && (r.by != nil || !r.poll.isEstablished())
}

// keepsBusy is false of requests that do not delay network idle: analytics, gated writes and a worker's own requests.
func (r *request) keepsBusy() bool {
	isFireAndForget := r.opaque && (!r.own || r.kind == beacon)
	return r.affectsVerdict() || !r.gated && !r.byWorker && !isFireAndForget
}

func (t *Tracker) noteActivity(r *request) {
	if !r.keepsBusy() {
		return
	}
	if t.lastActive = time.Now(); t.concernsStep(r) {
		t.lastRelevant = t.lastActive
	}
}

// noteProgress handles a request's response or end. For a short time after that, new requests count as triggered by it.
func (t *Tracker) noteProgress(r *request) {
	t.noteActivity(r)
	t.noteOutcome(r)
	if r.poll != nil && r.by == nil {
		r.poll.failsUnprompted = r.hasFailed()
	}
	switch now := time.Now(); {
	case r.affectsVerdict() && !r.likePoll:
		t.followUntil = latest(t.followUntil, now.Add(AfterWrite))
	case !r.bringsContent():
	case r.by != nil:
		t.followUntil = latest(t.followUntil, now.Add(AfterRead))
	// A script that ends before the page has loaded has run by then.
	case !r.loadsSince.IsZero() && (t.loaded || r.kind == data):
		t.loadSince, t.loadUntil = r.loadsSince, now.Add(AfterRead)
	}
}

// bringsContent is true of a script, and of data that the page can read.
func (r *request) bringsContent() bool {
	isReadable, isForPage := r.own || !r.opaque, r.by != nil || !r.byWorker
	return r.kind == script || r.kind == data && isReadable && isForPage
}
