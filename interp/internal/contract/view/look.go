package view

import (
	"context"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/snapshot"
	"github.com/agentbrowser/agent-browser/state"
)

// lookBudget is about how many characters of the page a look has, besides its menu. That is some 1,200 tokens.
const lookBudget = 4000

// Look tells briefly what has changed since the caller last saw the page or, of a new page, what matters most.
func (v Viewer) Look(ctx context.Context) (output.Result, error) {
	return v.LookNow(ctx, v.Tab.AwaitCalm(ctx))
}

// LookNow is Look once the page has been waited for. calm says whether that was of use.
func (v Viewer) LookNow(ctx context.Context, calm bool) (output.Result, error) {
	tab := v.Tab
	ctx, done, err := tab.Use(ctx)
	defer done()
	if err != nil {
		return output.Result{}, err
	}
	tree, err := v.CaptureUnasked(ctx, tab.Seen.Rescan())
	if err != nil {
		return output.Result{}, err
	}
	shown, address := session.Extra[shownSoFar](v.Tab.Session()), tab.URL()
	page, _, _ := strings.Cut(address, "#")
	how := snapshot.LookOptions{
		Budget: min(lookBudget, v.Settings.MaxOutput), Memory: &shown.menus, Site: state.OriginOf(address), Page: page, Typed: v.Typed,
	}
	if tree.SameDocument(tab.Seen) {
		how.Before = tab.Seen
	}
	printed := tab.Refs.Look(tree, how)
	if how.Before != nil && printed.Text == "" {
		printed = v.WithLooks(printed, v.actor().ChangedLooks(ctx, act.LastSnapshot))
	}
	tab.Seen = tree
	v.actor().WatchLooks(ctx, act.LastSnapshot)

	text := printed.Text
	if how.Before == nil || address != shown.address {
		text = strings.TrimSpace(shown.spell(shorten.WithoutUser(address)) + "\n" + text)
	}
	shown.address = address
	unchanged := text == ""
	text = strings.TrimSpace(text + "\n" + printed.Focus)
	result := output.Done(lookResult{Look: text, URL: address})
	if text != "" {
		result = WithNotice(result.Quote(text), printed)
	}
	if unchanged {
		result = result.Success("Nothing else changed")
	}
	if how.Before == nil {
		gaps := v.PageGaps(act.Gaps(ctx, tab.Top()))
		// A look is a part anyway; only that the page is not what it seems needs saying.
		result = WithGaps(result, slices.DeleteFunc(gaps, func(gap inpage.Gap) bool { return gap.Total > 0 || gap.Kind == "screen" }), false)
	}
	if !calm {
		result = result.Note("still busy; look again")
	}
	return result, nil
}

// shownSoFar is what a session's looks have told.
type shownSoFar struct {
	menus   snapshot.Memory
	address string
}

// spell leaves out the origin, if it is that of the last look.
func (s *shownSoFar) spell(address string) string {
	if origin := state.OriginOf(address); origin != "" && origin == state.OriginOf(s.address) {
		address = strings.TrimPrefix(address, origin)
	}
	return shorten.To(address, 120)
}
