// Package finder finds on the live page what plain words mean, and asks the operator's decider where the words leave it open.
package finder

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/view"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Finder finds elements in one tab. It implements act.Finder.
type Finder struct {
	Tab      *session.Tab
	Settings *config.Settings
	Redactor *secret.Redactor
	// WordsOnly keeps the decider out: a check must not guess, and a flow must do the same each time.
	WordsOnly bool
	Search    *Search
}

// Search is what a step has found by description.
type Search struct {
	calmed bool
	// picked has a line for each element that was taken although the words were not simply its name.
	picked map[string]string
	// consulted has the decider's answer for each description that it was asked about.
	consulted map[string]*snapshot.Item
	// deciderFailure is why the decider gave no answer when it was last asked.
	deciderFailure error
}

// Items lists what the page has that words could mean.
func (f Finder) Items(ctx context.Context) ([]snapshot.Item, error) {
	tree, err := view.Viewer{Tab: f.Tab, Settings: f.Settings, Redactor: f.Redactor}.CaptureUnseen(ctx, snapshot.Scan{Hints: true})
	if err != nil {
		return nil, err
	}
	return tree.Items(), nil
}

// Find implements act.Finder.
func (f Finder) Find(ctx context.Context, target locator.Target) (snapshot.Item, error) {
	return f.FindBy(ctx, target, func(items []snapshot.Item) describe.Found {
		return describe.Find(items, target.Description(), describe.Purpose(target.Purpose))
	})
}

// FindBy is Find with a search of the caller's own.
func (f Finder) FindBy(ctx context.Context, target locator.Target, search func([]snapshot.Item) describe.Found) (snapshot.Item, error) {
	items, err := f.Items(ctx)
	if err != nil {
		return snapshot.Item{}, err
	}
	found := search(items)
	// A better match may not have loaded yet, so after a doubtful one wait for the page, once, and search again.
	isWeakWinner := found.Winner != nil && (!found.Exact || found.Winner.InSiteChrome)
	if isDoubtful := isWeakWinner || len(found.Tied) > 0; isDoubtful && !f.Search.calmed {
		if f.Search.calmed = true; f.Tab.Await(ctx, settle.BeforeChoosing).HadPending {
			return f.FindBy(ctx, target, search)
		}
	}
	remark := ""
	if found.Winner == nil {
		found.Winner, remark = f.consultOnce(ctx, items, target, len(found.Tied) > 0), " (by the decider)"
	}
	switch {
	case found.OmitsRecord() && f.Tab.Tracker.FollowsBrokenEdit():
		return snapshot.Item{}, inpage.Final(drivers.Errorf(codes.Ambiguous, "the page threw after the last edit, so this row may be an old one").
			Try("the name with words of the row that you mean"))
	case found.Winner != nil:
		f.notePick(target, found, remark)
		return *found.Winner, nil
	case len(found.Tied) > 0:
		failure := drivers.Errorf(codes.Ambiguous, "%d elements fit", len(found.Tied)).Try("a ref, or words of its row")
		return snapshot.Item{}, act.Tie{Refusal: inpage.Final(failure), Count: len(found.Tied)}
	}
	return snapshot.Item{}, act.NotYet(drivers.Errorf(codes.NotFound, "nothing fits").
		Try(`a ref, or the whole name; "~a|b" takes the first that is there, and "~start*" leaves the end open`))
}

// notePick has the step's result say what a description was taken to mean, unless the words say it.
func (f Finder) notePick(target locator.Target, found describe.Found, remark string) {
	if f.Search.picked == nil {
		f.Search.picked = map[string]string{}
	}
	if delete(f.Search.picked, target.String()); found.Interpretation() != "" {
		f.Search.picked[target.String()] = fmt.Sprintf("%s: %s%s", target, found.Interpretation(), remark)
	}
}

// WithPicks says what each description was taken to mean, unless it was simply the element's name.
func (f Finder) WithPicks(result output.Result) output.Result {
	if len(f.Search.picked) == 0 {
		return result
	}
	picks := slices.Sorted(maps.Values(f.Search.picked))
	result = result.With(matchedField{picks})
	result = result.Aside(output.Quote(nil, strings.Join(picks, "\n")))
	return result
}

// isQuiet reports whether the page has neither changed nor had a request under way for a while.
func (f Finder) isQuiet(ctx context.Context, while time.Duration) bool {
	if f.Tab.Loading() || f.Tab.Tracker.QuietIn(while) > 0 {
		return false
	}
	quietFor, err := inpage.QuietFor.Call(ctx, f.Tab.Top(), nil)
	return err == nil && quietFor.Duration() >= while
}

type matchedField struct {
	Matched []string `json:"matched"`
}
