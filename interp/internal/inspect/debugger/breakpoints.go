package debugger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/sourcemap"
)

// Breakpoint is a reason to pause.
type Breakpoint struct {
	ID int `json:"id"`
	// Kind is line, request or exception. Where is a place, a part of a URL, or "uncaught" or "all".
	Kind      string `json:"kind"`
	Where     string `json:"where"`
	Condition string `json:"condition,omitzero"`

	// handle is the browser's name for one on a line.
	handle string
	// asked is the place for which that was set.
	asked servedPlace
}

type servedPlace struct {
	url string
	at  sourcemap.Position
}

func (b *Breakpoint) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%d (%s) %s if %s", b.ID, b.Kind, b.Where, b.Condition), " if ")
}

// Breakpoints lists the tab's.
func (d *Debugger) Breakpoints() []*Breakpoint {
	d.mu.Lock()
	defer d.mu.Unlock()
	return append([]*Breakpoint{}, d.breakpoints...)
}

// ReadMaps reads every script's source map now, as a condition is tested when no step is there to fetch one.
func (d *Debugger) ReadMaps(ctx context.Context, env *contract.Env) {
	_ = slices.Collect(d.Codes(ctx, env))
}

func (d *Debugger) add(b *Breakpoint, err error) (*Breakpoint, error) {
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastID++
	b.ID, d.breakpoints = d.lastID, append(d.breakpoints, b)
	return b, nil
}

// BreakOnRequest pauses where a script sends a request whose address has some part.
func (d *Debugger) BreakOnRequest(ctx context.Context, part, condition string) (*Breakpoint, error) {
	return d.add(&Breakpoint{Kind: "request", Where: part, Condition: condition},
		d.call(ctx, "DOMDebugger.setXHRBreakpoint", params{"url": part}, nil))
}

// BreakOnException pauses at "uncaught" ones, or "all".
func (d *Debugger) BreakOnException(ctx context.Context, which, condition string) (*Breakpoint, error) {
	d.mu.Lock()
	d.breakpoints = slices.DeleteFunc(d.breakpoints, func(b *Breakpoint) bool { return b.Kind == "exception" })
	d.mu.Unlock()
	return d.add(&Breakpoint{Kind: "exception", Where: which, Condition: condition},
		d.call(ctx, "Debugger.setPauseOnExceptions", params{"state": which}, nil))
}

// BreakAt pauses at a position, in this document and later ones. It reports where the browser has put it.
func (d *Debugger) BreakAt(ctx context.Context, env *contract.Env, file File, at sourcemap.Position,
	condition string) (*Breakpoint, error) {
	noCode := drivers.Errorf(codes.NotFound, "no code runs at or after that place").Try("script source FILE:LINE, and a line with a statement")
	if file.Source != nil {
		var found bool
		if at, found = file.Map.Served(file.Source, at); !found {
			return nil, noCode
		}
		at = File{Code: file.Code}.inDocument(at)
	}
	asked := servedPlace{file.URL, at}
	if slices.ContainsFunc(d.Breakpoints(), func(b *Breakpoint) bool { return b.Kind == "line" && b.asked == asked }) {
		return nil, drivers.Errorf(codes.WrongState, "there is a breakpoint there already").Try("debug clear")
	}
	var set struct {
		BreakpointID string
		Locations    []location
	}
	err := d.call(ctx, "Debugger.setBreakpointByUrl", params{"url": file.URL, "lineNumber": at.Line, "columnNumber": at.Column}, &set)
	if err != nil {
		return nil, err
	}
	if len(set.Locations) == 0 {
		return nil, cmp.Or[error](d.call(ctx, "Debugger.removeBreakpoint", params{"breakpointId": set.BreakpointID}, nil), noCode)
	}
	where := file.place(env, "", set.Locations[0].position()).WithCode()
	return d.add(&Breakpoint{Kind: "line", Where: where, Condition: condition, handle: set.BreakpointID, asked: asked}, nil)
}

// BreakInFunction pauses at the start of the function that is declared under a name, or that an expression gives.
func (d *Debugger) BreakInFunction(ctx context.Context, env *contract.Env, name, condition string) (*Breakpoint, error) {
	var places []string
	var file File
	var at sourcemap.Position
	for candidate := range d.Files(ctx, env, false) {
		if !strings.Contains(candidate.text(), name) {
			continue
		}
		for place, match := range candidate.Search(env, declaration()) {
			if match != nil && declared(match) == name {
				// A place within its head is within the function, so the browser takes its first statement.
				head := len(utf16.Encode([]rune(strings.TrimSpace(match[0]))))
				file, at = candidate, sourcemap.Position{Line: place.Line - 1, Column: place.Column - 1 + head}
				places = append(places, place.WithCode())
			}
		}
	}
	if len(places) > 1 {
		return nil, drivers.Errorf(codes.Ambiguous, "%d functions have that name", len(places)).
			Quoting(strings.Join(places[:min(len(places), 8)], "\n")).Try("debug break FILE:LINE, with a line inside one")
	} else if len(places) == 1 {
		return d.BreakAt(ctx, env, file, at, condition)
	}
	var found struct{ Result object }
	err := d.call(ctx, "Runtime.evaluate", params{"expression": name, "silent": true, "throwOnSideEffect": true}, &found)
	if err != nil || found.Result.Type != "function" {
		return nil, cmp.Or[error](err, drivers.Errorf(codes.NotFound, "the page has no function of that name").Try("script search TEXT"))
	}
	var set struct{ BreakpointID string }
	err = d.call(ctx, "Debugger.setBreakpointOnFunctionCall", params{"objectId": found.Result.ObjectID}, &set)
	return d.add(&Breakpoint{Kind: "line", Where: name + ", until the page is left", Condition: condition, handle: set.BreakpointID}, err)
}

// Clear removes a breakpoint or, for 0, all of them. With none left, the page goes on.
func (d *Debugger) Clear(ctx context.Context, id int) (removed int, err error) {
	for _, b := range d.Breakpoints() {
		if id != 0 && b.ID != id {
			continue
		}
		switch removed++; b.Kind {
		case "request":
			err = cmp.Or(err, d.call(ctx, "DOMDebugger.removeXHRBreakpoint", params{"url": b.Where}, nil))
		case "exception":
			err = cmp.Or(err, d.call(ctx, "Debugger.setPauseOnExceptions", params{"state": "none"}, nil))
		default:
			err = cmp.Or(err, d.call(ctx, "Debugger.removeBreakpoint", params{"breakpointId": b.handle}, nil))
		}
		d.mu.Lock()
		d.breakpoints = slices.DeleteFunc(d.breakpoints, func(other *Breakpoint) bool { return other == b })
		d.mu.Unlock()
	}
	if len(d.Breakpoints()) == 0 {
		err = cmp.Or(err, d.disable(ctx))
	}
	return removed, err
}

// conditionTimeout bounds the test of a condition, during which the page stands still.
const conditionTimeout = 5 * time.Second

// handlePause resumes the page if it has stopped outside its own code, or if no breakpoint's condition holds.
// Conditions are tested here, not by the browser, so that they can use the names of the source.
func (d *Debugger) handlePause(stopped *pause) {
	ctx, cancel := context.WithTimeout(context.Background(), conditionTimeout)
	defer cancel()
	stopped.CallFrames = slices.DeleteFunc(stopped.CallFrames, func(f callFrame) bool {
		_, known := d.scriptOf(f.Location.ScriptID)
		return !known
	})
	var conditions []string
	for _, b := range d.Breakpoints() {
		if stopped.isFor(b) {
			conditions = append(conditions, b.Condition)
		}
	}
	holds := func(condition string) bool {
		if condition == "" {
			return true
		}
		value, err := d.evaluate(ctx, stopped, 0, "!!("+condition+"\n)")
		if err != nil {
			stopped.conditionError = "its condition failed: " + cmp.Or(contract.AsFailure(err).Quote, err.Error())
		}
		return err != nil || string(value.Value) == "true"
	}
	isInPageCode := len(stopped.CallFrames) > 0
	stays := isInPageCode && (len(conditions) == 0 || slices.ContainsFunc(conditions, holds))
	if stays {
		d.setPause(stopped)
	} else {
		_ = d.call(ctx, "Debugger.resume", nil, nil)
	}
}

func (p *pause) isFor(b *Breakpoint) bool {
	switch b.Kind {
	case "request":
		return p.Reason == "XHR" && strings.Contains(p.Data.URL, b.Where)
	case "exception":
		return p.Reason == "exception" || p.Reason == "promiseRejection"
	}
	return slices.Contains(p.HitBreakpoints, b.handle)
}
