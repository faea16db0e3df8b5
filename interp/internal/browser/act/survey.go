package act

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// surveyTimeout bounds a survey, which only adds remarks to what a step has found.
const surveyTimeout = 2 * time.Second

// survey collects what a function of the page script finds in a frame and the visible ones in it.
func survey[In, T any](ctx context.Context, frame *session.Frame, function inpage.Function[In, inpage.Survey[T]], args In) []T {
	ctx, cancel := context.WithTimeout(ctx, surveyTimeout)
	defer cancel()
	reply, _ := function.Call(ctx, frame, args)
	for _, owner := range reply.Frames {
		if child, err := enter(ctx, pinnedIn(frame, owner)); err == nil {
			reply.Found = append(reply.Found, survey(ctx, child, function, args)...)
		}
	}
	return reply.Found
}

// Gaps finds the gaps of a frame and of the frames in it.
func Gaps(ctx context.Context, frame *session.Frame) []inpage.Gap {
	return survey(ctx, frame, inpage.Gaps, nil)
}

// GapsDuring has a scan find the gaps too, which saves a trip to the page. With baseline, it sets LastSnapshot.
func GapsDuring(scan *snapshot.Scan, baseline bool) (found func() []inpage.Gap) {
	var mu sync.Mutex
	var all []inpage.Gap
	if scan.Also = inpage.GapsWithWalk; baseline {
		scan.Also = inpage.BaselineWithWalk
	}
	scan.Heard = func(reply json.RawMessage) {
		var gaps []inpage.Gap
		_ = json.Unmarshal(reply, &gaps)
		mu.Lock()
		defer mu.Unlock()
		all = append(all, gaps...)
	}
	return func() []inpage.Gap { return all }
}

// GapsOf finds the gaps that a target has or is a part of: all of its matches with each, else the one that is read.
func (a *Actor) GapsOf(ctx context.Context, target locator.Target, each bool) (gaps []inpage.Gap) {
	if at, err := a.locate(ctx, target); err == nil {
		gaps, _ = ask(ctx, at, inpage.GapsOf, inpage.GapsArgs{Each: each})
	}
	return gaps
}

// Baseline is a moment that the looks of a page are compared with.
type Baseline string

// The baselines.
const (
	BeforeAction Baseline = "action"
	LastSnapshot Baseline = "snapshot"
)

// WatchLooks sets a baseline to now.
func (a *Actor) WatchLooks(ctx context.Context, since Baseline) {
	survey(ctx, a.Tab.Top(), inpage.WatchLooks, inpage.Named{Name: string(since)})
}

// ChangedLooks lists what looks different.
func (a *Actor) ChangedLooks(ctx context.Context, since Baseline) []inpage.Look {
	return survey(ctx, a.Tab.Top(), inpage.ListLooks, inpage.Named{Name: string(since)})
}
