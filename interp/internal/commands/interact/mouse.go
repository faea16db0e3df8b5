package interact

import (
	"context"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

type mouseMove struct {
	contract.Action
	contract.PartialInput
	X        float64 `arg:""`
	Y        float64 `arg:""`
	Steps    uint8   `default:"1" placeholder:"N" help:"Move in this many events"`
	Duration uint16  `placeholder:"MS" help:"Spread them over this time"`
}

func (c *mouseMove) Run(ctx context.Context, env *contract.Env) (result output.Result, err error) {
	fromX, fromY, steps := env.Tab.Input.X, env.Tab.Input.Y, max(1, float64(c.Steps))
	for step := 1.0; step <= steps && err == nil; step++ {
		select {
		case <-time.After(time.Duration(float64(c.Duration) / steps * float64(time.Millisecond))):
		case <-ctx.Done():
		}
		err = env.Actor().Mouse(ctx,
			drivers.MouseEvent{Action: drivers.MouseMove, X: fromX + (c.X-fromX)*step/steps, Y: fromY + (c.Y-fromY)*step/steps})
	}
	return output.DoneUnless(mouseMoveResult{Moved: true, X: c.X, Y: c.Y}, err)
}

type mouseButton struct {
	contract.Action
	Button string `arg:"" default:"left" enum:"left,right,middle" help:"left (default), right or middle"`
}

func (b mouseButton) send(ctx context.Context, env *contract.Env, action drivers.MouseAction) error {
	if err := env.Actor().Mouse(ctx, drivers.MouseEvent{Action: action, Button: b.Button, Clicks: 1}); err != nil {
		return err
	}
	return env.Actor().Flush(ctx)
}

type mouseDown struct {
	mouseButton
	contract.PartialInput
}

func (c *mouseDown) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(buttonPressedField{true}, c.send(ctx, env, drivers.MouseDown))
}

type mouseUp struct{ mouseButton }

func (c *mouseUp) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(releasedField{true}, c.send(ctx, env, drivers.MouseUp))
}

type mouseWheel struct {
	contract.Action
	DY float64 `arg:"" name:"dy" default:"100"`
	DX float64 `arg:"" name:"dx" default:"0"`
}

func (c *mouseWheel) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	err := env.Actor().Mouse(ctx, drivers.MouseEvent{Action: drivers.MouseWheel, DeltaX: c.DX, DeltaY: c.DY})
	// The scroll lands with the frame after next.
	for range 2 {
		if err == nil {
			_, err = inpage.Paint.Call(ctx, env.Tab.Top(), nil)
		}
	}
	return output.DoneUnless(mouseWheelResult{Scrolled: true, DeltaX: c.DX, DeltaY: c.DY}, act.Delivered(err))
}

type mouseClick struct {
	contract.Action
	contract.ClicksOnce
	X float64 `arg:""`
	Y float64 `arg:""`
	clickStyle
}

func (c *mouseClick) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	hit, err := inpage.SketchAt.Call(ctx, env.Tab.Top(), inpage.Spot{X: c.X, Y: c.Y})
	if err != nil {
		return output.Result{}, err
	}
	if err := env.Actor().ClickAt(ctx, c.X, c.Y, act.Click{Count: 1, Button: c.Button, Holding: c.Modifiers}); err != nil {
		return output.Result{}, err
	}
	if err := env.Actor().Flush(ctx); err != nil {
		return output.Result{}, err
	}
	return output.Success(clickedField{hit}, "Clicked on").Quote(hit), nil
}

func (c *mouseClick) Export(w *export.Writer) []string {
	if c.Modifiers.String() != "" {
		return nil
	}
	return export.Await("page.mouse.click(%g, %g, { button: %s })", c.X, c.Y, w.Text(c.Button))
}
