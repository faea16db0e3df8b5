package playwright

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// base is a Playwright context, with what is done through Playwright on every browser: downloads and traces.
type base struct {
	browser *browser
	context pw.BrowserContext
	events  func(drivers.Event)
	release func()
	tracing atomic.Bool
	notices []string
}

// Notices implements drivers.Notifier.
func (b *base) Notices() []string { return b.notices }

func (b *base) create(options drivers.Options, settings pw.BrowserNewContextOptions) (err error) {
	settings.AcceptDownloads, settings.IgnoreHttpsErrors = new(true), &options.IgnoreHTTPSErrors
	if options.Proxy != "" {
		settings.Proxy = &pw.Proxy{Server: options.Proxy}
	}
	if b.context, err = b.browser.NewContext(settings); err != nil {
		return err
	}
	b.context.SetDefaultTimeout(0) // the step's own deadline applies
	b.context.OnDownload(func(download pw.Download) {
		b.events(drivers.Event{Detail: drivers.Download{URL: download.URL(), Filename: download.SuggestedFilename(),
			Save: func(ctx context.Context, to io.Writer) error {
				if err := viaFile(ctx, to, download.SaveAs); drivers.CodeOf(err) != codes.BrowserRefused {
					return err
				}
				return drivers.Errorf(codes.DownloadFailed, "the download was interrupted").Try("start it again")
			}}})
	})
	return nil
}

// viaFile copies what Playwright will only save to a path. It streams it there even from a server.
func viaFile(ctx context.Context, to io.Writer, save func(path string) error) error {
	folder, err := os.MkdirTemp("", "agent-browser-transfer")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "file.zip")
	if err := do(ctx, func() error { return save(path) }); err != nil {
		return err
	}
	return cdp.CopyFile(path, to)
}

var (
	_ drivers.Tracer   = (*base)(nil)
	_ drivers.Notifier = (*base)(nil)
)

// Trace implements drivers.Tracer.
func (b *base) Trace(ctx context.Context) (func(context.Context) ([]byte, error), error) {
	err := do(ctx, func() error {
		return b.context.Tracing().Start(pw.TracingStartOptions{Screenshots: new(true), Snapshots: new(true)})
	})
	b.tracing.Store(err == nil)
	return func(ctx context.Context) ([]byte, error) {
		b.tracing.Store(false)
		var archive bytes.Buffer
		err := viaFile(ctx, &archive, func(path string) error { return b.context.Tracing().Stop(path) })
		return archive.Bytes(), err
	}, err
}

// MarkStep implements drivers.Tracer.
func (b *base) MarkStep(name string) func() {
	if !b.tracing.Load() || b.context.Tracing().Group(name) != nil {
		return func() {}
	}
	return func() {
		// Playwright keeps the DOM only around its own calls, and one would wait on an open dialog.
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if pages := b.context.Pages(); len(pages) > 0 {
			_, _ = await(ctx, func() (any, error) { return pages[len(pages)-1].Evaluate("location.href") })
		}
		_ = b.context.Tracing().GroupEnd()
	}
}

// exitTimeout is a little over the 30 seconds after which Playwright kills a browser that has not exited.
const exitTimeout = 35 * time.Second

// close ends the context within ctx. A browser's exit takes seconds on a busy machine, so it has a limit of its own.
func (b *base) close(ctx context.Context) (err error) {
	if b.context != nil && b.browser.IsConnected() {
		err = do(ctx, func() error { return b.context.Close() })
	}
	exiting, cancel := context.WithTimeout(context.WithoutCancel(ctx), exitTimeout)
	defer cancel()
	if do(exiting, func() error { b.release(); return nil }) == nil && !b.browser.IsConnected() {
		return nil // the context went with its browser
	}
	return err
}
