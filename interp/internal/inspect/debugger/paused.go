package debugger

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/sourcemap"
)

type pause struct {
	CallFrames     []callFrame
	Reason         string
	HitBreakpoints []string
	Data           struct{ URL, Description string }
	conditionError string
}

type callFrame struct {
	CallFrameID, FunctionName string
	Location                  location
	ScopeChain                []scope
	ReturnValue               *object
}

type scope struct {
	Type                       string
	Object                     object
	StartLocation, EndLocation location
}

type location struct {
	ScriptID                 string
	LineNumber, ColumnNumber int
}

func (l location) position() sourcemap.Position {
	return sourcemap.Position{Line: l.LineNumber, Column: l.ColumnNumber}
}

// object is a value in the page.
type object struct {
	Type, Subtype, Description, ObjectID string
	Value                                json.RawMessage
}

// Frame is a call on the stack. Its variables are in the order of their scopes, the innermost first.
type Frame struct {
	Place
	Variables []Variable `json:"variables,omitzero"`
}

// Variable has the name that it has in the source. Value is JSON, cut short.
type Variable struct {
	Name  string `json:"name"`
	Scope string `json:"scope"`
	Value string `json:"value"`

	served string
	object object
}

type pausedField struct {
	Paused Place `json:"paused"`
}

// Report says where the current tab is paused, if it is.
func Report(ctx context.Context, env *contract.Env) (output.Result, bool) {
	d := existing(env)
	if d == nil {
		return output.Result{}, false
	}
	stopped := d.paused()
	if stopped == nil {
		return output.Result{}, false
	}
	place := d.placeOf(ctx, env, stopped.CallFrames[0])
	thrown, _, _ := strings.Cut(stopped.Data.Description, "\n")
	lines := slices.DeleteFunc([]string{place.WithCode(), thrown, requests.Masking{}.Text(stopped.Data.URL), stopped.conditionError},
		func(line string) bool { return line == "" })
	return output.Say(pausedField{place}, "⏸ Paused; debug stack, debug eval, debug step or debug resume").
		Quote(strings.Join(lines, "\n")), true
}

func (d *Debugger) placeOf(ctx context.Context, env *contract.Env, f callFrame) Place {
	s, _ := d.scriptOf(f.Location.ScriptID)
	return d.code(ctx, env, s).place(env, f.FunctionName, f.Location.position())
}

func (d *Debugger) requirePause(frame int) (*pause, error) {
	stopped := d.paused()
	if stopped == nil {
		return nil, drivers.Errorf(codes.WrongState, "the page is not paused").
			Try("debug break, then the action that runs that code; reload, for code that runs as the page loads")
	} else if frame >= len(stopped.CallFrames) {
		return nil, drivers.Errorf(codes.NotFound, "the stack has %d frames, counted from 0", len(stopped.CallFrames)).Try("debug stack")
	}
	return stopped, nil
}

const (
	maxFrames = 10
	// framesInFull is how many frames show their variables, unless one is asked for.
	framesInFull = 3
	maxVariables = 25
	maxValue     = 200
)

// Stack returns the paused calls. The first few have their variables, or only the one that is asked for.
func (d *Debugger) Stack(ctx context.Context, env *contract.Env, only *uint8, masking requests.Masking) (frames []Frame, err error) {
	first, last := 0, framesInFull-1
	if only != nil {
		first, last = int(*only), int(*only)
	}
	stopped, err := d.requirePause(first)
	if err != nil {
		return nil, err
	}
	shown := map[[2]string]bool{}
	for i, f := range stopped.CallFrames[:min(len(stopped.CallFrames), max(maxFrames, last+1))] {
		frame := Frame{Place: d.placeOf(ctx, env, f)}
		if i < first || i > last {
			frames = append(frames, frame)
			continue
		}
		variables := d.variables(ctx, f)
		if f.ReturnValue != nil {
			variables = slices.Insert(variables, 0, Variable{Name: "(returned)", Scope: "local", object: *f.ReturnValue})
		}
		for _, v := range variables {
			if v.object.Type == "function" || len(frame.Variables) == maxVariables {
				continue
			}
			v.Value = shorten.To(env.Redactor.Redact(masking.Value(d.spell(ctx, v.object))), maxValue)
			if !masking.Reveal && requests.IsSensitive(v.Name) {
				v.Value = "***"
			}
			// Frames share their outer scopes.
			if key := ([2]string{v.Name, v.Value}); v.Scope == "local" || !shown[key] {
				shown[key], frame.Variables = true, append(frame.Variables, v)
			}
		}
		frames = append(frames, frame)
	}
	return frames, nil
}

// Evaluate runs an expression in a paused frame, and returns its value as JSON.
func (d *Debugger) Evaluate(ctx context.Context, env *contract.Env, frame int, expression string) (string, error) {
	stopped, err := d.requirePause(frame)
	if err != nil {
		return "", err
	}
	d.placeOf(ctx, env, stopped.CallFrames[frame]) // which loads its map
	value, err := d.evaluate(ctx, stopped, frame, expression)
	return d.spell(ctx, value), err
}

const (
	// nextPause is how long to wait for the page to pause again before reporting that it runs.
	nextPause = 400 * time.Millisecond
	// maxSteps bounds the steps of a bundle that make one line of its source.
	maxSteps = 50
)

// Proceed resumes, or steps Over, Into or Out until the source's line is another.
func (d *Debugger) Proceed(ctx context.Context, env *contract.Env, method string) error {
	stopped, err := d.requirePause(0)
	if err != nil {
		return err
	}
	from, depth := d.placeOf(ctx, env, stopped.CallFrames[0]), len(stopped.CallFrames)
	for range maxSteps {
		d.setPause(nil)
		if err := d.call(ctx, "Debugger."+method, nil, nil); err != nil {
			return err
		}
		_ = act.Retry(ctx, nextPause, func() error {
			if stopped = d.paused(); stopped == nil {
				return act.NotYet(drivers.Errorf(codes.Timeout, "it runs"))
			}
			return nil
		})
		if stopped == nil || method == "resume" {
			break
		}
		if leftFrame := len(stopped.CallFrames) != depth || stopped.CallFrames[0].ReturnValue != nil; leftFrame {
			break
		}
		if now := d.placeOf(ctx, env, stopped.CallFrames[0]); !now.Mapped || now.File != from.File || now.Line != from.Line {
			break
		}
	}
	return nil
}
