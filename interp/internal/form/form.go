// Package form fills in a form by its labels. Each field is set by an ordinary step, so every guard holds, and flows record it.
package form

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/locator"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
	"github.com/agentbrowser/agent-browser/interp/internal/spelling"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Entry is what one field is to get: a secret, or one value or more.
type Entry struct {
	Label, Secret string
	Values        []string
}

// Filler fills in one form, and gathers what its steps had to say.
type Filler struct {
	Env    *command.Env
	Result output.Result
	// last is the field that was set last, which tells what form is meant.
	last snapshot.Element
}

// Set sets every field that it can, and fails if there is one that it cannot.
func (f *Filler) Set(ctx context.Context, entries []Entry) error {
	var failed []string
	var first *drivers.Error
	for _, entry := range entries {
		err := f.set(ctx, entry)
		if err == nil {
			continue
		}
		failure := command.UsageFailure(err)
		if !slices.Contains(ofOneField, failure.Code) {
			return err
		}
		failed = append(failed, fmt.Sprintf("%q: %s", entry.Label, failure.Message))
		if first == nil {
			first = new(*failure)
		} else if !strings.Contains(first.Quote, failure.Quote) {
			first.Quote = strings.TrimSpace(first.Quote + "\n" + failure.Quote)
		}
	}
	if first == nil {
		return nil
	}
	first.Message = strings.Join(failed, "; ") + "; any other fields are set, and the form was not submitted"
	return first
}

// ofOneField are the failures after which the other fields are still worth trying.
var ofOneField = []drivers.Code{
	codes.NotFound, codes.Ambiguous, codes.BadValue, codes.NoEffect, codes.NotActionable, codes.NotVisible, codes.WrongElement,
}

func described(words string, purpose describe.Purpose) locator.Target {
	target := locator.Of(locator.Part{Kind: "words", Value: words})
	target.Purpose = string(purpose)
	return target
}

func (f *Filler) set(ctx context.Context, entry Entry) error {
	if entry.Secret != "" {
		if _, err := f.find(ctx, described(entry.Label, describe.Fill)); err != nil {
			return err
		}
		return f.step(ctx, "", "fill", "~"+entry.Label, "--secret", entry.Secret)
	}
	// "delivery=pick up" may name a field and its value, or a group and one of its boxes.
	inGroup := func(value string) locator.Target { return described(entry.Label+" "+value, describe.Toggle) }
	item, err := f.find(ctx, described(entry.Label, describe.Field), inGroup(entry.Values[0]))
	if err != nil {
		return err
	}
	if _, isSwitch := spelling.Switch(entry.Values[0]); describe.IsToggle(&item.Item) && (!isSwitch || item.byValue) {
		for _, value := range entry.Values {
			if err := f.step(ctx, "", "check", inGroup(value).String()); err != nil {
				return err
			}
		}
		return nil
	}
	words, err := Setting(&item.Item, "~"+entry.Label, entry.Values)
	if err != nil {
		return err
	}
	if describe.IsToggle(&item.Item) {
		return f.step(ctx, "", words...)
	}
	return f.step(ctx, describe.Field, words...)
}

// Setting returns the command that gives values to a field of any kind. A box is checked unless its value says no.
func Setting(item *snapshot.Item, target string, values []string) ([]string, error) {
	checked, isSwitch := spelling.Switch(values[0])
	_, notDate := spelling.Date(values[0])
	switch {
	case describe.IsToggle(item) && isSwitch && !checked:
		return []string{"uncheck", target}, nil
	case describe.IsToggle(item):
		return []string{"check", target}, nil
	case item.TakesFiles:
		return slices.Concat([]string{"upload", "--", target}, values), nil
	case item.Role == "textbox" && len(values) == 1 && strings.HasPrefix(values[0], "#"): // what it pops up is a colour picker
	case describe.IsList(item) && (notDate != nil || !item.HasPopup) && (values[0] != "" || !item.Editable):
		return slices.Concat([]string{"select", "--", target}, values), nil
	case len(values) > 1:
		return nil, drivers.Errorf(codes.BadValue, "it takes one value").Try("give its label once")
	}
	return []string{"fill", "--", target, values[0]}, nil
}

// field is an element that was found; byValue says that it took the value to find it.
type field struct {
	snapshot.Item
	byValue bool
}

// find waits for the first of some targets that the page has, as an earlier field may reveal it.
func (f *Filler) find(ctx context.Context, targets ...locator.Target) (found field, err error) {
	err = f.inPage(ctx, targets[0], func(ctx context.Context, env *command.Env) error {
		return env.Actor().Await(ctx, func() (first error) {
			for i, target := range targets {
				item, err := env.Find(ctx, target)
				// One box of a group may share words with the group's label.
				if i == 0 && err == nil && len(targets) > 1 && item.Role == "radio" {
					if better, missing := env.Find(ctx, targets[1]); missing == nil {
						item, i = better, 1
					}
				}
				if err == nil {
					found, f.last = field{item, i > 0}, item.Element
					return nil
				}
				first = cmp.Or(first, err)
			}
			return first
		})
	})
	return found, err
}

// step runs a command. purpose, if given, makes its description mean what find took it to.
func (f *Filler) step(ctx context.Context, purpose describe.Purpose, words ...string) error {
	settings := *f.Env.Settings
	if settings.Diff = false; words[0] != "click" && words[0] != "press" {
		settings.Response = ""
	}
	steps, err := f.Env.Runner.Plan([]chain.Link{{Words: words}}, &settings)
	if err != nil {
		return err
	}
	for _, target := range steps[0].Targets() {
		target.Purpose = cmp.Or(string(purpose), target.Purpose)
	}
	return f.run(ctx, steps[0])
}

func (f *Filler) run(ctx context.Context, step *command.Step) error {
	failure := f.Env.Runner.Run(ctx, []*command.Step{step}, func(_ *command.Step, outcome command.Outcome) {
		f.Result.Origin = outcome.Result.Origin
		outcome.Result.Parts = slices.DeleteFunc(outcome.Result.Parts, func(part output.Part) bool { return part.Text == "✓ Done" })
		f.Result = f.Result.Then(outcome.Result)
	})
	if failure != nil {
		return failure
	}
	return nil
}

// inPage reads the page as a step of its own. about is the target whose candidates a failure lists.
func (f *Filler) inPage(ctx context.Context, about locator.Target, read func(context.Context, *command.Env) error) error {
	return f.run(ctx, command.PageStep(f.Env.Settings, "form", about, read))
}
