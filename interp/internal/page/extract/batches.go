package extract

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// batch is a script's request, which may be for rows.
type batch struct {
	logs.Exchange
	// kind is the same for every batch of one list, and exact only for a retry of the same batch.
	kind, exact string
	crossSite   bool
	// adopted says that its failure counts, although it began before the first scroll.
	adopted bool
	// hiddenFailure is a failure that the response reports under status 200. It is set once the body has been examined.
	hiddenFailure string
	examined      bool
}

var timestamp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{10,}`) })

func newBatch(exchange logs.Exchange, page string) *batch {
	path, query, _ := strings.Cut(exchange.URL, "?")
	values, _ := url.ParseQuery(query)
	return &batch{
		kind:      shapeOf(fmt.Sprintln(exchange.Method, path, slices.Sorted(maps.Keys(values)), exchange.Body)),
		exact:     timestamp().ReplaceAllString(fmt.Sprintln(exchange.Method, exchange.URL, exchange.Body), ""),
		crossSite: settle.SiteOf(exchange.URL) != settle.SiteOf(page),
	}
}

func (b *batch) isOpen() bool { return b.Done == nil && b.Response.Status == 0 }

// isAborted is true of a request that the page cancelled, unless it had an error status.
func (b *batch) isAborted() bool {
	return b.Done != nil && strings.Contains(b.Done.Failure, "ABORT") && b.Response.Status < http.StatusBadRequest
}

func (b *batch) succeeded() bool { return !b.isOpen() && b.problem() == "" }

func (b *batch) problem() string {
	switch {
	case b.Response.Status >= http.StatusBadRequest:
		return fmt.Sprint("HTTP ", b.Response.Status)
	case b.hiddenFailure != "":
		return b.hiddenFailure
	case b.Done == nil || (b.Response.Status > 0 && b.isAborted()):
		return ""
	}
	return b.Done.Failure
}

// String leaves out the query, which may hold a token.
func (b *batch) String() string {
	path, _, _ := strings.Cut(b.URL, "?")
	return fmt.Sprintf("%s %s: %s", b.Method, shorten.To(path, 200), cmp.Or(b.problem(), "no answer yet"))
}

// batches tells the requests that may bring rows from polls and trackers.
type batches struct {
	all []*batch
	// since is when the first scroll or the last click was; earlier requests were not asked for by it.
	since time.Time
	// loaded is when the tab last requested a document.
	loaded time.Time
	// The list last got longer between these two readings.
	grewAfter, grewBefore time.Time
	// polls are the kinds that the page requests by itself, and unneeded those that rows have come without.
	polls, unneeded map[string]bool
}

func newBatches() batches { return batches{polls: map[string]bool{}, unneeded: map[string]bool{}} }

// update takes in the session's log, which is too short to hold all of a long list's requests.
func (b *batches) update(log []logs.Exchange, tab drivers.Page, page string) {
	type key struct {
		id    string
		began time.Time
	}
	unlisted := map[key]*batch{}
	for _, known := range b.all {
		unlisted[key{known.ID, known.Began}] = known
	}
	for _, exchange := range log {
		if exchange.Page == tab && exchange.ResourceType == "Document" {
			b.loaded = exchange.Began
		}
		isFromScript := exchange.ResourceType == "Fetch" || exchange.ResourceType == "XHR"
		if exchange.Page != tab || !isFromScript {
			continue
		}
		known := unlisted[key{exchange.ID, exchange.Began}]
		if known == nil {
			known = newBatch(exchange, page)
			b.all = append(b.all, known)
		}
		known.Exchange = exchange
		delete(unlisted, key{exchange.ID, exchange.Began})
	}
	b.all = slices.DeleteFunc(b.all, func(known *batch) bool {
		// The page cannot read another site's answer to a no-cors request.
		isBeacon := known.crossSite && logs.Header(known.Headers, "Sec-Fetch-Mode") == "no-cors"
		droppedFromLog := known.isOpen() && unlisted[key{known.ID, known.Began}] != nil
		return isBeacon || droppedFromLog
	})
	b.reclassifyLongPolls()
}

// examine reads the answers that may be refusals under status 200.
func (b *batches) examine(ctx context.Context, tab drivers.Page) {
	redirected := map[string]bool{}
	for _, request := range b.all {
		if request.Done != nil && !request.examined && request.Response.Status == http.StatusOK {
			request.examined = true
			request.hiddenFailure = settle.HiddenRefusal(request.Request, redirected[request.ID], func() []byte {
				body, _ := tab.ResponseBody(ctx, request.ID)
				return body
			})
		}
		redirected[request.ID] = request.Response.Status/100 == 3
	}
}

// begin starts to count requests. Those that began after the rows last changed, or are still open, are polls.
func (b *batches) begin(lastChange time.Time) {
	for _, request := range b.all {
		if request.isOpen() || request.Began.After(lastChange) {
			b.polls[request.kind] = true
		}
	}
	b.since = time.Now()
}

// adoptLatest counts the failure of the document's last request to its own site, though no scroll of ours asked for it.
func (b *batches) adoptLatest() {
	for _, request := range slices.Backward(b.all) {
		if request.Began.After(b.loaded) && !request.crossSite {
			b.adopt(request)
			return
		}
	}
}

// adopt makes an earlier request count if it has failed or is still open, as the page may not request those rows again.
func (b *batches) adopt(request *batch) {
	if request.adopted = !request.succeeded() && !request.isAborted(); request.adopted && !request.isOpen() {
		delete(b.polls, request.kind)
	}
}

// adoptSeries counts the failure of an earlier request that ended a series, such as ?page=1 and ?page=2.
func (b *batches) adoptSeries() {
	served, latest := map[string]*batch{}, map[string]*batch{}
	for _, request := range b.all {
		if request.Began.After(b.loaded) {
			if latest[request.kind] = request; request.succeeded() {
				served[request.kind] = request
			}
		}
	}
	for kind, request := range latest {
		if before := served[kind]; before != nil && before.exact != request.exact && !request.isOpen() {
			b.adopt(request)
		}
	}
}

// reclassifyLongPolls counts a request that looked like a long poll as a batch, if the list grew when it was answered.
func (b *batches) reclassifyLongPolls() {
	for _, request := range b.all {
		// A reading may come late, as it waits for the page to be calm.
		answered := request.Replied.After(b.grewAfter.Add(-settle.Response)) && request.Replied.Before(b.grewBefore.Add(settle.Response))
		if b.spansStart(request) && request.succeeded() && answered {
			delete(b.polls, request.kind)
		}
	}
}

// spansStart is true of what the site had not answered by the first scroll: a long poll, or a batch that an earlier step asked for.
func (b *batches) spansStart(request *batch) bool {
	return !request.crossSite && request.Began.Before(b.since) && (request.isOpen() || request.Replied.After(b.since))
}

// markUnneeded notes that rows came although the requests begun between two times are open or failed, so those bring no rows.
func (b *batches) markUnneeded(from, to time.Time) {
	for _, request := range b.all {
		if request.Began.After(from) && request.Began.Before(to) && !request.succeeded() {
			b.unneeded[request.kind] = true
		}
	}
}

// batchState is what has come of the requests that count.
type batchState struct {
	// open is unanswered, and refused has failed with no successful retry.
	open, refused *batch
	// answered is when the latest response came.
	answered time.Time
	// unsure says that a recent request, which may or may not be for rows, has not ended.
	unsure bool
}

// state sums up the requests during a wait that began at waitBegan. One that may not be for rows is waited for only as long as linger.
func (b *batches) state(waitBegan time.Time, linger time.Duration) (state batchState) {
	served, gaveData, answeredInWait := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, request := range b.all {
		served[request.kind] = served[request.kind] || request.succeeded()
		gaveData[request.kind] = gaveData[request.kind] || request.succeeded() && strings.Contains(request.Response.MIMEType, "json")
	}
	var refused []*batch
	for _, request := range b.all {
		// A failure is made good by a successful retry or, if the page cancelled the request, by any success of the same kind.
		refused = slices.DeleteFunc(refused, func(old *batch) bool {
			isRetry := old.exact == request.exact || (old.isAborted() && old.kind == request.kind)
			return request.succeeded() && isRetry
		})
		isRecentAndOpen := request.isOpen() && time.Since(request.Began) < 2*linger
		justAnswered := time.Since(request.Replied) < settle.Response
		if b.spansStart(request) && (isRecentAndOpen || justAnswered) {
			state.unsure = true
		}
		adopted := request.adopted && !request.isOpen()
		isPoll := b.polls[request.kind] && !adopted
		isUnneeded := b.unneeded[request.kind] && !served[request.kind]
		if isPoll || isUnneeded {
			continue
		}
		if request.Done == nil && request.problem() == "" && time.Since(cmp.Or(request.Replied, request.Began)) < linger {
			state.unsure = true
		}
		asked := adopted || (!b.since.IsZero() && request.Began.After(b.since))
		// Another site is taken for a tracker unless it has given data or gets a token.
		isTracker := request.crossSite && !gaveData[request.kind] && !settle.HasToken(request.Headers)
		// A kind that was answered during this wait and brought no rows is a poll.
		if !asked || isTracker || answeredInWait[request.kind] {
			continue
		}
		switch {
		case request.isOpen():
			state.open = request
		case request.succeeded():
			answeredInWait[request.kind] = request.Began.After(waitBegan)
		default:
			refused = append(refused, request)
		}
		if answered := cmp.Or(request.Ended, request.Replied); answered.After(state.answered) {
			state.answered = answered
		}
	}
	if len(refused) > 0 {
		state.refused = refused[0]
	}
	return state
}

// refusal is the error for a request that has failed and has not been made good, if there is one.
func (b *batches) refusal() error {
	refused := b.state(time.Now(), 0).refused
	if refused == nil {
		return nil
	}
	return drivers.Errorf(codes.RequestFailed, "a request failed while more rows were awaited, so some may be missing").
		Quoting(refused.String()).Try("snapshot to see what the page says; reload before you extract again")
}
