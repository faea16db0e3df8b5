package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// Scroll scrolls the page or, if within is given, the panel in or around it. It returns how far that went.
func (a *Actor) Scroll(ctx context.Context, within locator.Target, by inpage.Offset) (uint32, error) {
	if within.Given() {
		return On(ctx, a, within, inpage.ScrollAround, by)
	}
	return inpage.ScrollPage.Call(ctx, a.Tab.Frame(), by)
}

// ScrollUntil scrolls a screen at a time until a target is there, and brings that into view. At the end, it starts again
// from the other end, once, as the target may lie behind.
func (a *Actor) ScrollUntil(ctx context.Context, within locator.Target, way inpage.Offset, until locator.Target) (total uint32, err error) {
	way.Screen = true
	for lastMove, rewound := time.Now(), false; ; {
		count, err := a.Count(ctx, until)
		if err == nil && count.Visible > 0 {
			first := locator.Of(append(slices.Clone(until.Parts), locator.Part{Kind: "nth", Value: "0"})...)
			if count.Visible == 1 || until.Description() != "" {
				first = until
			}
			return total, a.Do(ctx, first, inpage.ScrollIntoView)
		}
		var moved uint32
		if err == nil {
			moved, err = a.Scroll(ctx, within, way)
		}
		if err == nil {
			err = a.awaitDrawn(ctx)
		}
		if total += moved; errors.Is(err, context.DeadlineExceeded) {
			return total, drivers.Errorf(codes.Timeout, "it had not appeared after %d px", total).Try("the same again, to go on from here")
		} else if err != nil {
			return total, err
		}
		if moved > 0 {
			lastMove = time.Now()
		} else if time.Since(lastMove) > settle.Response {
			const far = 1e8
			var behind uint32
			if !rewound {
				behind, err = a.Scroll(ctx, within, inpage.Offset{X: -far * cmp.Compare(way.X, 0), Y: -far * cmp.Compare(way.Y, 0)})
			}
			if err != nil {
				return total, err
			}
			if rewound || behind <= total+1 {
				return total, drivers.Errorf(codes.NotFound, "it is nowhere between one end and the other").
					Try("another locator, or name the list with -s")
			}
			rewound, lastMove = true, time.Now()
			if err := a.awaitDrawn(ctx); err != nil {
				return total, err
			}
		}
	}
}

// awaitDrawn lets a list fetch and draw the rows that have come into view.
func (a *Actor) awaitDrawn(ctx context.Context) error {
	for range 2 {
		if _, err := inpage.Paint.Call(ctx, a.Tab.Frame(), nil); err != nil {
			return err
		}
		quiet, cancel := context.WithTimeout(ctx, a.Timeout)
		_ = a.Tab.AwaitQuiet(quiet, 20*time.Millisecond)
		cancel()
	}
	return nil
}
