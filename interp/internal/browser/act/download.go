package act

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// MaxPDF is the largest PDF that is fetched from a page.
const MaxPDF = 32 << 20

// Download clicks a target, and returns once a download has begun. A PDF that the target embeds, or that the click opens in a tab, is
// fetched and counted as a download.
func (a *Actor) Download(ctx context.Context, target locator.Target, mark session.Mark) error {
	var frame *session.Frame
	var file *inpage.PDF
	err := a.attempt(ctx, target, func(at inFrame) (err error) {
		frame = at.frame
		file, err = ask(ctx, at, inpage.EmbeddedPDF, inpage.SizeLimit{Limit: MaxPDF})
		return err
	})
	if err == nil && file == nil {
		defer a.StandInForPickers(ctx, frame)()
		if err = a.Click(ctx, target, 1); err == nil {
			file, err = a.awaitFile(ctx, frame, mark)
		}
	}
	if file != nil {
		mark.AddDownload(drivers.Download{Filename: file.Name, Save: func(_ context.Context, to io.Writer) error {
			_, err := to.Write(file.Data)
			return err
		}})
	}
	return err
}

// awaitFile returns nil if a download begins. If a tab shows a PDF instead, it fetches that, and closes the tab or goes back.
func (a *Actor) awaitFile(ctx context.Context, clicked *session.Frame, mark session.Mark) (*inpage.PDF, error) {
	for seen := map[*session.Tab]int{}; ; {
		tab, err := mark.AwaitDownloadOrPage(ctx, seen)
		if tab == nil {
			return nil, err
		}
		frame, wanted := tab.Top(), inpage.ShownFile{Limit: MaxPDF}
		if tab != a.Tab && strings.HasPrefix(tab.URL(), "blob:") {
			// We may not be able to run scripts in the viewer's tab, but the page that made the blob can read it too.
			frame, wanted.Blob = clicked, tab.URL()
		}
		file, err := inpage.ShownPDF.Call(ctx, frame, wanted)
		if _, refused := errors.AsType[inpage.Refusal](err); refused {
			return nil, err
		}
		if file != nil {
			return file, mark.Leave(ctx, tab)
		}
	}
}
