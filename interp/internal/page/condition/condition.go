// Package condition is the one way to state something that is so on a page, or not yet: for wait, expect, handoff,
// a task's --done-when and the check of a restored login.
package condition

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/glob"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// Condition compares what is so, as text, with what is expected.
type Condition struct {
	// Name says what is compared, as in: expected count "3".
	Name, Expected string
	Read           Reader
	// Accepts, if nil, accepts only Expected.
	Accepts func(actual string) bool
}

// Reader returns what is so now.
type Reader func(context.Context, *act.Actor) (string, error)

// Check looks once.
func (c Condition) Check(ctx context.Context, actor *act.Actor) (holds bool, actual string, err error) {
	if actual, err = c.Read(ctx, actor); err != nil {
		return false, actual, err
	}
	if c.Accepts != nil {
		return c.Accepts(actual), actual, nil
	}
	return actual == c.Expected, actual, nil
}

// AllHold looks once at each condition. One that cannot be checked does not hold.
func AllHold(ctx context.Context, actor *act.Actor, conditions ...Condition) bool {
	return !slices.ContainsFunc(conditions, func(c Condition) bool {
		holds, _, _ := c.Check(ctx, actor)
		return !holds
	})
}

// Matches holds when what is read contains a text, or fits a pattern with *.
func Matches(read Reader, pattern string) Condition {
	return Condition{Name: "a match for", Expected: pattern, Read: read, Accepts: glob.Compile(pattern).MatchString}
}

// Contains holds when what is read has a text in it or, with exact, is that text. Runs of white space count as one.
func Contains(read Reader, text string, exact bool) Condition {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return Condition{Name: "text", Expected: text, Read: read, Accepts: func(actual string) bool {
		mayBePart := !exact && text != ""
		return squeeze(actual) == squeeze(text) || (mayBePart && strings.Contains(squeeze(actual), squeeze(text)))
	}}
}

// AddressMatches holds when the tab's address matches a pattern.
func AddressMatches(pattern string) Condition { return Matches(Address, pattern) }

// PageShows holds when the selected frame, or one in it, shows a text.
func PageShows(text string) Condition {
	return is("shown", true, func(ctx context.Context, actor *act.Actor) (bool, error) {
		return actor.ShowsText(ctx, text), context.Cause(ctx)
	})
}

// Truthy holds when a script gives a truthy value.
func Truthy(source string) Condition {
	return is("truthy", true, func(ctx context.Context, actor *act.Actor) (bool, error) { return actor.Holds(ctx, source) })
}

// Visible holds when some element of a target is visible or, if that is not wanted, when none is.
func Visible(target locator.Target, wanted bool) Condition {
	return counted("visible", wanted, target, func(count inpage.Matches) bool { return count.Visible > 0 })
}

// Attached is Visible for being in the document at all.
func Attached(target locator.Target, wanted bool) Condition {
	return counted("attached", wanted, target, func(count inpage.Matches) bool { return count.Attached > 0 })
}

// Count holds when so many elements match a target.
func Count(target locator.Target, wanted int) Condition {
	return counted("count", wanted, target, func(count inpage.Matches) int { return count.Attached })
}

func counted[T bool | int](name string, wanted T, target locator.Target, pick func(inpage.Matches) T) Condition {
	return is(name, wanted, func(ctx context.Context, actor *act.Actor) (T, error) {
		count, err := actor.Count(ctx, target)
		return pick(count), err
	})
}

func is[T bool | int](name string, wanted T, read func(context.Context, *act.Actor) (T, error)) Condition {
	return Condition{Name: name, Expected: fmt.Sprint(wanted), Read: func(ctx context.Context, actor *act.Actor) (string, error) {
		actual, err := read(ctx, actor)
		return fmt.Sprint(actual), err
	}}
}

// Address is the Reader of the tab's address.
func Address(_ context.Context, actor *act.Actor) (string, error) { return actor.Tab.URL(), nil }

// Title is the Reader of the tab's title.
func Title(ctx context.Context, actor *act.Actor) (string, error) {
	return inpage.Title.Call(ctx, actor.Tab.Top(), nil)
}

// Property returns the Reader of something about an element.
func Property[In, Out any](target locator.Target, property inpage.ElementFunction[In, Out], args In) Reader {
	return func(ctx context.Context, actor *act.Actor) (string, error) {
		value, err := act.On(ctx, actor, target, property, args)
		if text, optional := any(value).(*string); optional && text != nil {
			return *text, err
		}
		return fmt.Sprint(value), err
	}
}
