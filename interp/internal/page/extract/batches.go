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
	// kind is the same for every batch of one list, and exact only for a repeat of one.
	kind, exact string
	crossSite   bool
	// adopted says that its failure counts, although it began before the first scroll.
	adopted bool
	// hidden is a refusal that its status does not tell of, once it has been examined.
	hidden   string
	examined bool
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

// isAborted is true of a request that the page gave up, and not for its status.
func (b *batch) isAborted() bool {
	return b.Done != nil && strings.Contains(b.Done.Failure, "ABORT") && b.Response.Status < http.StatusBadRequest
}

func (b *batch) succeeded() bool { return !b.isOpen() && b.problem() == "" }

func (b *batch) problem() string {
	switch {
	case b.Response.Status >= http.StatusBadRequest:
		return fmt.Sprint("HTTP ", b.Response.Status)
	case b.hidden != "":
		return b.hidden
	case b.Done == nil || b.Response.Status > 0 && b.isAborted():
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
	// polls are the kinds that the page requests by itself, and needless those that rows have come without.
	polls, needless map[string]bool
}

func newBatches() batches { return batches{polls: map[string]bool{}, needless: map[string]bool{}} }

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
		if exchange.Page != tab || exchange.ResourceType != "Fetch" && exchange.ResourceType != "XHR" {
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
		reports := known.crossSite && logs.Header(known.Headers, "Sec-Fetch-Mode") == "no-cors"
		return reports || known.isOpen() && unlisted[key{known.ID, known.Began}] != nil
	})
	b.credit()
}

// examine reads the answers that may be refusals under status 200.
func (b *batches) examine(ctx context.Context, tab drivers.Page) {
	redirected := map[string]bool{}
	for _, request := range b.all {
		if request.Done != nil && !request.examined && request.Response.Status == http.StatusOK {
			request.examined = true
			request.hidden = settle.HiddenRefusal(request.Request, redirected[request.ID], func() []byte {
				body, _ := tab.ResponseBody(ctx, request.ID)
				return body
			})
		}
		redirected[request.ID] = request.Response.Status/100 == 3
	}
}

// begin starts to count requests. Those that began after the rows last changed, or are still open, are polls.
func (b *batches) begin(lastNews time.Time) {
	for _, request := range b.all {
		if request.isOpen() || request.Began.After(lastNews) {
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

// adopt counts a request if it has failed or goes on to: the page may not ask again.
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

// credit takes a request that seemed a long poll for a batch, if the list grew as it was answered.
func (b *batches) credit() {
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

// excuse notes that rows have come without the requests, begun between two times, that are open or refused.
func (b *batches) excuse(from, to time.Time) {
	for _, request := range b.all {
		if request.Began.After(from) && request.Began.Before(to) && !request.succeeded() {
			b.needless[request.kind] = true
		}
	}
}

// batchState is what has come of the requests that count.
type batchState struct {
	// open is unanswered, and refused has failed without being made good.
	open, refused *batch
	// answered is when one last was.
	answered time.Time
	// unsure says that a recent request, which may or may not be for rows, has not ended.
	unsure bool
}

// state judges the requests during a wait that began at a time. One that may not be for rows is recent for linger.
func (b *batches) state(waitBegan time.Time, linger time.Duration) (state batchState) {
	served, gaveData, spent := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, request := range b.all {
		served[request.kind] = served[request.kind] || request.succeeded()
		gaveData[request.kind] = gaveData[request.kind] || request.succeeded() && strings.Contains(request.Response.MIMEType, "json")
	}
	var refused []*batch
	for _, request := range b.all {
		// A page that gives up a request makes up for it by any other of the kind.
		refused = slices.DeleteFunc(refused, func(old *batch) bool {
			return request.succeeded() && (old.exact == request.exact || old.isAborted() && old.kind == request.kind)
		})
		if b.spansStart(request) && (request.isOpen() && time.Since(request.Began) < 2*linger || time.Since(request.Replied) < settle.Response) {
			state.unsure = true
		}
		adopted := request.adopted && !request.isOpen()
		if b.polls[request.kind] && !adopted || b.needless[request.kind] && !served[request.kind] {
			continue
		}
		if request.Done == nil && request.problem() == "" && time.Since(cmp.Or(request.Replied, request.Began)) < linger {
			state.unsure = true
		}
		// Another site is taken for a tracker unless it has given data or gets a token. A kind that was just answered with no rows is a poll.
		asked := adopted || !b.since.IsZero() && request.Began.After(b.since)
		if !asked || request.crossSite && !gaveData[request.kind] && !settle.HasToken(request.Headers) || spent[request.kind] {
			continue
		}
		switch {
		case request.isOpen():
			state.open = request
		case request.succeeded():
			spent[request.kind] = request.Began.After(waitBegan)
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
