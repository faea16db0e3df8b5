package settle

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
)

// kind is what a request is for.
type kind int

const (
	asset kind = iota
	script
	data // fetch and XHR
	document
	beacon
)

// request is what waiting and judging need to know of one request, with all of its redirects.
type request struct {
	id, frame, method, url string
	kind                   kind
	byWorker               bool
	// by is the action that began it, if one did. direct says that it began while that sent its input.
	by     *action
	direct bool
	// loadsSince is the start of the page load that the request is part of, or zero if it is part of none.
	loadsSince time.Time
	poll       *poll
	// likePoll says that it counts as an action's although the page also sends it by itself.
	likePoll bool
	payload  payload

	// These decide concernsSite. own says that it goes to the page's own site, and opaque that the page cannot read its response.
	own, hasTyped, hasToken, hasCookie, opaque bool

	began, answered, ended time.Time
	status                 int
	mimeType, failure      string
	// location is the address that the latest answer names, and redirect the page that a write has led to.
	location, redirect string
	// bodyChecked says that the response's body has been read, and rejection is the refusal that was found in it, if any.
	bodyChecked bool
	rejection   *rejection
	// overdue says that it was reported as still open, and is not waited for again.
	overdue bool
	// cutOff says that the page has dropped it unanswered, with nothing in its place.
	cutOff bool
	// gated says that the session's gate has kept it from leaving, and held that it may yet let it go.
	gated, held bool
	// isCounted says that it has been added to Tracker.sent.
	isCounted bool
}

func kindOf(sent drivers.Request) kind {
	kinds := map[string]kind{"Script": script, "Fetch": data, "XHR": data, "Document": document, "Ping": beacon, "Beacon": beacon}
	return kinds[sent.ResourceType]
}

const eventStream = "text/event-stream"

// isEndless is true of what may stay open for as long as the page does, or whose end the tab is never told of.
func isEndless(sent drivers.Request) bool {
	hasEndlessType := slices.Contains([]string{"WebSocket", "EventSource", "Media", "CSPViolationReport", "Preflight"}, sent.ResourceType)
	isWorkerAsset := sent.Worker && kindOf(sent) != data
	isEventStream := isSafe(sent.Method) && logs.Header(sent.Headers, "Accept") == eventStream
	return hasEndlessType || isWorkerAsset || isEventStream
}

func isSafe(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

// writes is true of a request that may change something.
func (r *request) writes() bool { return !isSafe(r.method) && !r.payload.onlyReads }

// affectsVerdict is true of a write whose refusal fails its action.
func (r *request) affectsVerdict() bool { return r.by != nil && r.writes() && r.concernsSite() }

// concernsSite is false of an analytics request, which may have cookies too, but does not read the response.
func (r *request) concernsSite() bool {
	hasCredentials := r.hasToken || r.hasCookie && !r.opaque
	return r.own || r.hasTyped || hasCredentials
}

var tokenHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^authorization$|api-?key|token`) })

// HasToken reports whether the headers hold an API key or a token. Analytics requests have none.
func HasToken(headers map[string]string) bool {
	for name, value := range headers {
		if value != "" && tokenHeader().MatchString(name) {
			return true
		}
	}
	return false
}

func (r *request) noteHeaders(headers map[string]string) {
	r.hasToken = r.hasToken || HasToken(headers)
	r.hasCookie = r.hasCookie || logs.Header(headers, "Cookie") != ""
	r.opaque = r.opaque || r.kind == data && logs.Header(headers, "Sec-Fetch-Mode") == "no-cors"
}

func (r *request) isUnanswered() bool { return r.answered.IsZero() && r.ended.IsZero() }

// documentUnloaded is the failure of a request whose document has gone.
const documentUnloaded = "left behind"

// wasAborted is true of a request that the page has itself dropped, so that nobody will know its outcome.
func (r *request) wasAborted() bool {
	return r.status == 0 && (r.failure == documentUnloaded || strings.Contains(r.failure, "ABORT"))
}

// problem says why a request did not succeed, and whether it is sure that the site has not acted on it.
func (r *request) problem() (why string, surelyUnsaved bool) {
	switch {
	case r.rejection != nil:
		return r.rejection.why, r.rejection.surelyUnsaved
	case r.redirect != "" && r.status != http.StatusUnauthorized:
		return "", false // what comes of the page after it says nothing about the write
	case r.status >= http.StatusBadRequest:
		return fmt.Sprint("HTTP ", r.status), r.status < http.StatusInternalServerError
	case r.status > 0 || r.isUnanswered():
		return "", false
	case !r.wasAborted():
		return r.failure, false
	case r.overdue || r.cutOff:
		return "cut off", false
	}
	return "", false
}

func (r *request) hasFailed() bool {
	why, _ := r.problem()
	return why != ""
}

func (r *request) hasSucceeded() bool { return (r.status > 0 || r.redirect != "") && !r.hasFailed() }

// Write is a request that is not known to have succeeded.
type Write struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	// Problem is why it failed, or "" while it is still open.
	Problem string `json:"problem,omitempty"`
	// Answered says that the site has itself given its outcome.
	Answered bool `json:"-"`
	// needsSignIn says that the site did not know who sent it.
	needsSignIn bool
}

func (r *request) asWrite() Write {
	why, _ := r.problem()
	return Write{Method: r.method, URL: withoutQuery(r.url), Problem: why,
		Answered: r.status > 0, needsSignIn: r.status == http.StatusUnauthorized || r.redirect != ""}
}

func (w Write) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", w.Method, shorten.To(w.URL, 200), w.Problem), ": ")
}

// withoutQuery is how an address is shown. A query may hold a token, and is seldom what tells one request from another.
func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}

// SiteOf is the registrable domain of an address, or else its host.
func SiteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname()); err == nil {
		return site
	}
	return parsed.Hostname()
}
