package navigate

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/condition"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

func waitCommands() cli.Table {
	return cli.Table{{
		Name: "wait", Command: &wait{}, Effects: cli.Effects(cli.Read),
		Summary: "Wait for an element, a time or a condition",
		Details: "Actions wait for their own target and for navigation, so most steps need no wait.",
		Examples: []string{"wait --text 'Order placed'", "wait '#spinner' --state hidden", "wait --url '**/home'",
			"wait --load networkidle", "wait 500"},
	}}
}

const maxPause = time.Hour

type wait struct {
	contract.Reading
	contract.Replayed
	Target   locator.Target `arg:"" optional:"" help:"An element; or a number of milliseconds; or, with --download, the path to save to"`
	State    string         `enum:",visible,hidden,attached,detached" default:"" help:"visible (default), hidden, attached or detached"`
	Text     string         `short:"t" help:"Until the page shows this text"`
	Address  string         `name:"url" pattern:"" short:"u" placeholder:"GLOB" help:"Until the address matches; * is any text"`
	Fn       string         `short:"f" code:"" placeholder:"JS" help:"Until this is truthy"`
	Load     string         `short:"l" enum:",load,domcontentloaded,networkidle" default:"" placeholder:"STATE" help:"load, domcontentloaded or networkidle (500 ms without a request or action)"`
	Download bool           `short:"d" help:"Until a download has finished, and save it"`
}

func (c *wait) pause() (time.Duration, bool) {
	millis, err := strconv.ParseFloat(c.Target.String(), 64)
	return time.Duration(min(millis, 2*float64(maxPause.Milliseconds())) * float64(time.Millisecond)), err == nil && !c.Download
}

func (c *wait) Validate() error {
	pause, isPause := c.pause()
	isElement := c.Target.Given() && !isPause && !c.Download
	switch {
	case !cli.ExactlyOne(c.Target.Given() || c.Download, c.Text != "", c.Address != "", c.Fn != "", c.Load != ""):
		return errors.New("give one thing to wait for")
	case c.State != "" && !isElement:
		return errors.New("--state goes with an element")
	case isPause && (pause < 0 || pause > maxPause):
		return errors.New("a pause takes 0 to 3600000 ms")
	}
	return nil
}

func (c *wait) Waits(settings *config.Settings) time.Duration {
	if pause, isPause := c.pause(); isPause {
		return pause + settings.Timeout
	}
	return settings.Timeout
}

// AwaitsPresence implements contract.Awaiter. An element's absence proves nothing while the page is still loading.
func (c *wait) AwaitsPresence() bool { return c.State != "hidden" && c.State != "detached" }

var _ contract.Effectful = (*wait)(nil)

func (c *wait) MoreEffects() []cli.Effect {
	switch {
	case c.Fn != "":
		return cli.Effects(cli.Eval)
	case c.Download:
		return cli.Effects(cli.File)
	}
	return nil
}

func (c *wait) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if pause, isPause := c.pause(); isPause {
		select {
		case <-time.After(pause):
			return output.Done(pauseResult{Waited: "timeout", MS: pause.Milliseconds()}), nil
		case <-ctx.Done():
			return output.Result{}, context.Cause(ctx)
		}
	}
	if c.Download {
		return env.Files().SaveDownload(ctx, env.Tab, c.Target.String(), nil)
	}
	data, err := c.await(ctx, env)
	if errors.Is(err, context.DeadlineExceeded) || drivers.CodeOf(err) == codes.Timeout {
		failure := drivers.Errorf(codes.Timeout, "it did not happen in %v", env.Settings.Timeout).
			Try("snapshot -i to see the page, or --timeout MS")
		if c.Address != "" {
			failure.Quote = "the address is " + env.Tab.URL()
		} else if c.Load == "networkidle" {
			failure.Hint = "wait for an element or --text, as some pages never go quiet"
		}
		err = failure
	}
	if err != nil {
		return output.Result{}, err
	}
	return output.Done(data), nil
}

func (c *wait) await(ctx context.Context, env *contract.Env) (any, error) {
	switch {
	case c.Load == "networkidle":
		return stateField{c.Load}, env.Tab.AwaitIdle(ctx, settle.NetworkIdle)
	case c.Load != "":
		return stateField{c.Load}, env.Tab.AwaitState(ctx, c.Load)
	case c.Address != "":
		err := env.Tab.AwaitURL(ctx, condition.AddressMatches(c.Address).Accepts)
		return urlField{env.Tab.URL()}, err
	case c.Text != "":
		return awaitedText{Waited: "text", Text: c.Text}, c.until(ctx, env, condition.PageShows(c.Text))
	case c.Fn != "":
		return resultField{true}, c.until(ctx, env, condition.Truthy(c.Fn))
	}
	inState := condition.Visible(c.Target, c.State != "hidden")
	if c.State == "attached" || c.State == "detached" {
		inState = condition.Attached(c.Target, c.State == "attached")
	}
	return awaitedElement{Waited: "selector", Selector: c.Target.String()}, c.until(ctx, env, inState)
}

func (c *wait) until(ctx context.Context, env *contract.Env, wanted condition.Condition) error {
	actor := env.Actor()
	return act.Retry(ctx, env.Settings.Timeout, func() error {
		holds, _, err := wanted.Check(ctx, actor)
		// What a script reads may not exist yet; if it never does, this is the error to show.
		if name, threw := drivers.DetailOf[drivers.ExceptionName](err); threw && name != "SyntaxError" {
			return act.NotYet(contract.AsFailure(err))
		}
		if holds || err != nil {
			return err
		}
		if c.Target.Ref > 0 && condition.AllHold(ctx, actor, condition.Attached(c.Target, false)) {
			if _, err := actor.Pin(ctx, c.Target, false); err != nil {
				return err // a ref never comes back
			}
		}
		return act.NotYet(drivers.Errorf(codes.Timeout, "not yet"))
	})
}

func (c *wait) Export(w *export.Writer) []string {
	switch pause, isPause := c.pause(); {
	case isPause:
		return export.Await("page.waitForTimeout(%d)", pause.Milliseconds())
	case c.Address != "":
		return export.Await("expect.poll(() => page.url(), { timeout: 25000 }).toMatch(pattern(%s))", w.Text(c.Address))
	case c.Load != "":
		return export.Await("page.waitForLoadState(%s)", w.Text(c.Load))
	case c.Text != "":
		return export.Await("expect(%s.locator('body')).toContainText(%s)", w.Root, w.Text(c.Text))
	case c.Fn != "" && !strings.Contains(c.Fn, "{{"):
		return export.Await("page.waitForFunction(%s)", w.Text(c.Fn))
	case c.Fn != "" || c.Download:
		return nil
	}
	return export.Await("%s.first().waitFor({ state: %s })", w.Locator(c.Target), w.Text(cmp.Or(c.State, "visible")))
}
