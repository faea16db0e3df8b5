package view

import (
	"cmp"
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
)

// Screenshot captures the current tab with every stored secret blacked out.
func (v Viewer) Screenshot(ctx context.Context, shot drivers.Shot) ([]byte, error) {
	if v.Redactor == nil {
		return v.Tab.Page.Screenshot(ctx, shot)
	}
	return v.masked(ctx, shot, inpage.Masked{Secrets: v.Tab.Session().SecretsForScript(v.Redactor.Forms())})
}

// ScreenshotWithoutInput also blacks out every field that holds text, and wherever the page shows one of the typed texts.
func (v Viewer) ScreenshotWithoutInput(ctx context.Context, shot drivers.Shot, typed []string) ([]byte, error) {
	secrets := v.Tab.Session().SecretsForScript(slices.Concat(v.Redactor.Forms(), typed))
	return v.masked(ctx, shot, inpage.Masked{Secrets: secrets, AllFields: true})
}

func (v Viewer) masked(ctx context.Context, shot drivers.Shot, hidden inpage.Masked) ([]byte, error) {
	return whileHidden(ctx, v, inpage.Mask, hidden, func() ([]byte, error) { return v.Tab.Page.Screenshot(ctx, shot) })
}

// PDF prints the current tab without any stored secret.
func (v Viewer) PDF(ctx context.Context, page drivers.DevToolsPage) ([]byte, error) {
	if v.Redactor == nil {
		return page.PDF(ctx)
	}
	hidden := inpage.Secrets{Secrets: v.Tab.Session().SecretsForScript(v.Redactor.Forms())}
	return whileHidden(ctx, v, inpage.Withhold, hidden, func() ([]byte, error) { return page.PDF(ctx) })
}

// whileHidden has every frame hide something for as long as capture takes. The zero argument undoes that.
func whileHidden[T any](ctx context.Context, v Viewer, hide inpage.Function[T, inpage.None], hidden T,
	capture func() ([]byte, error)) ([]byte, error) {
	inEachFrame := func(argument T) (err error) {
		v.Tab.Top().Each(ctx, func(frame *session.Frame) bool {
			_, failure := hide.Call(ctx, frame, argument)
			err = cmp.Or(err, failure)
			return true
		})
		return err
	}
	defer func() { _ = inEachFrame(*new(T)) }()
	if err := act.Retry(ctx, v.Settings.ElementTimeout(), func() error { return inEachFrame(hidden) }); err != nil {
		return nil, err
	}
	return capture()
}
