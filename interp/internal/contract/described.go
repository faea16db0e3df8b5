package contract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

const (
	maxCandidates = 6
	listingTime   = time.Second
)

// Seeker is a command that can use only some kinds of element, so that a description means one of those.
type Seeker interface{ Seeks() describe.Purpose }

// Chooser is a command that picks options, which a look then shows where the page has taken them.
type Chooser interface{ Choices() []string }

// Hedger is a command with texts in which a bar hedges and a star leaves the end open. TakeLiterally makes both plain text.
type Hedger interface{ TakeLiterally() }

// search is what a step has found by description.
type search struct {
	calmed bool
	// picked has a line for each element that was taken although the words were not simply its name.
	picked map[string]string
	// consulted has the decider's answer for each description that it was asked about.
	consulted map[string]*snapshot.Item
	// deciderFailure is why the decider gave no answer when it was last asked.
	deciderFailure error
}

func (e *Env) itemsOfPage(ctx context.Context, shown bool) (*snapshot.Tree, []snapshot.Item, error) {
	tree, err := e.capture(ctx, snapshot.Scan{Hints: true, Shown: shown})
	if err != nil {
		return nil, nil, err
	}
	return tree, tree.Items(), nil
}

// Items lists what the page has that words could mean.
func (e *Env) Items(ctx context.Context) ([]snapshot.Item, error) {
	_, items, err := e.itemsOfPage(ctx, false)
	return items, err
}

// Find implements act.Finder.
func (e *Env) Find(ctx context.Context, target locator.Target) (snapshot.Item, error) {
	return e.FindBy(ctx, target, func(items []snapshot.Item) describe.Found {
		return describe.Find(items, target.Description(), describe.Purpose(target.Purpose))
	})
}

// FindBy is Find with a search of the caller's own.
func (e *Env) FindBy(ctx context.Context, target locator.Target, search func([]snapshot.Item) describe.Found) (snapshot.Item, error) {
	items, err := e.Items(ctx)
	if err != nil {
		return snapshot.Item{}, err
	}
	found := search(items)
	// What is really meant may be yet to come, so a page that is still loading gets no benefit of the doubt.
	if doubtful := len(found.Tied) > 0 || found.Winner != nil && (!found.Exact || found.Winner.InSiteChrome); doubtful && !e.search.calmed {
		if e.search.calmed = true; e.Tab.Await(ctx, settle.BeforeChoosing).AtAll {
			return e.FindBy(ctx, target, search)
		}
	}
	remark := ""
	if found.Winner == nil {
		found.Winner, remark = e.consultOnce(ctx, items, target, len(found.Tied) > 0), " (by the decider)"
	}
	switch {
	case found.LeavesRecordUnsaid() && e.Tab.Tracker.FollowsBrokenEdit():
		return snapshot.Item{}, inpage.Final(drivers.Errorf(codes.Ambiguous, "the page threw after the last edit, so this row may be an old one").
			Try("the name with words of the row that you mean"))
	case found.Winner != nil:
		e.notePick(target, found, remark)
		return *found.Winner, nil
	case len(found.Tied) > 0:
		failure := drivers.Errorf(codes.Ambiguous, "%d elements fit", len(found.Tied)).Try("a ref, or words of its row")
		return snapshot.Item{}, act.Tie{Refusal: inpage.Final(failure), Count: len(found.Tied)}
	}
	return snapshot.Item{}, act.NotYet(drivers.Errorf(codes.NotFound, "nothing fits").
		Try(`a ref, or the whole name; "~a|b" takes the first that is there, and "~start*" leaves the end open`))
}

// notePick has the step's result say what a description was taken to mean, unless the words say it.
func (e *Env) notePick(target locator.Target, found describe.Found, remark string) {
	if e.search.picked == nil {
		e.search.picked = map[string]string{}
	}
	if delete(e.search.picked, target.String()); found.Taken() != "" {
		e.search.picked[target.String()] = fmt.Sprintf("%s: %s%s", target, found.Taken(), remark)
	}
}

// WithPicks says what each description was taken to mean, unless it was simply the element's name.
func (e *Env) WithPicks(result output.Result) output.Result {
	if len(e.search.picked) == 0 {
		return result
	}
	picks := slices.Sorted(maps.Values(e.search.picked))
	result = result.With(matchedField{picks})
	result.Parts = append(result.Parts, output.Part{Text: strings.Join(picks, "\n"), Page: true, Aside: true})
	return result
}

// WithCandidates adds to a step's failure the elements that it may have meant, with refs.
func (e *Env) WithCandidates(ctx context.Context, step *Step, err error) error {
	failure, ok := errors.AsType[*drivers.Error](err)
	if !ok || failure.Code != codes.NotFound && failure.Code != codes.Ambiguous || strings.HasPrefix(failure.Quote, "options:") {
		return err
	}
	// A short --timeout goes on waiting for the element, and leaves none for this.
	if deadline, bounded := ctx.Deadline(); bounded && time.Until(deadline) < listingTime {
		var cancel func()
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), listingTime)
		defer cancel()
	}
	for _, target := range step.Targets() {
		words := target.Description()
		if words == "" && e.Settings.Brief && failure.Code == codes.NotFound && target.Ref == 0 {
			last := target.Parts[len(target.Parts)-1]
			words = cmp.Or(last.Name, last.Value)
		}
		if count, _ := e.Actor().Count(ctx, *target); words == "" || count.Visible == 1 {
			continue
		}
		tree, items, unread := e.itemsOfPage(ctx, true)
		if unread != nil {
			return err
		}
		purpose := describe.Purpose(target.Purpose)
		candidates := describe.Find(items, words, purpose).Tied
		if len(candidates) == 0 {
			candidates = describe.Nearest(items, words, purpose, maxCandidates)
		}
		if len(candidates) > 0 {
			e.Tab.ShowUnasked()
			listed := *failure
			listed.Quote = e.Tab.Refs.List(tree, candidates[:min(len(candidates), maxCandidates)], e.View())
			return &listed
		}
	}
	return err
}

// View is the form in which the call wants lines of the page.
func (e *Env) View() snapshot.View { return snapshot.View{Brief: e.Settings.Brief && !e.Settings.JSON} }

// isQuiet reports whether the page has neither changed nor had a request under way for a while.
func (e *Env) isQuiet(ctx context.Context, while time.Duration) bool {
	if e.Tab.Loading() || e.Tab.Tracker.QuietIn(while) > 0 {
		return false
	}
	quietFor, err := inpage.QuietFor.Call(ctx, e.Tab.Top(), nil)
	return err == nil && quietFor.Duration() >= while
}
