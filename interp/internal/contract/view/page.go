package view

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// titleTimeout is how long a page has to give its title before the browser is asked.
const titleTimeout = 2 * time.Second

// Title returns a tab's title, or "" if neither the page nor the browser gives it in time. It fails only if one of them has died.
func (v Viewer) Title(ctx context.Context, tab *session.Tab) (title string, err error) {
	devTools, remembers := tab.Page.(drivers.DevToolsPage)
	timeout := v.Settings.ElementTimeout()
	if remembers {
		timeout = min(timeout/2, titleTimeout)
	}
	page, done, err := tab.Use(ctx)
	defer done()
	page, cancel := context.WithTimeout(page, timeout)
	defer cancel()
	if err == nil {
		title, err = inpage.Title.Call(page, tab.Top(), nil)
	}
	if err != nil && !hasDied(err) && remembers {
		ctx, cancel := context.WithTimeout(ctx, v.Settings.ElementTimeout())
		defer cancel()
		title, err = rememberedTitle(ctx, devTools)
	}
	if hasDied(err) {
		return "", err
	}
	return title, nil
}

func hasDied(err error) bool {
	return slices.Contains([]codes.Code{codes.BrowserLost, codes.TabCrashed, codes.SessionClosed}, drivers.CodeOf(err))
}

// maxRememberedTitle is less than the browser keeps, as its own cut has no mark.
const maxRememberedTitle = 2000

// rememberedTitle reads the history, which the browser keeps even while the page is busy or shows a dialog.
func rememberedTitle(ctx context.Context, page drivers.DevToolsPage) (string, error) {
	var history struct {
		CurrentIndex uint
		Entries      []struct{ Title string }
	}
	reply, err := page.CDP(ctx, "Page.getNavigationHistory", json.RawMessage("{}"))
	if err != nil || json.Unmarshal(reply, &history) != nil || history.CurrentIndex >= uint(len(history.Entries)) {
		return "", err
	}
	return shorten.To(history.Entries[history.CurrentIndex].Title, maxRememberedTitle), nil
}

// Capture captures the current tab, again if a navigation cuts in.
func (v Viewer) Capture(ctx context.Context, scan snapshot.Scan) (*snapshot.Tree, error) {
	tree, err := v.CaptureUnseen(ctx, scan)
	if err == nil && scan.Shown {
		v.Tab.Show()
	}
	return tree, err
}

// CaptureUnasked is Capture for what an action shows of the page after it.
func (v Viewer) CaptureUnasked(ctx context.Context, scan snapshot.Scan) (*snapshot.Tree, error) {
	scan.Shown = true
	tree, err := v.CaptureUnseen(ctx, scan)
	if err == nil {
		v.Tab.ShowUnasked()
	}
	return tree, err
}

// CaptureUnseen is Capture for a tree that the caller is not shown, or only in part.
func (v Viewer) CaptureUnseen(ctx context.Context, scan snapshot.Scan) (tree *snapshot.Tree, err error) {
	scan.Bridge = func(ctx context.Context, frame snapshot.Frame) error {
		return inpage.InstallBridge(ctx, frame.(*session.Frame))
	}
	if v.Redactor != nil {
		scan.Hide = v.Redactor.Redact
	}
	err = act.Retry(ctx, v.Settings.ElementTimeout(), func() (err error) {
		if err = v.Tab.Ready(ctx); err == nil {
			tree, err = snapshot.Capture(ctx, v.Tab.Top(), scan)
		}
		return err
	})
	return tree, err
}

// WithPage adds a tab's title and address to a result. It fails if the tab has died, as the page is then not there to be used.
func (v Viewer) WithPage(ctx context.Context, result output.Result, tab *session.Tab) (output.Result, error) {
	title, err := v.Title(ctx, tab)
	if err != nil {
		return output.Result{}, err
	}
	url := tab.URL()
	return result.Routine(output.Quote(pageIdentity{Title: title, URL: url}, strings.TrimSpace(title+"\n"+url))), nil
}

// WithNotice adds to a result what a snapshot left out, and how to go on.
func WithNotice(result output.Result, printed snapshot.Printed) output.Result {
	if printed.Notice == "" {
		return result
	}
	return result.With(noticeField{printed.Notice}).Note("%s", printed.Notice)
}
