// Package logs keeps what a session's pages have said and requested, within bounds.
package logs

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/feed"
)

const (
	// maxText bounds each string in a log, and maxFrames the messages of one WebSocket.
	maxText   = 16 << 10
	maxFrames = 200
)

// Book is one session's logs. It is safe for concurrent use, and its zero value is ready.
type Book struct {
	// Finished has each request as it ends.
	Finished feed.Feed[Exchange]

	mu        sync.Mutex
	console   Ring[drivers.ConsoleMessage]
	errors    Ring[drivers.PageError]
	exchanges Ring[*Exchange]
	hookCalls Ring[string]
	// problems are the console's errors and uncaught exceptions together.
	problems Ring[string]
	troubles []Trouble
	// earlyHeaders came before the request that they belong to.
	earlyHeaders drivers.RequestHeaders
}

// Exchange is a request and what has come of it.
type Exchange struct {
	drivers.Request
	Response              drivers.Response
	Done                  *drivers.RequestDone
	Frames                []drivers.SocketFrame
	Began, Replied, Ended time.Time
	// Page stands for the tab, whose refs and last snapshot must not live as long as the log.
	Page drivers.Page
}

// Header returns the value of a header whose name may be in any case.
func Header(headers map[string]string, name string) string {
	for key, value := range headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Clip cuts a page's text to the length that is kept.
func Clip(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}

// IsLocal is true of an address that no server answers.
func IsLocal(url string) bool {
	return strings.HasPrefix(url, "data:") || strings.HasPrefix(url, "blob:")
}

// Note takes any event, and keeps those that belong in a log.
func (b *Book) Note(event drivers.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch detail := event.Detail.(type) {
	case drivers.ConsoleMessage:
		if call, isHook := strings.CutPrefix(detail.Text, HookMark); isHook {
			b.hookCalls.Add(Clip(call))
			return
		}
		if len(detail.Text) > maxText {
			detail.Text, detail.Args = Clip(detail.Text), []map[string]any{}
		}
		if b.console.Add(detail); detail.Type == "error" {
			b.problems.Add(detail.Text)
			b.addTrouble(Trouble{Text: detail.Text})
		}
	case drivers.PageError:
		detail.Text = Clip(detail.Text)
		b.errors.Add(detail)
		b.problems.Add(detail.Text)
		b.addTrouble(Trouble{Text: detail.Text})
	case drivers.Request:
		b.begin(event.Page, detail)
	case drivers.RequestHeaders:
		if exchange := b.exchange(detail.ID); exchange != nil && exchange.Response.Status/100 != 3 {
			exchange.Headers = detail.Headers
		} else {
			b.earlyHeaders = detail
		}
	case drivers.Response:
		if exchange := b.exchange(detail.ID); exchange != nil {
			exchange.Response, exchange.Replied = detail, time.Now()
		}
	case drivers.SocketFrame:
		if exchange := b.exchange(detail.ID); exchange != nil {
			detail.Data = Clip(detail.Data)
			exchange.Frames = append(exchange.Frames[max(0, len(exchange.Frames)-maxFrames+1):], detail)
		}
	case drivers.RequestDone:
		b.finish(detail)
	}
}

func (b *Book) begin(page drivers.Page, request drivers.Request) {
	if IsLocal(request.URL) {
		return
	}
	b.finish(drivers.RequestDone{ID: request.ID}) // the hop before a redirect
	if b.earlyHeaders.ID == request.ID {
		request.Headers, b.earlyHeaders = b.earlyHeaders.Headers, drivers.RequestHeaders{}
	}
	request.URL = Clip(request.URL)
	b.exchanges.Add(&Exchange{Request: request, Began: time.Now(), Page: page})
}

func (b *Book) finish(done drivers.RequestDone) {
	if exchange := b.exchange(done.ID); exchange != nil && exchange.Done == nil {
		exchange.Done, exchange.Ended = &done, time.Now()
		b.Finished.Publish(*exchange)
		b.noteIfFailed(exchange)
	}
}

func (b *Book) exchange(id string) *Exchange {
	return b.newest(func(exchange *Exchange) bool { return exchange.ID == id })
}

func (b *Book) newest(matches func(*Exchange) bool) *Exchange {
	for _, exchange := range slices.Backward(b.exchanges.entries) {
		if matches(exchange) {
			return exchange
		}
	}
	return nil
}

// Document returns the request by which a page got the document at an address, as it stands now.
func (b *Book) Document(page drivers.Page, url string) Exchange {
	url, _, _ = strings.Cut(url, "#")
	b.mu.Lock()
	defer b.mu.Unlock()
	found := b.newest(func(e *Exchange) bool { return e.Page == page && e.ResourceType == "Document" && e.URL == url })
	return *cmp.Or(found, &Exchange{})
}

func read[T any](b *Book, log *Ring[T], clear bool) []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return log.take(clear)
}

// Console returns the console's messages, and forgets them if asked.
func (b *Book) Console(clear bool) []drivers.ConsoleMessage { return read(b, &b.console, clear) }

// Errors returns the uncaught exceptions, and forgets them if asked.
func (b *Book) Errors(clear bool) []drivers.PageError { return read(b, &b.errors, clear) }

// HookMark begins the console messages by which a hook reports a call.
const HookMark = "agent-browser-hook:"

// HookCalls returns what hooks have reported, and how many earlier reports were dropped. It forgets both if asked.
func (b *Book) HookCalls(clear bool) (calls []string, dropped int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	dropped = b.hookCalls.Total() - len(b.hookCalls.entries)
	if calls = b.hookCalls.take(false); clear {
		b.hookCalls = Ring[string]{}
	}
	return calls, dropped
}

// TakeProblems returns the console errors and exceptions since it was last called.
func (b *Book) TakeProblems() []string { return read(b, &b.problems, true) }

// Exchanges returns the requests, and forgets them if asked.
func (b *Book) Exchanges(clear bool) (exchanges []Exchange) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, exchange := range b.exchanges.take(clear) {
		exchanges = append(exchanges, *exchange)
	}
	return exchanges
}
