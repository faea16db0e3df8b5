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
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Filler fills in one form, and gathers what its steps had to say.
type Filler struct {
	Env    *contract.Env
	Result output.Result
	// Literal says that a | or * in a value is plain text, and not a list of alternatives or a wildcard.
	Literal bool

	entries []entry
	done    []setting
}

// Set sets every field that it can, and fails if there is one that it cannot. It returns how many labels there were.
func (f *Filler) Set(ctx context.Context, pairs []Pair) (labels int, err error) {
	var page describe.Page
	if slices.ContainsFunc(pairs, func(pair Pair) bool { return len(pair.cuts) > 1 }) {
		err = f.inPage(ctx, locator.Target{}, func(ctx context.Context, env *contract.Env) error {
			items, err := env.Finder().Items(ctx)
			page = describe.Read(items)
			return err
		})
	}
	if f.entries = entriesOf(pairs, page); err != nil {
		return len(f.entries), err
	}
	return len(f.entries), f.setAll(ctx)
}

func (f *Filler) setAll(ctx context.Context) error {
	var failures failures
	for _, e := range f.entries {
		if err := failures.add(e.label, f.set(ctx, e)); err != nil {
			return err
		}
	}
	if failures.first == nil {
		if err := f.verify(ctx, &failures); err != nil {
			return err
		}
	}
	return failures.joined()
}

// failures are those of single fields, after which the others are still worth trying.
type failures struct {
	first    *drivers.Error
	messages []string
}

// FailedField is the detail of a form's failure: the label of the first field that could not be set.
type FailedField string

// add keeps a field's failure, and returns any other.
func (all *failures) add(label string, err error) error {
	if err == nil {
		return nil
	}
	failure := contract.AsFailure(err)
	if !slices.Contains([]codes.Code{
		codes.NotFound, codes.Ambiguous, codes.BadValue, codes.NoEffect, codes.NotActionable, codes.NotVisible, codes.WrongElement,
	}, failure.Code) {
		return err
	}
	all.messages = append(all.messages, fmt.Sprintf("%q: %s", label, failure.Message))
	if all.first == nil {
		all.first = new(*failure).With(FailedField(label))
	} else if !strings.Contains(all.first.Quote, failure.Quote) {
		all.first.Quote = strings.TrimSpace(all.first.Quote + "\n" + failure.Quote)
	}
	return nil
}

func (all *failures) joined() error {
	if all.first == nil {
		return nil
	}
	all.first.Message = strings.Join(all.messages, "; ") + "; any other fields are set, and the form was not submitted"
	return all.first
}

func (f *Filler) set(ctx context.Context, e entry) error {
	for i, value := range e.values {
		item, inGroup, err := f.find(ctx, e, value)
		if err != nil {
			return err
		}
		target, s := "~"+e.label, setting{entry: e, item: item}
		switch {
		case inGroup:
			s.values, s.words = e.values[i:i+1], []string{"check", target + " " + value}
		case i > 0:
			return drivers.Errorf(codes.NotFound, "the group has no box for value %d", i+1).Try("a box's whole label")
		case e.secret != "":
			s.words = []string{"fill", "--leave", target, "--secret", e.secret}
		default:
			s.words, err = f.wordsFor(&item, target, e.values)
		}
		if err == nil {
			err = f.apply(ctx, &s)
		}
		// A field that failed still tells which form is meant.
		if f.done = append(f.done, s); err != nil || !inGroup {
			return err
		}
	}
	return nil
}

func (f *Filler) wordsFor(item *snapshot.Item, target string, values []string) ([]string, error) {
	_, isSwitch := spelling.Switch(values[0])
	isYesOrNo := len(values) == 1 && (isSwitch || values[0] == "")
	if describe.IsToggle(item) && !isYesOrNo {
		return nil, drivers.Errorf(codes.BadValue, "it is a box to tick").Try("yes or no")
	}
	words, err := commandFor(item, target, values)
	switch {
	case err != nil:
	case words[0] == "fill":
		words = slices.Insert(words, 1, "--leave")
	case words[0] == "select" && f.Literal:
		for i, value := range values {
			words[len(words)-len(values)+i] = describe.Escape(value)
		}
	}
	return words, err
}

// commandFor returns the command that gives values to a field of any kind. A box is checked unless its value is empty or says no.
func commandFor(item *snapshot.Item, target string, values []string) ([]string, error) {
	checked, isSwitch := spelling.Switch(values[0])
	_, notDate := spelling.Dates(values[0])
	saysNo := (isSwitch && !checked) || strings.TrimSpace(values[0]) == ""
	isDatePicker, clearsText := notDate == nil && item.HasPopup, values[0] == "" && item.Editable
	switch {
	case describe.IsToggle(item) && saysNo:
		return []string{"uncheck", target}, nil
	case describe.IsToggle(item):
		return []string{"check", target}, nil
	case item.TakesFiles:
		return slices.Concat([]string{"upload", "--", target}, values), nil
	case item.Role == "textbox" && len(values) == 1 && strings.HasPrefix(values[0], "#"): // what it pops up is a colour picker
	case describe.IsList(item) && !isDatePicker && !clearsText:
		return slices.Concat([]string{"select", "--", target}, values), nil
	case len(values) > 1:
		return nil, drivers.Errorf(codes.BadValue, "it takes one value").Try("give its label once")
	}
	return []string{"fill", "--", target, values[0]}, nil
}

// find waits for the field that takes one of an entry's values, as an earlier field may reveal it.
func (f *Filler) find(ctx context.Context, e entry, value string) (item snapshot.Item, inGroup bool, err error) {
	if e.item != nil {
		return *e.item, namesBox(e.item, value), nil
	}
	target := locator.Of(locator.Part{Kind: "words", Value: e.label})
	if target.Purpose = string(describe.Field); f.Literal {
		value = describe.Escape(value)
	}
	var scopes []scope
	var rival string
	var isElsewhere bool
	var boxes []string
	search := func(items []snapshot.Item) (found describe.Found) {
		page := describe.Read(items)
		scopes = likeliestScopes(items, page, f.entries, f.done)
		inside := page.Where(anyOf(scopes))
		if found, inGroup = findField(inside, e, value); found.Winner != nil {
			rival = rivalOf(inside, found, e, f.entries, f.done)
		} else {
			anywhere, _ := findField(page, e, value)
			if !found.IsThere() {
				isElsewhere, boxes = anywhere.IsThere(), inside.BoxesOf(e.label)
			}
		}
		found.Exact = found.Exact || (inGroup && found.Whole)
		return found
	}
	err = f.inPage(ctx, target, func(ctx context.Context, env *contract.Env) error {
		return env.Actor().Await(ctx, func() (err error) {
			rival, isElsewhere, boxes = "", false, nil
			switch item, err = env.Finder().FindBy(ctx, target, search); {
			case err != nil && len(boxes) > 0:
				return act.NotYet(act.NoSuchOption(boxes, value))
			case isElsewhere || (err == nil && !anyOf(scopes)(&item)):
				return act.NotYet(drivers.Errorf(codes.NotFound, "it is not in the form that has the other labels, or is behind a dialog").
					Try("a command for each form; close a dialog first"))
			case rival != "":
				return act.NotYet(drivers.Errorf(codes.NotFound, "it fits only the field that %q is for", rival).Try("each field's whole label"))
			}
			return err
		})
	})
	return item, inGroup, err
}

// setting is what was done to one field.
type setting struct {
	entry
	item  snapshot.Item
	words []string
	// state is what the field held afterwards. It is nil if the field went away, as a table cell's editor does.
	state *inpage.State
}

func (f *Filler) apply(ctx context.Context, s *setting) error {
	if err := f.step(ctx, &s.item.Element, s.words...); err != nil || s.item.TakesFiles {
		return err
	}
	return f.inPage(ctx, locator.Target{}, func(ctx context.Context, _ *contract.Env) (err error) {
		s.state, err = act.StateOf(ctx, s.item.Element)
		return err
	})
}

// step runs a command. Its target means an element, if one is given.
func (f *Filler) step(ctx context.Context, on *snapshot.Element, words ...string) error {
	settings := *f.Env.Settings
	if settings.Diff = false; words[0] != "click" && words[0] != "press" {
		settings.Response = ""
	}
	steps, err := f.Env.Runner.Plan([]chain.Link{{Words: words}}, &settings)
	if err != nil {
		return err
	}
	for _, target := range steps[0].Targets() {
		target.Element = cmp.Or(on, target.Element)
	}
	return f.run(ctx, steps[0])
}

func (f *Filler) run(ctx context.Context, step *contract.Step) error {
	failure := f.Env.Runner.Run(ctx, []*contract.Step{step}, func(_ *contract.Step, outcome contract.Outcome) {
		f.Result.Origin = outcome.Result.Origin
		f.Result = f.Result.Then(outcome.Result)
	})
	if failure != nil {
		return failure
	}
	return nil
}

// inPage reads the page as a step of its own. about is the target whose candidates a failure lists.
func (f *Filler) inPage(ctx context.Context, about locator.Target, read func(context.Context, *contract.Env) error) error {
	return f.run(ctx, contract.PageStep(f.Env.Settings, "form", about, read))
}
