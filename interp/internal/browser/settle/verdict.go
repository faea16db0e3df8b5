package settle

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Verdict is what has come of a tab's actions since the last one was taken.
type Verdict struct {
	// Refused and Open are the writes that have failed, and that the site has yet to answer.
	Refused, Open []Write
	// Unsent names the fields for which the browser would not send a form. Complaints are the page's own refusals.
	Unsent, Complaints []string
	// Box names a box or radio button that was clicked, and is as it was.
	Box string
	// Threw says that the page threw an exception in answer to the input, and did nothing else.
	Threw bool
	// MayHaveSaved says that the site may have acted on some of it.
	MayHaveSaved bool
	// Allowed says that the caller expected whatever has failed.
	Allowed bool

	// SentForm says that the input made the browser send a form.
	SentForm bool
	// NoChange says that a click has had no effect that could be seen.
	NoChange bool
	// Busy says that the page is still at work, so that what comes of the action is not known.
	Busy bool
	// Overdue are writes that an earlier verdict gave as open, and that have failed since.
	Overdue []Write
	News
}

// VerdictOptions says when a verdict is taken.
type VerdictOptions struct {
	// Interrupted says that the page is held up, as by a dialog, or that the input did not land. Only what is over is judged then.
	Interrupted bool
	// Final says that no step follows.
	Final bool
}

// TakeVerdict returns the verdict on all that has happened since the last one.
func (t *Tracker) TakeVerdict(when VerdictOptions) (v Verdict) {
	t.mu.Lock()
	defer t.mu.Unlock()
	v.Allowed = true // until something fails in an action that was not given --allow-errors
	when.Interrupted = when.Interrupted || t.isHolding()
	t.judgeWrites(&v, when)
	if a := t.action; a != nil && !a.judged && !t.isActing() {
		if !when.Interrupted && !t.needsQuery {
			t.judgePage(&v)
		}
		v.Busy = t.busy && !a.reportedBusy
		a.reportedBusy = t.busy
		// What its timers lead to is judged when they have run.
		nothingIsPending := a.leftDocument || len(t.seen.Work) == 0 && !t.following
		a.judged = when.Interrupted || v.hasFailed() || !t.needsQuery && nothingIsPending
		v.MayHaveSaved = v.MayHaveSaved || a.accepted
	}
	v.News = t.takeNews(when.Final)
	return v
}

// judgeWrites sorts the writes that no verdict has reported by what the site answered. request.problem says which answers are failures.
func (t *Tracker) judgeWrites(v *Verdict, when VerdictOptions) {
	var unreported []*request
	t.noteCutOff()
	for _, r := range t.unreported {
		ledToThisPage := r.kind == document && r.redirect != "" && r.by == t.action && r.by.leftDocument
		if ledToThisPage && r.rejection == nil {
			r.checkSignIn(t.seen.SignIn)
		}
	}
	for _, r := range t.unreported {
		isOpen := r.isUnanswered() && r.redirect == ""
		if isOpen {
			unreported = append(unreported, r)
		}
		_, surelyUnsaved := r.problem()
		switch {
		case !r.affectsVerdict():
			continue
		case r.overdue && r.hasFailed():
			v.Overdue = append(v.Overdue, r.asWrite())
		case isOpen && !r.overdue && !when.Interrupted:
			r.overdue = true
			v.Open = append(v.Open, r.asWrite())
			v.Allowed = v.Allowed && r.by.AllowsErrors
		case t.isRefused(r) && !slices.Contains(v.Refused, r.asWrite()):
			v.Refused = append(v.Refused, r.asWrite())
			v.Allowed = v.Allowed && r.by.AllowsErrors
		case r.hasSucceeded():
			t.accepted++
			r.by.accepted = true
			r.by.saved = r.by.saved || r.saves()
		}
		if !surelyUnsaved && !r.isCounted {
			r.isCounted, v.MayHaveSaved = true, true
			t.sent.Add(1)
		}
	}
	t.unreported = unreported
}

func (t *Tracker) hasRefusal() bool { return slices.ContainsFunc(t.unreported, t.isRefused) }

// isRefused is true of a write that has failed, unless the page has retried it with success.
func (t *Tracker) isRefused(r *request) bool {
	return r.affectsVerdict() && r.hasFailed() &&
		!slices.ContainsFunc(t.unreported, func(again *request) bool { return again.hasSucceeded() && again.repeats(r) })
}

// noteCutOff marks the writes that the page has aborted, by its own timeout or by leaving. It skips those that pages abort on purpose: one
// that a later request replaces, and telemetry about a link or about another write.
func (t *Tracker) noteCutOff() {
	for _, r := range t.unreported {
		supersedes := func(other *request) bool {
			isLater := other.began.After(r.began) && withoutQuery(other.url) == withoutQuery(r.url)
			isAcceptedSibling := other.by == r.by && other.affectsVerdict() && other.hasSucceeded()
			return isLater || isAcceptedSibling
		}
		isDroppedWrite := r.wasAborted() && r.kind == data && r.affectsVerdict() && !r.likePoll
		r.cutOff = isDroppedWrite && !r.by.followsLink && !r.by.accepted && !slices.ContainsFunc(t.unreported, supersedes)
	}
}

func (t *Tracker) judgePage(v *Verdict) {
	a, seen := t.action, t.seen
	v.SentForm = seen.Form.Submitted
	if !a.wrote && !a.leftDocument {
		v.Unsent = seen.Form.Unsent
	}
	if len(v.Unsent) == 0 {
		if v.Complaints = t.complaints(); len(v.Complaints) > 0 {
			t.refusal = v.Complaints
		}
	}
	if a.changesBox() && !a.leftDocument {
		v.Box = seen.Box
	}
	nothingWasSent := !a.requested && !a.wrote && !a.leftDocument
	nothingFollowed := nothingWasSent && !seen.Changed
	// A handler may disable its button before it throws, which is still no effect.
	v.Threw = a.thrown && (nothingFollowed || nothingWasSent && seen.Form.Locked)
	v.NoChange = a.IsClick && nothingFollowed && !v.hasFailed() && !t.hasWork()
	if len(v.Unsent)+len(v.Complaints) > 0 || v.Box != "" || v.Threw {
		v.Allowed = v.Allowed && a.AllowsErrors
	}
}

// AddWindow adds the response to a form that the action posted to a new window. The tab gets no event for that request.
func (v *Verdict) AddWindow(address string, status int, isAllowed bool) {
	if status >= http.StatusBadRequest {
		v.Refused = append(v.Refused, Write{Method: http.MethodPost, URL: withoutQuery(address), Problem: fmt.Sprint("HTTP ", status)})
		v.Allowed, v.MayHaveSaved = v.Allowed && isAllowed, v.MayHaveSaved || status >= http.StatusInternalServerError
	}
}

func (v Verdict) hasFailed() bool {
	return len(v.Refused)+len(v.Open)+len(v.Unsent)+len(v.Complaints) > 0 || v.Box != "" || v.Threw
}

// Failure is the error for an action that did not work, or nil. It says what the caller must know before trying again.
func (v Verdict) Failure() *drivers.Error {
	outcome, hint := "nothing was saved", "put right what it names, and send it again"
	if slices.ContainsFunc(v.Refused, func(write Write) bool { return write.needsSignIn }) {
		hint = "sign in, and send it again"
	}
	if v.MayHaveSaved {
		outcome, hint = "the site may have saved it", "check at the site whether it was saved before you send it again"
	}
	failed := func(code codes.Code, what string, quote ...string) *drivers.Error {
		return drivers.Errorf(code, "the input landed, but %s; %s", what, outcome).Quoting(strings.Join(quote, "\n")).Try("%s", hint)
	}
	switch {
	case len(v.Refused) > 0:
		return failed(codes.RequestFailed, "a request that it began failed", append([]string{List(v.Refused)}, v.Complaints...)...)
	case len(v.Open) > 0:
		return failed(codes.RequestFailed, "a request that it began is still open", List(v.Open)).
			Try("wait --load networkidle, and check at the site before you send it again; --timeout MS for a slow site")
	case len(v.Unsent) > 0:
		return failed(codes.BadValue, "the form is not complete, so the browser did not send it", v.Unsent...)
	case len(v.Complaints) > 0 && v.MayHaveSaved:
		return failed(codes.BadValue, "the page answered with an error", v.Complaints...).
			Try("if it names a field, put that right and send it again; otherwise %s", hint)
	case len(v.Complaints) > 0:
		return failed(codes.BadValue, "the page refused the form", v.Complaints...)
	case v.Box != "":
		return failed(codes.NoEffect, "the box or radio button did not change", v.Box).Try("snapshot -i to see why; the page may be asking first")
	case v.Threw:
		return failed(codes.ScriptError, "the page's own handler threw, and nothing followed").
			Try("errors for its stack; the fault is the page's")
	}
	return nil
}

// maxListed is how many requests a step lists.
const maxListed = 3

// List spells some requests, a line each.
func List(writes []Write) string {
	var lines []string
	for _, write := range writes[:min(len(writes), maxListed)] {
		lines = append(lines, write.String())
	}
	if len(writes) > maxListed {
		lines = append(lines, fmt.Sprintf("… and %d more", len(writes)-maxListed))
	}
	return strings.Join(lines, "\n")
}
