package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/locator"
	"github.com/agentbrowser/agent-browser/interp/internal/session"
	"github.com/agentbrowser/agent-browser/interp/internal/settle"
)

const (
	// openPatience is how long a list has to show its options; filterPatience, to answer what was typed once requests have ended.
	openPatience   = 800 * time.Millisecond
	filterPatience = 1200 * time.Millisecond
	maxListScreens = 500
	maxListed      = 20
)

// Selection is what Select chose: the values of a native list's options, or the labels of a drawn one's.
type Selection struct {
	Values []string
	// Shows is what a drawn list holds, if that is not simply what was asked for.
	Shows []string
}

// Select chooses options in a native list, or in one that a script draws.
func (a *Actor) Select(ctx context.Context, target locator.Target, wanted []string) (Selection, error) {
	var selected inpage.Selected
	var frame *session.Frame
	err := a.attempt(ctx, target, func(at inFrame) (err error) {
		frame = at.frame
		selected, err = ask(ctx, at, inpage.Select, inpage.Choices{Values: wanted})
		a.hoverToReveal(ctx, at, err)
		return err
	})
	selection := Selection{Values: selected.Values}
	if err == nil && selected.Drawn {
		selection, err = (&chooser{Actor: a, frame: frame}).chooseAll(ctx, wanted)
	}
	if err == nil {
		err = a.Flush(ctx)
	}
	if selection.Values == nil {
		selection.Values = wanted // a dialog may have cut the answer off
	}
	return selection, session.IgnoreDialog(err)
}

// chooser works one drawn list.
type chooser struct {
	*Actor
	frame *session.Frame
	list  inpage.List
	// offered are the labels that it had, for an error.
	offered []string
	// typed is in its filter, in place of original.
	typed, original string
}

func (c *chooser) chooseAll(ctx context.Context, wanted []string) (selection Selection, err error) {
	var made []inpage.Choice
	for i, words := range wanted {
		choice, err := c.choose(ctx, words)
		if err != nil {
			c.giveUp(ctx)
			if failure, ok := errors.AsType[*drivers.Error](err); ok && i > 0 {
				failure.Message += fmt.Sprintf(" (option %d; those before it were chosen)", i+1)
			}
			return selection, err
		}
		choice.Alone = len(wanted) == 1
		made, selection.Values = append(made, choice), append(selection.Values, choice.Label)
	}
	err = c.close(ctx)
	for _, choice := range made {
		if err == nil {
			selection.Shows, err = c.confirm(ctx, choice)
		}
	}
	if slices.Equal(selection.Shows, wanted) || len(selection.Shows) == 0 && slices.Equal(selection.Values, wanted) {
		selection.Shows = nil
	} else if len(selection.Shows) == 0 {
		selection.Shows = selection.Values
	}
	if drivers.CodeOf(err) == codes.StaleRef {
		return selection, nil // the choice led to another page
	}
	return selection, Delivered(err)
}

func (c *chooser) choose(ctx context.Context, words string) (choice inpage.Choice, err error) {
	if err = c.open(ctx, words); err == nil && !c.isExact() && !c.list.Held {
		err = c.search(ctx, words)
	}
	switch {
	case err != nil:
		return choice, err
	case c.list.Held && !c.isExact():
		// Many lists leave out what is chosen already.
		return inpage.Choice{Label: words}, nil
	case c.list.Option.Key == 0:
		return choice, c.noSuchOption()
	}
	choice = inpage.Choice{Label: c.list.Label, Typed: c.typed}
	if c.list.Chosen {
		return choice, c.clearFilter(ctx)
	}
	// The list may draw its options anew at any time.
	_, err = c.click(ctx, func() (inFrame, error) {
		if err := c.look(ctx, words); err != nil || c.list.Option.Key == 0 {
			return inFrame{}, cmp.Or(err, error(inpage.Refuse("no option", "")))
		}
		return pinnedIn(c.frame, c.list.Option), nil
	}, Click{Count: 1})
	c.typed = ""
	if err == nil {
		_, err = inpage.AwaitRest.Call(ctx, c.frame, nil)
	}
	return choice, Delivered(err)
}

func (c *chooser) isExact() bool { return c.list.Option.Key != 0 && !c.list.Loose }

func (c *chooser) giveUp(ctx context.Context) {
	if c.clearFilter(ctx) == nil {
		_ = c.close(ctx)
	}
}

func (c *chooser) noSuchOption() error {
	labels := c.offered
	if len(labels) == 0 {
		labels = c.list.Labels
	}
	if len(labels) == 0 && !c.list.Filters {
		return drivers.Errorf(codes.NoEffect, "it was clicked, but showed no options").Try("snapshot -i to see what it did")
	}
	failure := drivers.Errorf(codes.NotFound, "the list has no such option").Try("one of its labels, or type TARGET TEXT --diff to see more")
	quoted := make([]string, min(len(labels), maxListed))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%.80q", labels[i])
	}
	if len(labels) > maxListed {
		quoted = append(quoted, "…")
	}
	return failure.Quoting("options: " + cmp.Or(strings.Join(quoted, ", "), "none for these words"))
}

func (c *chooser) confirm(ctx context.Context, choice inpage.Choice) (shows []string, err error) {
	err = Retry(ctx, min(c.Patience, settle.Change), func() error {
		outcome, err := inpage.ChoiceOutcome.Call(ctx, c.frame, choice)
		if shows = outcome.Shows; err != nil || outcome.Stuck {
			return err
		}
		return NotYet(drivers.Errorf(codes.NoEffect, "the option was clicked, but the list does not show it as chosen").
			Quoting("it shows: " + strings.Join(shows, ", ")).Try("snapshot -i to see why"))
	})
	return shows, err
}
