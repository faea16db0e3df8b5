package settle

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
)

// maxNews bounds each list against a page that goes wrong all the time.
const maxNews = 100

// News is what a step reports without being asked. None of it fails the step.
type News struct {
	Exceptions []Exception
	// FailedLoads are the failed requests to the site that are no action's writes.
	FailedLoads []Write
	// Messages are those that the page has shown, the errors first.
	Messages []string
	// Blank says that the page shows nothing at all.
	Blank bool
}

// Exception is an uncaught one, with the address of its page.
type Exception struct {
	drivers.PageError
	Page string
}

// news holds the unreported news, and remembers what was reported.
type news struct {
	exceptions  []Exception
	failedLoads []*request
	messages    []inpage.Message
	// reported has the exceptions and failed requests of this document. backgroundErrors has the exceptions that no action caused.
	reported, backgroundErrors map[string]bool
	// loadMessages has the messages that pages have loaded with.
	loadMessages  map[string]bool
	blankReported bool
	documents     int
}

func newNews() news {
	return news{reported: map[string]bool{}, backgroundErrors: map[string]bool{}, loadMessages: map[string]bool{}}
}

func (n *news) leaveDocument() {
	clear(n.reported)
	clear(n.backgroundErrors)
	n.blankReported = false
	n.documents++
}

// addIfNew adds a text to a set, and reports whether it was new. It returns false once the set is full.
func addIfNew(set map[string]bool, text string) bool {
	if set[text] || len(set) >= maxRequests {
		return false
	}
	set[text] = true
	return true
}

func (t *Tracker) noteException(thrown drivers.PageError, page string) {
	thrown.Text = logs.Clip(thrown.Text)
	headline, _, _ := strings.Cut(thrown.Text, "\n")
	isOwn := t.isFollowing(time.Now()) && !t.backgroundErrors[headline]
	if !isOwn {
		addIfNew(t.backgroundErrors, headline)
	} else if !t.action.thrown {
		// Report an action's exception even if an earlier action caused the same one.
		t.action.thrown, t.reported[headline] = true, false
	}
	if addIfNew(t.reported, headline) && len(t.exceptions) < maxNews {
		t.exceptions = append(t.exceptions, Exception{thrown, page})
	}
}

// noteOutcome keeps a failed request for the news, and drops it again if a retry succeeds.
func (t *Tracker) noteOutcome(r *request) {
	// Gated requests, actions' writes and documents have their own reports. The browser requests the favicon by itself.
	isReportedElsewhere := r.gated || r.by != nil && r.writes() || r.kind == document
	if !r.own || isReportedElsewhere || strings.HasSuffix(withoutQuery(r.url), "/favicon.ico") {
		return
	}
	if r.hasSucceeded() {
		t.failedLoads = slices.DeleteFunc(t.failedLoads, func(failed *request) bool { return failed.url == r.url && failed.method == r.method })
	} else if r.hasFailed() && len(t.failedLoads) < maxNews && addIfNew(t.reported, r.asWrite().String()) {
		t.failedLoads = append(t.failedLoads, r)
	}
}

// noteMessages keeps those of the page's messages that are new.
func (t *Tracker) noteMessages() {
	for _, message := range t.seen.Messages {
		if t.shouldReport(message) && len(t.messages) < maxNews {
			t.messages = append(t.messages, message)
		}
	}
}

func (t *Tracker) shouldReport(m inpage.Message) bool {
	a := t.action
	switch {
	case a == nil || a.IsScript || a.followsLink && a.leftDocument && !a.wrote:
		// On a page that was only opened, all text is new, so report just its errors and alerts.
		isNotable := m.Tone == inpage.Error || m.Tone == inpage.Alert || m.Tone == inpage.Good && a != nil
		wasThereBefore := a != nil && a.priorMessages[m.Text]
		return m.IsBox && isNotable && !wasThereBefore && addIfNew(t.loadMessages, m.Text)
	case m.Tone == inpage.Red || m.Tone == inpage.Invalid:
		return false
	case a.priorMessages[m.Text]:
		if confirmsAnotherWrite := m.Anew && a.wrote && m.Tone != inpage.Error; !confirmsAnotherWrite {
			return false
		}
	}
	// A progress message that has gone again is not worth reporting.
	isProgress := m.Tone == "" && (strings.HasSuffix(m.Text, "…") || strings.HasSuffix(m.Text, "..."))
	return (m.Showing || !isProgress) && addIfNew(a.reportedMessages, m.Text)
}

// takeNews returns the news, once. A blank page is no news while it may yet be drawn, unless final.
func (t *Tracker) takeNews(final bool) (n News) {
	n.Exceptions = t.exceptions
	for _, r := range t.failedLoads {
		n.FailedLoads = append(n.FailedLoads, r.asWrite())
	}
	rank := func(m inpage.Message) int { return map[inpage.Tone]int{inpage.Error: -2, inpage.Alert: -1}[m.Tone] }
	slices.SortStableFunc(t.messages, func(a, b inpage.Message) int { return cmp.Compare(rank(a), rank(b)) })
	for _, message := range t.messages {
		n.Messages = append(n.Messages, message.Text)
	}
	n.Blank = t.seen.Blank && !t.blankReported && (final || len(n.Exceptions)+len(n.FailedLoads) > 0)
	t.exceptions, t.failedLoads, t.messages, t.blankReported = nil, nil, nil, t.seen.Blank && (t.blankReported || n.Blank)
	return n
}

// SeemsBlank reports whether the page showed nothing when it was last queried, and that is still unreported.
func (t *Tracker) SeemsBlank() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.seen.Blank && !t.blankReported
}
