package command

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/session"
	"github.com/agentbrowser/agent-browser/interp/internal/act"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Title returns a tab's title, or "" if the page does not give it in time.
func Title(ctx context.Context, tab *session.Tab, patience time.Duration) (title string) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	ctx, done, err := tab.Use(ctx)
	defer done()
	if err == nil {
		_ = act.CallIn(ctx, tab.Top(), "title", nil, &title)
	}
	return title
}

// Capture captures the current tab, again if a navigation cuts in.
func (e *Env) Capture(ctx context.Context, scan snapshot.Scan) (tree *snapshot.Tree, err error) {
	err = act.Retry(ctx, e.Patience, func() (err error) {
		if err = e.Tab.Ready(ctx); err == nil {
			tree, err = snapshot.Capture(ctx, e.Tab.Top(), scan)
		}
		return err
	})
	if err == nil && scan.Shown {
		e.Tab.Show()
	}
	return tree, err
}

// Screenshot captures the current tab with every stored secret blacked out; with all, every password too.
func (e *Env) Screenshot(ctx context.Context, shot drivers.Shot, all bool) ([]byte, error) {
	if secrets := e.Redactor.Values(); len(secrets) > 0 || all {
		if !e.Session.Can(drivers.IsolatedWorld) {
			secrets = []string{} // the page could read them; the fields that were given one are masked all the same
		}
		mask := func(secrets []string) (err error) {
			act.EachFrame(ctx, e.Tab.Top(), func(frame *session.Frame) bool {
				err = cmp.Or(err, act.CallIn(ctx, frame, "mask", act.Args{"secrets": secrets}, nil))
				return true
			})
			return err
		}
		defer func() { _ = mask(nil) }()
		if err := act.Retry(ctx, e.Patience, func() error { return mask(secrets) }); err != nil {
			return nil, err
		}
	}
	return e.Tab.Page.Screenshot(ctx, shot)
}

// WithPage adds a tab's title and address to a result.
func WithPage(ctx context.Context, result output.Result, tab *session.Tab) output.Result {
	// On a loaded machine, a page that has just arrived can take seconds to answer.
	title, url := Title(ctx, tab, 15*time.Second), tab.URL()
	return result.With("title", title).With("url", url).Quote(strings.TrimSpace(title + "\n" + url))
}

// Limit is the room that the renderer will have for more page text in a result, or 0 if it cuts nothing.
func (e *Env) Limit(sofar output.Result) int {
	if e.Settings.JSON && !e.Settings.Given("max-output") {
		return 0
	}
	room := e.Settings.MaxOutput
	for _, part := range sofar.Parts {
		if part.Page {
			room -= utf8.RuneCountInString(part.Text)
		}
	}
	return max(room, 1)
}

const (
	// A page has settled when requests and the DOM have been quiet this long; it gets settleCap to do so.
	settleQuiet = 120 * time.Millisecond
	settleCap   = 2500 * time.Millisecond
)

// AwaitCalm waits for the page to settle, and reports whether it did.
func (e *Env) AwaitCalm(ctx context.Context) bool {
	tab := e.Tab
	ctx, cancel := context.WithTimeout(ctx, settleCap)
	defer cancel()
	return act.Retry(ctx, settleCap, func() error {
		var quietFor float64
		err := cmp.Or(tab.AwaitQuiet(ctx, settleQuiet), act.CallIn(ctx, tab.Top(), "quietFor", nil, &quietFor))
		if err == nil && quietFor < float64(settleQuiet.Milliseconds()) {
			return act.NotYet(drivers.Errorf(Timeout, "the page keeps changing"))
		}
		return err
	}) == nil
}
