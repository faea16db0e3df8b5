package interact

import (
	"context"
	"errors"
	"time"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

type scroll struct {
	contract.Action
	Direction string         `arg:"" default:"down" enum:"up,down,left,right" help:"up, down (default), left or right"`
	Pixels    uint32         `arg:"" default:"300" help:"300 unless given"`
	Selector  locator.Target `short:"s" placeholder:"TARGET" help:"Scroll this element, or the panel around it"`
	Until     locator.Target `placeholder:"TARGET" help:"Go on, a screen at a time, until this is there"`
}

// untilTimeout is the most time that --until takes.
const untilTimeout = 5 * time.Minute

func (c *scroll) Validate() error {
	if c.Until.Ref > 0 {
		return errors.New("--until takes a locator; for a ref, use scrollintoview")
	}
	return nil
}

// Waits gives a search its own time.
func (c *scroll) Waits(settings *config.Settings) time.Duration {
	if c.Until.Given() && !settings.Flagged(&settings.Timeout) {
		return untilTimeout
	}
	return settings.Timeout
}

func (c *scroll) offset() (x, y int) {
	unit := map[string][2]int{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}[c.Direction]
	return unit[0] * int(c.Pixels), unit[1] * int(c.Pixels)
}

func (c *scroll) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	x, y := c.offset()
	if c.Until.Given() {
		moved, err := env.Actor().ScrollUntil(ctx, c.Selector, inpage.Offset{X: x, Y: y}, c.Until)
		return output.DoneUnless(scrollResult{Scrolled: moved > 0, Pixels: moved}, err)
	}
	moved, err := env.Actor().Scroll(ctx, c.Selector, inpage.Offset{X: x, Y: y})
	result, err := output.DoneUnless(scrollResult{Scrolled: moved > 0, Pixels: moved}, err)
	if err == nil && moved < c.Pixels {
		result = result.Success("Scrolled %d px, to the end", moved)
	}
	return result, err
}

func (c *scroll) Export(w *export.Writer) []string {
	if c.Selector.Given() || c.Until.Given() {
		return nil
	}
	x, y := c.offset()
	return export.Await("page.mouse.wheel(%d, %d)", x, y)
}

type scrollIntoView struct{ targeted }

func (c *scrollIntoView) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(scrolledField{c.Target.String()}, session.IgnoreDialog(env.Actor().Do(ctx, c.Target, inpage.ScrollIntoView)))
}

func (c *scrollIntoView) Export(w *export.Writer) []string {
	return export.Await("%s.scrollIntoViewIfNeeded()", w.One(c.Target))
}
