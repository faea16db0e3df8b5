package playwright

import (
	"context"
	"slices"

	pw "github.com/mxschmitt/playwright-go"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// chromiumSession is a Playwright context whose pages are driven by the same CDP code as on the other drivers.
type chromiumSession struct {
	*cdp.Context
	*base
}

func openChromium(ctx context.Context, shared *base, options drivers.Options) (drivers.Context, error) {
	b := shared.browser
	b.opening.Lock()
	defer b.opening.Unlock()
	if b.devTools == nil {
		root, err := b.NewBrowserCDPSession()
		if err != nil {
			return nil, err
		}
		conn := wire.NewConn(newTunnel(root))
		b.OnDisconnected(func(pw.Browser) { go conn.Close() })
		if b.devTools, err = cdp.NewBrowser(ctx, conn, false); err != nil {
			return nil, err
		}
		b.devTools.WatchCookieStore()
	}

	// Playwright does not tell a context's ID, so it is the one that was not there before.
	var before, after struct{ BrowserContextIDs []string }
	if err := b.devTools.Conn.Call(ctx, "", "Target.getBrowserContexts", nil, &before); err != nil {
		return nil, err
	}
	if err := shared.create(options, pw.BrowserNewContextOptions{NoViewport: new(true), ColorScheme: pw.ColorSchemeNoOverride,
		ReducedMotion: pw.ReducedMotionNoOverride}); err != nil {
		return nil, err
	}
	shared.context.OnDialog(func(pw.Dialog) {}) // without a handler, Playwright dismisses them
	if err := b.devTools.Conn.Call(ctx, "", "Target.getBrowserContexts", nil, &after); err != nil {
		return nil, err
	}
	added := slices.DeleteFunc(after.BrowserContextIDs, func(id string) bool { return slices.Contains(before.BrowserContextIDs, id) })
	if len(added) != 1 {
		return nil, drivers.Errorf(codes.ConnectFailed, "another client opened a context in this browser at the same moment").Try("open again")
	}
	pages, err := b.devTools.NewContext(ctx, options, cdp.ContextLayout{ID: added[0], ForeignDownloads: true})
	return chromiumSession{pages, shared}, err
}

func (s chromiumSession) Close(ctx context.Context) error {
	s.Leave()
	return s.close(ctx)
}
