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
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

const (
	// openTimeout is how long a list has to show its options. filterTimeout is how long it has to filter them, once its requests have ended.
	openTimeout    = 800 * time.Millisecond
	filterTimeout  = 1200 * time.Millisecond
	maxListScreens = 500
	// maxListed is how many labels an error has, of the maxOffered that are kept for it.
	maxListed, maxOffered = 20, 2000
)

// Selection is what Select chose: the values of a native list's options, or the labels of a drawn one's.
type Selection struct {
	Values []string
	// Shows is what a drawn list holds, if that is not simply what was asked for.
	Shows []string
}

// alternativesOf lists the readings of a choice: first as written, since a label may contain "|", then each alternative that "|" separates.
func alternativesOf(words string) (alternatives []inpage.Wanted) {
	for _, alternative := range slices.Compact(append([]string{words}, describe.Alternatives(words)...)) {
		text, open := describe.Literal(alternative)
		// A label may also end in a star.
		if open {
			alternatives = append(alternatives, inpage.Wanted{Text: alternative})
		}
		alternatives = append(alternatives, inpage.Wanted{Text: text, Open: open})
	}
	return alternatives
}

// Select chooses options in a native list, or in one that a script draws.
func (a *Actor) Select(ctx context.Context, target locator.Target, wanted []string) (Selection, error) {
	var choosing inpage.Choosing
	for _, words := range wanted {
		choosing.Choices = append(choosing.Choices, alternativesOf(words))
	}
	var selected inpage.Selected
	var frame *session.Frame
	err := a.attempt(ctx, target, func(at inFrame) (err error) {
		frame = at.frame
		if selected, err = ask(ctx, at, inpage.Select, choosing); err == nil && selected.Missing != nil {
			return NotYet(NoSuchOption(selected.Labels, wanted[*selected.Missing]))
		}
		a.hoverToReveal(ctx, at, err)
		return err
	})
	selection := Selection{Values: selected.Values}
	if !slices.EqualFunc(selected.Labels, wanted, strings.EqualFold) && !slices.Equal(selected.Values, wanted) {
		selection.Shows = selected.Labels
	}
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
	// typed is the text that we put in its filter field, and original what that held before.
	typed, original string
}

func (c *chooser) chooseAll(ctx context.Context, wanted []string) (selection Selection, err error) {
	// All are found before any is chosen, so that a failure leaves the list as it was.
	found := make([]inpage.Wanted, len(wanted))
	for i, words := range slices.Backward(wanted) {
		if found[i], err = c.find(ctx, words); err != nil {
			c.giveUp(ctx)
			return selection, err
		}
	}
	var made []inpage.Choice
	for i, option := range found {
		choice, err := c.choose(ctx, option, i > 0)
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
	unconfirmed, err := c.pressOK(ctx, c.frame, inpage.ListButtons)
	if err == nil {
		err = c.close(ctx)
	}
	for _, choice := range made {
		choice.Unconfirmed = unconfirmed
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

// find brings the option that some words mean into view, and returns the alternative that it answers to.
func (c *chooser) find(ctx context.Context, words string) (inpage.Wanted, error) {
	alternatives := alternativesOf(words)
	for _, option := range alternatives {
		// Words with a bar or a star are seldom a label, so that is not worth a search.
		isUnlikely := len(alternatives) > 1 && !option.Open && (option.Text == words || strings.HasSuffix(option.Text, "*"))
		if err := c.reveal(ctx, option, !isUnlikely); err != nil || c.list.Option.Key != 0 || c.list.Held {
			return option, err
		}
	}
	labels := c.offered
	if len(labels) == 0 && !c.list.Filters {
		return inpage.Wanted{}, drivers.Errorf(codes.NoEffect, "it was clicked, but showed no options").Try("snapshot -i to see what it did")
	}
	return inpage.Wanted{}, NoSuchOption(labels, words)
}

// reveal opens the list and, if it may, searches it for an option that is not in view.
func (c *chooser) reveal(ctx context.Context, option inpage.Wanted, maySearch bool) error {
	if err := c.open(ctx, option); err != nil || c.isExact() || c.list.Held || !maySearch {
		return err
	}
	return c.search(ctx, option)
}

func (c *chooser) choose(ctx context.Context, option inpage.Wanted, isOutOfView bool) (choice inpage.Choice, err error) {
	if isOutOfView {
		err = c.reveal(ctx, option, true)
	}
	switch {
	case err != nil:
		return choice, err
	case c.list.Held && !c.isExact():
		// Many lists leave out what is chosen already.
		return inpage.Choice{Label: option.Text}, nil
	case c.list.Option.Key == 0:
		return choice, NoSuchOption(c.offered, option.Text)
	}
	choice = inpage.Choice{Label: c.list.Label, Typed: c.typed}
	if c.list.Chosen {
		return choice, c.clearFilter(ctx)
	}
	// The list may draw its options anew at any time.
	attempts := 0
	_, err = c.click(ctx, func() (inFrame, error) {
		if attempts++; attempts%4 == 0 {
			c.hoverListsEnd(ctx)
		}
		if err := c.look(ctx, option); err != nil || c.list.Option.Key == 0 {
			return inFrame{}, cmp.Or(err, NotYet(NoSuchOption(c.offered, option.Text)))
		}
		return pinnedIn(c.frame, c.list.Option), nil
	}, Click{Count: 1})
	c.typed = ""
	if err == nil {
		_, err = inpage.AwaitRest.Call(ctx, c.frame, nil)
	}
	return choice, Delivered(err)
}

// hoverListsEnd moves the pointer to the last visible option. Some lists scroll back to the hovered option, and so advance only this way.
func (c *chooser) hoverListsEnd(ctx context.Context) {
	if last, err := inpage.LastOptionInView.Call(ctx, c.frame, nil); err == nil && last.Key != 0 {
		if found, err := c.aimAt(ctx, pinnedIn(c.frame, last), inpage.AimArgs{Gesture: inpage.Unguarded}); err == nil {
			_ = c.moveAndSettle(ctx, found, found.X, found.Y)
		}
	}
}

// pressOK confirms the choice in a popup that is still open and has a button for that. unconfirmed says that it has only others.
func (a *Actor) pressOK(ctx context.Context, frame *session.Frame,
	buttons inpage.Function[inpage.None, inpage.Buttons]) (unconfirmed bool, err error) {
	found, err := buttons.Call(ctx, frame, nil)
	ok := found.Pick(describe.ConfirmingButton)
	if ok == nil {
		return len(found.Buttons) > 0, err
	}
	if err = a.clickOn(ctx, pinnedIn(frame, ok.Pinned)); err == nil {
		_, err = inpage.AwaitRest.Call(ctx, frame, nil)
	}
	return false, err
}

func (c *chooser) isExact() bool { return c.list.Option.Key != 0 && !c.list.Loose }

func (c *chooser) giveUp(ctx context.Context) {
	if c.clearFilter(ctx) == nil {
		_ = c.close(ctx)
	}
}

// NoSuchOption lists a list's labels, the nearest to some words first.
func NoSuchOption(labels []string, words string) *drivers.Error {
	listed := inpage.Options{HasMore: len(labels) > maxListed}
	for _, label := range describe.NearestFirst(labels, words)[:min(len(labels), maxListed)] {
		listed.Labels = append(listed.Labels, shorten.To(label, 80))
	}
	return drivers.Errorf(codes.NotFound, "the list has no such option").Try(`a whole label, or its start and a star, as in "Par*"`).
		Showing(listed)
}

func (c *chooser) confirm(ctx context.Context, choice inpage.Choice) (shows []string, err error) {
	err = Retry(ctx, min(c.Timeout, settle.ControlUpdate), func() error {
		outcome, err := inpage.ChoiceOutcome.Call(ctx, c.frame, choice)
		if shows = outcome.Shows; err != nil || outcome.Stuck {
			return err
		}
		return NotYet(drivers.Errorf(codes.NoEffect, "the option was clicked, but the list does not show it as chosen").
			Quoting("it shows: " + strings.Join(shows, ", ")).Try("snapshot -i to see why"))
	})
	return shows, err
}
