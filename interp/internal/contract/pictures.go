package contract

import (
	"cmp"
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
)

// Screenshot captures the current tab with every stored secret blacked out.
func (e *Env) Screenshot(ctx context.Context, shot drivers.Shot) ([]byte, error) {
	if e.Redactor == nil {
		return e.Tab.Page.Screenshot(ctx, shot)
	}
	return e.masked(ctx, shot, inpage.Masked{Secrets: e.Session.SecretsForScript(e.Redactor.Forms())})
}

// ScreenshotWithoutInput also blacks out every field that holds text, and wherever the page shows one of the typed texts.
func (e *Env) ScreenshotWithoutInput(ctx context.Context, shot drivers.Shot, typed []string) ([]byte, error) {
	return e.masked(ctx, shot, inpage.Masked{Secrets: e.Session.SecretsForScript(slices.Concat(e.Redactor.Forms(), typed)), AllFields: true})
}

func (e *Env) masked(ctx context.Context, shot drivers.Shot, hidden inpage.Masked) ([]byte, error) {
	return whileHidden(ctx, e, inpage.Mask, hidden, func() ([]byte, error) { return e.Tab.Page.Screenshot(ctx, shot) })
}

// PDF prints the current tab without any stored secret.
func (e *Env) PDF(ctx context.Context, page drivers.DevToolsPage) ([]byte, error) {
	if e.Redactor == nil {
		return page.PDF(ctx)
	}
	hidden := inpage.Secrets{Secrets: e.Session.SecretsForScript(e.Redactor.Forms())}
	return whileHidden(ctx, e, inpage.Withhold, hidden, func() ([]byte, error) { return page.PDF(ctx) })
}

// whileHidden has every frame hide something for as long as capture takes. The zero argument undoes that.
func whileHidden[T any](ctx context.Context, e *Env, hide inpage.Function[T, inpage.None], hidden T,
	capture func() ([]byte, error)) ([]byte, error) {
	inEachFrame := func(argument T) (err error) {
		e.Tab.Top().Each(ctx, func(frame *session.Frame) bool {
			_, failure := hide.Call(ctx, frame, argument)
			err = cmp.Or(err, failure)
			return true
		})
		return err
	}
	defer func() { _ = inEachFrame(*new(T)) }()
	if err := e.Retry(ctx, func() error { return inEachFrame(hidden) }); err != nil {
		return nil, err
	}
	return capture()
}
