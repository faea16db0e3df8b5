package finder

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/decide"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// State is the current page as a decider is given it.
func (f Finder) State(ctx context.Context) (string, error) {
	seen, err := inpage.ReadSituation.Call(ctx, f.Tab.Top(), nil)
	return decide.StateOf(seen.Title, shorten.WithoutUser(f.Tab.URL()), seen.Text), err
}

// Consult asks the operator's decider, if there is one, which item some words mean. It returns nil unless that is confident.
func (f Finder) Consult(ctx context.Context, items []snapshot.Item, words string, purpose describe.Purpose) *snapshot.Item {
	decider, err := decide.Remote(f.Settings, f.Redactor)
	f.Search.deciderFailure = err
	thresholds, err := decide.ThresholdsFor(f.Tab.URL(), f.Settings.DeciderConfidence)
	if decider == nil || err != nil {
		return nil
	}
	offered := describe.Find(items, words, purpose).Tied
	if len(offered) == 0 {
		offered = describe.Likeliest(items, words, purpose, decide.MaxOptions)
	}
	question := decide.Question{Kind: decide.Choice, Text: fmt.Sprintf("Which element is meant by: %s %q?", purpose, words)}
	if question.State, err = f.State(ctx); err != nil || len(offered) == 0 || len(offered) > decide.MaxOptions {
		return nil
	}
	for _, item := range offered {
		label := fmt.Sprintf("%s %q %s", item.Role, cmp.Or(item.Name, item.Label, item.Guess),
			strings.Join(slices.Concat(item.Row, item.Sections), " "))
		question.Options = append(question.Options, decide.Option{Label: label})
	}
	answer, err := decider.Decide(ctx, question)
	if err != nil {
		f.Search.deciderFailure = err
		return nil
	}
	if index, confidence := answer.Best(); confidence >= thresholds[decide.Target] {
		return &offered[index]
	}
	return nil
}

// WithDeciderFailure tells why the decider gave no answer, if it was consulted and failed.
func (f Finder) WithDeciderFailure(result output.Result) output.Result {
	if f.Search.deciderFailure == nil {
		return result
	}
	return result.Tell("the decider failed", f.Search.deciderFailure.Error())
}

// consultOnce is Consult for a step that acts. Unless elements tie, it waits for a quiet page, as the one that is named may yet come.
func (f Finder) consultOnce(ctx context.Context, items []snapshot.Item, target locator.Target, tied bool) *snapshot.Item {
	if !f.Settings.HasRemoteDecider() || target.Purpose == "" || f.WordsOnly {
		return nil
	}
	item, asked := f.Search.consulted[target.String()]
	if !asked && (tied || f.isQuiet(ctx, settle.Prompt)) {
		if f.Search.consulted == nil {
			f.Search.consulted = map[string]*snapshot.Item{}
		}
		item = f.Consult(ctx, items, target.Description(), describe.Purpose(target.Purpose))
		f.Search.consulted[target.String()] = item
	}
	return item
}

// Guess finds what a locator that no longer matches was meant for, by its words. It returns nil unless one element clearly is.
func (f Finder) Guess(ctx context.Context, words string, purpose describe.Purpose) (*snapshot.Item, error) {
	items, err := f.Items(ctx)
	if err != nil {
		return nil, err
	}
	if winner := describe.Find(items, words, purpose).Winner; winner != nil {
		return winner, nil
	}
	return f.Consult(ctx, items, words, purpose), nil
}
