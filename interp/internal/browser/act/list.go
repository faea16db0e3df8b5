package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

func (c *chooser) look(ctx context.Context, option inpage.Wanted) (err error) {
	c.list, err = inpage.ListState.Call(ctx, c.frame, option)
	for _, label := range c.list.Labels {
		if len(c.offered) < maxOffered && !slices.Contains(c.offered, label) {
			c.offered = append(c.offered, label)
		}
	}
	return err
}

// await looks until the list is as wanted, or timeout has run out.
func (c *chooser) await(ctx context.Context, option inpage.Wanted, timeout time.Duration, ready func() bool) error {
	unready := NotYet(drivers.Errorf(codes.Timeout, "the list is not ready"))
	err := Retry(ctx, timeout, func() error {
		if err := c.look(ctx, option); err != nil || ready() {
			return err
		}
		return unready
	})
	if errors.Is(err, unready) {
		return context.Cause(ctx)
	}
	return err
}

// awaitAnswer is await for options that may come from a server, after a debounce.
func (c *chooser) awaitAnswer(ctx context.Context, option inpage.Wanted, timeout time.Duration, ready func() bool) error {
	if err := c.await(ctx, option, timeout/2, ready); err != nil || ready() {
		return err
	}
	quiet, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	_ = c.Tab.AwaitQuiet(quiet, 0)
	return c.await(ctx, option, timeout/2, ready)
}

// open tries the pointer and then a key or, if the control is out of the pointer's reach, the other way round.
func (c *chooser) open(ctx context.Context, option inpage.Wanted) error {
	if err := c.look(ctx, option); err != nil || c.list.Open {
		return err
	}
	byPointer := func() error { return c.clickOn(ctx, pinnedIn(c.frame, c.list.Opener)) }
	byKey := func() error {
		if _, unfocused := inpage.FocusFilter.Call(ctx, c.frame, nil); unfocused != nil {
			return nil
		}
		return c.tap(ctx, "ArrowDown", 1)
	}
	ways := []func() error{byPointer, byKey}
	if !c.list.Reachable {
		// The pointer must still be able to get there, or the keys would go behind whatever covers it.
		if _, err := c.click(ctx, func() (inFrame, error) { return pinnedIn(c.frame, c.list.Opener), nil }, Click{}); err != nil {
			return err
		}
		slices.Reverse(ways)
	}
	for i, way := range ways {
		if c.list.Open || i > 0 && c.list.Filters {
			break
		}
		if err := way(); err != nil {
			return err
		}
		if err := c.awaitAnswer(ctx, option, openTimeout, func() bool { return c.list.Open }); err != nil {
			return err
		}
	}
	if _, err := inpage.AwaitRest.Call(ctx, c.frame, nil); err != nil {
		return err
	}
	return c.look(ctx, option)
}

// search filters the list, or scrolls through it. It settles for a loose match only if there is no better one.
func (c *chooser) search(ctx context.Context, option inpage.Wanted) error {
	if !c.list.Filters {
		return c.scrollThrough(ctx, option)
	}
	// A server may know a place only by the start of its label.
	words := option.Text
	start := words[:strings.IndexAny(words+",", ",(")]
	for _, text := range slices.Compact([]string{words, cmp.Or(strings.TrimSpace(start), words)}) {
		if err := c.filterBy(ctx, text); err != nil {
			return err
		}
		if err := c.awaitAnswer(ctx, option, filterTimeout, c.isExact); err != nil || c.list.Option.Key != 0 {
			return err
		}
	}
	return c.scrollThrough(ctx, option)
}

func (c *chooser) scrollThrough(ctx context.Context, option inpage.Wanted) error {
	sawLoose := false
	for _, settle := range []bool{false, true} {
		for screen := 0; screen < maxListScreens; screen++ {
			moved, err := inpage.ScrollList.Call(ctx, c.frame, inpage.Rewind{ToStart: screen == 0})
			if err == nil && !moved {
				// The end may load more, and a list that is open may still be loading.
				known := c.list.Labels
				err = c.awaitAnswer(ctx, option, openTimeout/2, func() bool { return !slices.Equal(known, c.list.Labels) })
				if moved, _ = inpage.ScrollList.Call(ctx, c.frame, inpage.Rewind{}); err == nil && !moved && !c.isExact() {
					break
				}
			}
			if err == nil {
				err = c.look(ctx, option)
			}
			if err != nil || c.isExact() || settle && c.list.Loose {
				return err
			}
			sawLoose = sawLoose || c.list.Loose
		}
		if !sawLoose || c.list.Loose {
			break
		}
	}
	return nil
}

// filterBy ends with a real key, as some lists listen for nothing else.
func (c *chooser) filterBy(ctx context.Context, text string) error {
	held, err := inpage.FocusFilter.Call(ctx, c.frame, nil)
	if err != nil {
		return err
	}
	if c.typed == "" {
		c.original = held
	}
	c.typed = text
	characters := charactersOf(text)
	if len(characters) == 0 {
		return c.tap(ctx, "Delete", 1)
	}
	if last := len(characters) - 1; last > 0 {
		if err := c.Tab.Page.InsertText(ctx, string(characters[:last])); err != nil {
			return err
		}
	}
	return c.typeKey(ctx, characters[len(characters)-1])
}

func (c *chooser) clearFilter(ctx context.Context) error {
	if c.typed == "" {
		return nil
	}
	err := c.filterBy(ctx, c.original)
	c.typed = ""
	return err
}

// close shuts a list that has stayed open, as one with several choices does.
func (c *chooser) close(ctx context.Context) error {
	shut := func() bool { return c.list.Standing || !c.list.Open && !c.list.Expanded }
	// A needless Escape does harm only in a dialog.
	timeout := openTimeout / 6
	if c.list.InDialog {
		timeout = openTimeout / 2
	}
	if err := c.await(ctx, inpage.Wanted{}, timeout, shut); err != nil {
		return err
	}
	ways := []func() error{
		func() error { return c.tap(ctx, "Escape", 1) },
		func() error {
			_, err := inpage.LeaveList.Call(ctx, c.frame, inpage.Leaving{Outside: !c.list.InDialog})
			return err
		},
	}
	if c.list.InDialog {
		// Escape might close the dialog too, so use it only if the list covers its own control.
		ways = []func() error{ways[1], func() error {
			if !c.list.Reachable {
				return c.tap(ctx, "Escape", 1)
			}
			return c.clickOn(ctx, pinnedIn(c.frame, c.list.Opener))
		}}
	}
	for _, way := range ways {
		if shut() {
			break
		}
		if err := way(); err != nil {
			return err
		}
		if err := c.await(ctx, inpage.Wanted{}, openTimeout/2, shut); err != nil {
			return err
		}
	}
	if !shut() && c.list.Expanded && c.list.Open {
		return drivers.Errorf(codes.NoEffect, "the option was clicked, but the list stays open, and may save only when it closes").
			Try("click its own button, or something beside it")
	}
	return nil
}
