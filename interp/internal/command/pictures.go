package command

import (
	"cmp"
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/act"
	"github.com/agentbrowser/agent-browser/interp/internal/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/session"
)

// Screenshot captures the current tab with every stored secret blacked out; with all, every password too.
func (e *Env) Screenshot(ctx context.Context, shot drivers.Shot, all bool) ([]byte, error) {
	if e.Redactor == nil && !all {
		return e.Tab.Page.Screenshot(ctx, shot)
	}
	return e.whileHidden(ctx, inpage.Mask, func() ([]byte, error) { return e.Tab.Page.Screenshot(ctx, shot) })
}

// PDF prints the current tab without any stored secret.
func (e *Env) PDF(ctx context.Context, page drivers.DevToolsPage) ([]byte, error) {
	if e.Redactor == nil {
		return page.PDF(ctx)
	}
	return e.whileHidden(ctx, inpage.Withhold, func() ([]byte, error) { return page.PDF(ctx) })
}

// whileHidden has every frame hide the secrets for as long as capture takes.
func (e *Env) whileHidden(ctx context.Context, hide inpage.Function[inpage.Secrets, inpage.None],
	capture func() ([]byte, error)) ([]byte, error) {
	secrets := e.Redactor.Forms()
	if !e.Session.Can(drivers.IsolatedWorld) {
		secrets = []string{} // the page could read them; the fields that were given one are masked all the same
	}
	inEachFrame := func(secrets []string) (err error) {
		act.EachFrame(ctx, e.Tab.Top(), func(frame *session.Frame) bool {
			_, failure := hide.Call(ctx, frame, inpage.Secrets{Secrets: secrets})
			err = cmp.Or(err, failure)
			return true
		})
		return err
	}
	defer func() { _ = inEachFrame(nil) }()
	if err := e.Retry(ctx, func() error { return inEachFrame(secrets) }); err != nil {
		return nil, err
	}
	return capture()
}
