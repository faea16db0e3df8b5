package cdp

import (
	"context"
	"errors"

	json "github.com/go-json-experiment/json/v1"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// frame's fields are guarded by its page's mutex.
type frame struct {
	page      *Page
	parent    *frame
	id        string
	script    handle
	injecting chan struct{}
}

func newFrame(page *Page, parent *frame, id string) *frame {
	return &frame{page: page, parent: parent, id: id, injecting: make(chan struct{}, 1)}
}

// handle is the page script's object in one document's isolated world.
type handle struct {
	session, object string
	world           int
	// unexplained counts the shadow elements that the last search for closed roots did not account for.
	unexplained int
	// sentListeners is what the script has already been told about click listeners.
	sentListeners *listenerState
}

// locate returns the frame's ID and the session that holds its document now.
func (f *frame) locate() (id, session string) {
	p := f.page
	p.mu.Lock()
	defer p.mu.Unlock()
	for at := f; at != nil && at != p.main; at = at.parent {
		for _, target := range p.targets {
			if target.frameID == at.id {
				return f.id, target.session
			}
		}
	}
	return f.id, p.session
}

// inject returns the script's handle, running the script if this document has not had it yet.
func (f *frame) inject(ctx context.Context) (handle, error) {
	p := f.page
	if err := p.Ready(ctx); err != nil {
		return handle{}, err
	}
	// Two calls at once must not each make a world.
	select {
	case f.injecting <- struct{}{}:
		defer func() { <-f.injecting }()
	case <-ctx.Done():
		return handle{}, context.Cause(ctx)
	}
	id, session := f.locate()
	p.mu.Lock()
	script := f.script
	p.mu.Unlock()
	if script.session == session {
		return script, nil
	}

	var created struct{ ExecutionContextID int }
	err := p.conn.Call(ctx, session, "Page.createIsolatedWorld", Params{"frameId": id, "worldName": "agent-browser"}, &created)
	if err != nil {
		return handle{}, err
	}
	value, err := p.evaluate(ctx, session, "Runtime.evaluate",
		Params{"expression": p.group.options.Script, "contextId": created.ExecutionContextID})
	if err != nil {
		return handle{}, err
	}
	script = handle{session: session, object: value.ObjectID, world: created.ExecutionContextID, sentListeners: &listenerState{}}
	p.mu.Lock()
	f.script = script
	p.mu.Unlock()
	return script, nil
}

// withScript repeats use once if the handle proves to be that of an earlier document.
func (f *frame) withScript(ctx context.Context, use func(handle) error) (err error) {
	for range 2 {
		var script handle
		if script, err = f.inject(ctx); err == nil {
			err = use(script)
		}
		if !errors.Is(err, wire.ErrStaleHandle) {
			break
		}
		f.page.mu.Lock()
		if f.script.object == script.object {
			f.script = handle{}
		}
		f.page.mu.Unlock()
	}
	return err
}

const invokeMethod = "function (method, ...args) { return this[method](...args) }"

// invoke calls a method of the script; arguments are CDP call arguments.
func (p *Page) invoke(ctx context.Context, script handle, method string, arguments ...Params) (remoteObject, error) {
	return p.evaluate(ctx, script.session, "Runtime.callFunctionOn", Params{
		"objectId": script.object, "functionDeclaration": invokeMethod, "awaitPromise": true,
		"arguments": append([]Params{{"value": method}}, arguments...),
	})
}

// Call implements drivers.Frame. JSON text crosses the protocol several times faster than objects do.
func (f *frame) Call(ctx context.Context, name string, argument, result any) error {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	return f.withScript(ctx, func(script handle) error {
		value, err := f.page.invoke(ctx, script, "call", Params{"value": name}, Params{"value": string(encoded)})
		if err != nil || result == nil {
			return err
		}
		text, _ := value.Value.(string)
		return wire.Unmarshal([]byte(text), result)
	})
}

// Child implements drivers.Frame.
func (f *frame) Child(ctx context.Context, key int) (drivers.Frame, error) {
	p := f.page
	var described struct{ Node struct{ FrameID string } }
	err := f.withScript(ctx, func(script handle) error {
		element, err := p.invoke(ctx, script, "element", Params{"value": key})
		if err != nil || element.ObjectID == "" {
			return err
		}
		defer p.conn.Send(script.session, "Runtime.releaseObject", Params{"objectId": element.ObjectID})
		return p.conn.Call(ctx, script.session, "DOM.describeNode", Params{"objectId": element.ObjectID}, &described)
	})
	if err != nil {
		return nil, err
	}
	if described.Node.FrameID == "" {
		return nil, wire.DocumentGone()
	}
	return p.frame(described.Node.FrameID, f), nil
}

func (p *Page) frame(id string, parent *frame) *frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	if id == p.main.id {
		return p.main
	}
	if p.frames[id] == nil {
		p.frames[id] = newFrame(p, parent, id)
	}
	return p.frames[id]
}

// frameOf returns a frame that is known by an event of the given session.
func (p *Page) frameOf(id, session string) *frame {
	p.mu.Lock()
	var rootID string
	if target := p.targets[session]; target != nil {
		rootID = target.frameID
	}
	p.mu.Unlock()
	if rootID == "" || rootID == id {
		return p.frame(id, p.main)
	}
	return p.frame(id, p.frame(rootID, p.main))
}

// Evaluate implements drivers.Frame. REPL mode allows top-level await, and declaring a name again.
func (f *frame) Evaluate(ctx context.Context, source string) (drivers.Value, error) {
	p := f.page
	if err := p.Ready(ctx); err != nil {
		return drivers.Value{}, err
	}
	id, session := f.locate()
	params := Params{"expression": source, "replMode": true, "awaitPromise": true, "userGesture": true}
	if f != p.main {
		p.mu.Lock()
		world, known := p.mainWorlds[id]
		p.mu.Unlock()
		if !known {
			return drivers.Value{}, wire.DocumentGone()
		}
		session, params["contextId"] = world.session, world.id
	}
	value, err := p.evaluate(ctx, session, "Runtime.evaluate", params)
	if err == nil && value.Subtype == "promise" {
		defer p.conn.Send(session, "Runtime.releaseObject", Params{"objectId": value.ObjectID})
		value, err = p.evaluate(ctx, session, "Runtime.awaitPromise", Params{"promiseObjectId": value.ObjectID})
	}
	if err != nil {
		return drivers.Value{}, err
	}
	return p.export(ctx, session, value)
}
