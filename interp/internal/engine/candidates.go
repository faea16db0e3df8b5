package engine

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/snapshot"
)

const (
	maxCandidates = 6
	listingTime   = time.Second
)

// withCandidates adds to a step's failure the elements that it may have meant, with refs.
func withCandidates(ctx context.Context, env *contract.Env, step *contract.Step, err error) error {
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
		if words == "" && env.Settings.Brief && failure.Code == codes.NotFound && target.Ref == 0 {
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
		candidates := describe.Find(items, words, purpose).Tied
		if len(candidates) == 0 {
			candidates = describe.Nearest(items, words, purpose, maxCandidates)
		}
		if len(candidates) > 0 {
			env.Tab.ShowUnasked()
			listed := *failure
			listed.Quote = env.Tab.Refs.List(tree, candidates[:min(len(candidates), maxCandidates)], env.Viewer().Form())
			return &listed
		}
	}
	return err
}
