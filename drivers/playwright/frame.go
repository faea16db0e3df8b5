package playwright

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"

	pw "github.com/mxschmitt/playwright-go"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// scriptObject is where the page script keeps itself. Here that is among the page's own scripts.
const scriptObject = "globalThis[Symbol.for('agent-browser')]"

//go:embed evaluate.js
var evaluateSource string

// frame implements drivers.Frame on Playwright's API.
type frame struct {
	frame  pw.Frame
	script string
}

func (f frame) Call(ctx context.Context, name string, argument, result any) error {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	call := func() (any, error) {
		return f.frame.Evaluate("([name, argument]) => "+scriptObject+"?.call(name, argument)", []any{name, string(encoded)})
	}
	reply, err := await(ctx, func() (any, error) {
		if reply, err := call(); reply != nil || err != nil {
			return reply, err
		}
		if _, err := f.frame.Evaluate("() => { " + f.script + " }"); err != nil {
			return nil, err
		}
		return call()
	})
	text, answered := reply.(string)
	if err == nil && !answered {
		err = wire.DocumentGone()
	}
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

func (f frame) Evaluate(ctx context.Context, source string) (drivers.Value, error) {
	reply, err := await(ctx, func() (any, error) { return f.frame.Evaluate("source => ("+evaluateSource+")(source)", source) })
	fields, _ := reply.(map[string]any)
	if thrown, ok := fields["thrown"].(string); ok {
		err = drivers.ScriptThrew(thrown)
	}
	if special, _ := fields["special"].(string); err != nil || special != "" {
		return drivers.Value{Special: special}, err
	}
	text, _ := fields["json"].(string)
	return drivers.Value{JSON: json.RawMessage(text), Function: fields["function"] == true}, nil
}

func (f frame) Child(ctx context.Context, key int) (drivers.Frame, error) {
	return await(ctx, func() (drivers.Frame, error) {
		handle, err := f.frame.EvaluateHandle("key => "+scriptObject+"?.element(key)", key)
		if err != nil {
			return nil, err
		}
		defer func() { _ = handle.Dispose() }()
		var child pw.Frame
		if element := handle.AsElement(); element != nil {
			child, err = element.ContentFrame()
		}
		if child == nil {
			return nil, cmp.Or[error](err, wire.DocumentGone())
		}
		return frame{child, f.script}, nil
	})
}

// Reveal has nothing to hand over; Abilities lists neither closed shadow roots nor listeners.
func (frame) Reveal(context.Context) error { return nil }
