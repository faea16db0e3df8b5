package contract

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/decide"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// State is the current page as a decider is given it.
func (e *Env) State(ctx context.Context) (string, error) {
	seen, err := inpage.Situate.Call(ctx, e.Tab.Top(), nil)
	return decide.StateOf(seen.Title, WithoutUser(e.Tab.URL()), seen.Text), err
}

// Consult asks the operator's decider, if there is one, which item some words mean. It returns nil unless that is confident.
func (e *Env) Consult(ctx context.Context, items []snapshot.Item, words string, purpose describe.Purpose) *snapshot.Item {
	decider, err := decide.Remote(e.Settings, e.Redactor)
	e.search.deciderFailure = err
	thresholds, err := decide.ThresholdsFor(e.Tab.URL(), e.Settings.DeciderConfidence)
	if decider == nil || err != nil {
		return nil
	}
	offered := describe.Find(items, words, purpose).Tied
	if len(offered) == 0 {
		offered = describe.Likeliest(items, words, purpose, decide.MaxOptions)
	}
	question := decide.Question{Kind: decide.Choice, Text: fmt.Sprintf("Which element is meant by: %s %q?", purpose, words)}
	if question.State, err = e.State(ctx); err != nil || len(offered) == 0 || len(offered) > decide.MaxOptions {
		return nil
	}
	for _, item := range offered {
		label := fmt.Sprintf("%s %q %s", item.Role, cmp.Or(item.Name, item.Label, item.Guess),
			strings.Join(slices.Concat(item.Row, item.Sections), " "))
		question.Options = append(question.Options, decide.Option{Label: label})
	}
	answer, err := decider.Decide(ctx, question)
	if err != nil {
		e.search.deciderFailure = err
		return nil
	}
	if index, confidence := answer.Best(); confidence >= thresholds[decide.Target] {
		return &offered[index]
	}
	return nil
}

// WithDeciderFailure tells why the decider gave no answer, if it was consulted and failed.
func (e *Env) WithDeciderFailure(result output.Result) output.Result {
	if e.search.deciderFailure == nil {
		return result
	}
	return result.Tell("the decider failed", e.search.deciderFailure.Error())
}

// consultOnce is Consult for a step that acts, once the page has had time to bring what the words plainly name.
// A check is left to the words alone, as is a flow, which must do the same each time.
func (e *Env) consultOnce(ctx context.Context, items []snapshot.Item, target locator.Target, tied bool) *snapshot.Item {
	if !e.Settings.HasRemoteDecider() || target.Purpose == "" || e.Scope.InFlow() || e.Checks {
		return nil
	}
	item, asked := e.search.consulted[target.String()]
	if !asked && (tied || e.isQuiet(ctx, settle.Prompt)) {
		if e.search.consulted == nil {
			e.search.consulted = map[string]*snapshot.Item{}
		}
		item = e.Consult(ctx, items, target.Description(), describe.Purpose(target.Purpose))
		e.search.consulted[target.String()] = item
	}
	return item
}

// Guess finds what a locator that no longer matches was meant for, by its words. It returns nil unless one element clearly is.
func (e *Env) Guess(ctx context.Context, words string, purpose describe.Purpose) (*snapshot.Item, error) {
	items, err := e.Items(ctx)
	if err != nil {
		return nil, err
	}
	if winner := describe.Find(items, words, purpose).Winner; winner != nil {
		return winner, nil
	}
	return e.Consult(ctx, items, words, purpose), nil
}
