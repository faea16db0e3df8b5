package interact

import (
	"context"
	"errors"
	"slices"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

type drag struct {
	contract.Action
	Source   locator.Target `arg:""`
	Target   locator.Target `arg:"" optional:""`
	By       pair           `placeholder:"DX,DY" help:"Drag this far, instead of onto a target"`
	Position pair           `placeholder:"X,Y" help:"Let go here, in pixels from the target's top left corner"`
}

func (c *drag) Validate() error {
	isZeroDistance := c.By.spot != nil && *c.By.spot == (inpage.Spot{})
	switch {
	case !cli.ExactlyOne(c.Target.Given(), c.By.spot != nil), isZeroDistance:
		return errors.New("give a target to drag onto, or a distance as --by DX,DY")
	case c.Position.spot != nil && !c.Target.Given(), c.Position.isNegative():
		return errors.New("--position is a point within the target")
	}
	return nil
}

func (c *drag) perform(ctx context.Context, actor *act.Actor) (inpage.Dropped, error) {
	if c.By.spot != nil {
		return actor.DragBy(ctx, c.Source, *c.By.spot)
	}
	return actor.Drag(ctx, c.Source, c.Target, c.Position.spot)
}

func (c *drag) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	dropped, err := c.perform(ctx, env.Actor())
	if err == nil {
		err = env.Actor().Flush(ctx)
	}
	if err != nil {
		return output.Result{}, err
	}
	result := output.Done(dragResult{Dragged: true, Source: c.Source.String(), Target: c.Target.String()})
	switch {
	case !dropped.Changed:
		return result.With(changedField{false}).Success("Done; the page took the drop, but shows no change"), nil
	case dropped.Place > 0:
		return result.With(landedField{landing{Place: dropped.Place, Of: dropped.Of, In: dropped.List}}).
			Success("Done; it is now item %d of %d in", dropped.Place, dropped.Of).Quote(dropped.List), nil
	}
	return result, nil
}

func (c *drag) Export(w *export.Writer) []string {
	source := w.One(c.Source)
	switch {
	case c.By.spot != nil:
		return slices.Concat(export.Await("%s.hover()", source), export.Await("page.mouse.down()"),
			export.Await("%s.boundingBox().then(b => page.mouse.move(b.x + b.width / 2 + %g, b.y + b.height / 2 + %g, { steps: 6 }))",
				source, c.By.spot.X, c.By.spot.Y), export.Await("page.mouse.up()"))
	case c.Position.spot != nil:
		return export.Await("%s.dragTo(%s, { targetPosition: %s })", source, w.One(c.Target), output.Marshal(c.Position.spot))
	}
	return export.Await("%s.dragTo(%s)", source, w.One(c.Target))
}
