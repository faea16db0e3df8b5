// Package wire carries DevTools Protocol calls and events for many sessions over one transport.
package wire

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	jsonv2 "github.com/go-json-experiment/json"
	json "github.com/go-json-experiment/json/v1"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Params are the parameters of a call.
type Params = map[string]any

// Handler receives a session's events on the connection's reader, so it must not wait for a reply.
type Handler func(method string, params []byte)

// Classifier recognizes the error replies that are a transport's own, and returns nil for the rest.
type Classifier func(code int64, message string) error

// Conn multiplexes flat sessions on one transport. Sending never blocks, so calls can be pipelined.
type Conn struct {
	transport chromedp.Transport
	wake      chan struct{}
	done      chan struct{}

	classifiers []Classifier
	received    atomic.Int64

	mu       sync.Mutex
	lastID   int64
	outbox   []*cdproto.Message
	pending  map[int64]*Reply
	handlers map[string]Handler
	err      error
}

// Reply is the future answer to a call.
type Reply struct {
	conn    *Conn
	id      int64
	session string
	done    chan struct{}
	then    func(result []byte, err error)
	result  []byte
	err     error
	kept    bool
}

// Keep leaves the call pending when a waiter gives up, so that a later Wait can still get the answer.
func (r *Reply) Keep() *Reply {
	r.conn.mu.Lock()
	defer r.conn.mu.Unlock()
	r.kept = true
	return r
}

// Done is closed once the call has been answered or has failed.
func (r *Reply) Done() <-chan struct{} { return r.done }

// NewConn starts serving the transport, which it then owns.
func NewConn(transport chromedp.Transport, classifiers ...Classifier) *Conn {
	c := &Conn{
		transport:   transport,
		classifiers: classifiers,
		wake:        make(chan struct{}, 1),
		done:        make(chan struct{}),
		pending:     map[int64]*Reply{},
		handlers:    map[string]Handler{},
	}
	go c.read()
	go c.write()
	return c
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err says why the connection ended.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Close ends the connection.
func (c *Conn) Close() {
	c.Abort(lost("the browser exited or the connection to it was lost"))
}

// Abort ends the connection, and fails every call with err.
func (c *Conn) Abort(err error) {
	c.mu.Lock()
	if c.err != nil {
		c.mu.Unlock()
		return
	}
	c.err = err
	for _, reply := range c.pending {
		c.settle(reply, nil, err)
	}
	close(c.done)
	c.mu.Unlock()
	_ = c.transport.Close()
}

// Ping makes a trivial call, and aborts the connection if it times out. A browser that sent anything meanwhile is busy, not frozen,
// and is kept.
func (c *Conn) Ping(ctx context.Context, method string) error {
	before := c.progress()
	err := c.Call(ctx, "", method, nil, nil)
	if err != nil && ctx.Err() == context.DeadlineExceeded && c.progress() == before {
		c.Abort(lost("the browser froze, so its pages are lost"))
	}
	return c.Err()
}

func (c *Conn) progress() int64 {
	if stream, ok := c.transport.(StreamTransport); ok {
		return c.received.Load() + stream.progress()
	}
	return c.received.Load()
}

func lost(message string) error {
	return drivers.Errorf(codes.BrowserLost, "%s", message).Try("open URL to start again")
}

// Handle routes a session's events; "" is the browser's own session.
func (c *Conn) Handle(session string, handler Handler) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handlers[session] = handler
}

// Forget drops a session, and fails its unanswered calls with err.
func (c *Conn) Forget(session string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.handlers, session)
	for _, reply := range c.pending {
		if reply.session == session {
			c.settle(reply, nil, err)
		}
	}
}

// Send queues a call. Calls go out in the order in which they were sent.
func (c *Conn) Send(session, method string, params any) *Reply {
	return c.SendThen(session, method, params, nil)
}

// SendThen also passes the answer to then, in order with events. then must not use the connection.
func (c *Conn) SendThen(session, method string, params any, then func(result []byte, err error)) *Reply {
	reply := &Reply{conn: c, session: session, then: then, done: make(chan struct{})}
	if params == nil {
		params = struct{}{}
	}
	encoded, err := json.Marshal(params)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		err = c.err
	}
	if err != nil {
		c.settle(reply, nil, err)
		return reply
	}
	c.lastID++
	reply.id = c.lastID
	c.pending[reply.id] = reply
	c.outbox = append(c.outbox, &cdproto.Message{
		ID: reply.id, SessionID: target.SessionID(session), Method: cdproto.MethodType(method), Params: encoded,
	})
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return reply
}

// Call sends a call and waits for it.
func (c *Conn) Call(ctx context.Context, session, method string, params, result any) error {
	return c.Send(session, method, params).Wait(ctx, result)
}

// Wait decodes the answer into result, which may be nil.
func (r *Reply) Wait(ctx context.Context, result any) error {
	select {
	case <-r.done:
	case <-ctx.Done():
		r.conn.mu.Lock()
		if !r.kept {
			delete(r.conn.pending, r.id)
		}
		r.conn.mu.Unlock()
		return context.Cause(ctx)
	}
	if r.err != nil || result == nil || len(r.result) == 0 {
		return r.err
	}
	return Unmarshal(r.result, result)
}

// Unmarshal is json.Unmarshal without its pass over the whole text beforehand.
func Unmarshal(data []byte, into any) error {
	return jsonv2.Unmarshal(data, into, json.DefaultOptionsV1(), json.ReportErrorsWithLegacySemantics(false))
}

// WaitAll waits for pipelined calls and returns the first failure.
func WaitAll(ctx context.Context, replies ...*Reply) (first error) {
	for _, reply := range replies {
		if err := reply.Wait(ctx, nil); first == nil {
			first = err
		}
	}
	return first
}

func (c *Conn) settle(reply *Reply, result []byte, err error) {
	delete(c.pending, reply.id)
	reply.result, reply.err = result, err
	close(reply.done)
	if reply.then != nil {
		reply.then(result, err)
	}
}

func (c *Conn) write() {
	for {
		select {
		case <-c.done:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, message := range batch {
			if c.transport.Write(context.Background(), message) != nil {
				c.Close()
				return
			}
		}
	}
}

func (c *Conn) read() {
	defer c.Close()
	for {
		var message cdproto.Message
		if c.transport.Read(context.Background(), &message) != nil {
			return
		}
		c.received.Add(1)
		c.mu.Lock()
		handler := c.handlers[string(message.SessionID)]
		if reply := c.pending[message.ID]; reply != nil {
			c.settle(reply, message.Result, c.classify(message.Error))
		}
		c.mu.Unlock()
		if message.Method != "" && handler != nil {
			handler(string(message.Method), message.Params)
		}
	}
}

// ErrStaleHandle means that a call named a context or object that no longer exists, so it did not run.
var ErrStaleHandle = DocumentGone()

// DocumentGone is the error for a call into a page that has navigated.
func DocumentGone() *drivers.Error {
	return drivers.Errorf(codes.DocumentGone, "the page navigated away meanwhile").Try("snapshot -i to see the new page")
}

// classify reads Chrome's wording because nearly all of its errors share one code.
func (c *Conn) classify(failure *cdproto.Error) error {
	if failure == nil {
		return nil
	}
	for _, classify := range c.classifiers {
		if err := classify(failure.Code, failure.Message); err != nil {
			return err
		}
	}
	says := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.Contains(failure.Message, phrase) {
				return true
			}
		}
		return false
	}
	switch {
	case says("Cannot find context", "Could not find object", "same JavaScript world", "uniqueContextId not found"):
		return ErrStaleHandle
	case says("context was destroyed", "target navigated or closed", "No frame for given id", "Promise was collected",
		"Session with given id not found", "Not attached to an active page", "Cannot find default execution context"):
		return DocumentGone()
	case says("Target crashed"):
		return Crashed()
	}
	return drivers.Errorf(codes.BrowserRefused, "the browser refused").Quoting(failure.Message).Try("check the arguments, or reload")
}

// Crashed is the error for a call into a tab whose process has died.
func Crashed() error {
	return drivers.Errorf(codes.TabCrashed, "the tab crashed and its page is lost").Try("open URL to load it again")
}

// Decode reads an event's parameters. Fields that do not fit are left empty, as a newer browser may change them.
func Decode[T any](params []byte) (event T) {
	_ = json.Unmarshal(params, &event)
	return event
}
