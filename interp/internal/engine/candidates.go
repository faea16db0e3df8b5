package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/snapshot"
)

const (
	maxCandidates = 6
	listingTime   = time.Second
)

// candidates is the detail of a failure to find one element: those that may have been meant, and their lines with refs.
type candidates struct {
	items []snapshot.Item
	lines string
}

func (c candidates) String() string { return c.lines }

// withCandidates adds to a step's failure the elements that it may have meant, with refs.
func withCandidates(ctx context.Context, env *contract.Env, step *contract.Step, err error) error {
	failure, ok := errors.AsType[*drivers.Error](err)
	_, isAboutOption := drivers.DetailOf[inpage.Options](err)
	isUnresolved := ok && (failure.Code == codes.NotFound || failure.Code == codes.Ambiguous)
	if !isUnresolved || isAboutOption {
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
		if isLocator := words == "" && target.Ref == 0; isLocator && env.Settings.Brief && failure.Code == codes.NotFound {
			last := target.Parts[len(target.Parts)-1]
			words = cmp.Or(last.Name, last.Value)
		}
		if count, _ := env.Actor().Count(ctx, *target); words == "" || count.Visible == 1 {
			continue
		}
		tree, unread := env.Viewer().CaptureUnseen(ctx, snapshot.Scan{Hints: true, Shown: true})
		if unread != nil {
			return err
		}
		items, purpose := tree.Items(), describe.Purpose(target.Purpose)
		found := describe.Find(items, words, purpose).Tied
		if len(found) == 0 {
			found = describe.Nearest(items, words, purpose, maxCandidates)
		}
		if len(found) > 0 {
			env.Tab.ShowUnasked()
			shown := found[:min(len(found), maxCandidates)]
			return new(*failure).Showing(candidates{shown, env.Tab.Refs.List(tree, shown, env.Viewer().Form())})
		}
	}
	return err
}
