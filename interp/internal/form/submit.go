package form

import (
	"context"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/locator"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
)

// Submit sends the form by a target or, if none is given, by its own button. The verdict is that of the click.
func (f *Filler) Submit(ctx context.Context, button locator.Target) (err error) {
	if !button.Given() {
		err = f.inPage(ctx, button, func(ctx context.Context, env *command.Env) (err error) {
			button, err = env.Actor().Submitter(ctx, f.last)
			return err
		})
	}
	before := len(f.Result.Data)
	if err == nil && button.Given() {
		err = f.step(ctx, "", "click", button.String())
	} else if err == nil {
		err = f.step(ctx, "", "press", "Enter")
	}
	if news, _ := output.Find[command.News](output.Result{Data: f.Result.Data[before:]}); err == nil && len(news.PageMessages) > 0 {
		f.Result = f.Result.With(messagesField{news.PageMessages}).
			Routine(output.Say(nil, "✓ Sent; the page says").Quote(strings.Join(news.PageMessages, "\n")))
	}
	return err
}

type messagesField struct {
	Messages []string `json:"messages"`
}
