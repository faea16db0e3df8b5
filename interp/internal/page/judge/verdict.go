// Package judge turns the verdict that package settle has made into a step's result, and so into its exit status.
package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// Begin starts an action in the step's tab. It fills in input's sites and AllowsErrors from env.
func Begin(ctx context.Context, env *contract.Env, input settle.Input) {
	input.Sites, input.AllowsErrors = slices.Concat(env.Scope.Sites()...), env.Settings.AllowErrors
	env.Mark = env.Tab.Begin(ctx, input)
}

// Landed is in the data of a step whose input reached the page, and did not work.
type Landed struct {
	Landed       bool `json:"landed"`
	MayHaveSaved bool `json:"mayHaveSaved"`
	// Earlier says that the input was an earlier step's.
	Earlier bool `json:"earlier,omitempty"`
}

// LandedIn returns what a failed step has to say of its input, if that landed.
func LandedIn(result output.Result) (Landed, bool) { return output.Find[Landed](result) }

// WithVerdict adds to a result a verdict on the step's own action.
func WithVerdict(ctx context.Context, env *contract.Env, result output.Result, verdict settle.Verdict) (output.Result, error) {
	return withVerdict(ctx, env, result, verdict, false)
}

// WithEarlierVerdict is WithVerdict for what has come of an earlier step. lead begins the error's message.
func WithEarlierVerdict(ctx context.Context, env *contract.Env, result output.Result, verdict settle.Verdict,
	lead string) (output.Result, error) {
	result, err := withVerdict(ctx, env, result, verdict, true)
	if err != nil {
		return result, contract.AsFailure(err).Prefixed("%s", lead)
	}
	return result, nil
}

func withVerdict(ctx context.Context, env *contract.Env, result output.Result, verdict settle.Verdict,
	earlier bool) (output.Result, error) {
	// If a guard stopped a write, report that: the page's own complaint is only its consequence.
	if stopped, err := env.Runner.CheckGate(env, false); err != nil {
		return result.Then(stopped), err
	}
	result = withNews(ctx, env, withRequests(result, verdict, earlier), verdict.News)
	if verdict.Busy {
		result = result.With(settledField{false}).
			Aside(output.Warning("The input landed, and the page is still at work on it; check what comes of that"))
	}
	failure := verdict.Failure()
	switch {
	case failure == nil:
		return result, nil
	case !verdict.Allowed:
		return result.With(Landed{Landed: true, MayHaveSaved: verdict.MayHaveSaved, Earlier: earlier}), failure
	}
	warning := output.Warning("%s", warningFor(verdict, failure))
	if failure.Quote != "" {
		warning = warning.Quote(failure.Quote)
	}
	if earlier {
		return result.Aside(warning), nil // what an earlier step did must not spoil this one's data
	}
	return result.Then(warning), nil
}

func warningFor(verdict settle.Verdict, failure *drivers.Error) string {
	switch {
	case len(verdict.Refused) > 0:
		return "A request failed, so this may not be saved; snapshot shows what the page says"
	case len(verdict.Open) > 0:
		return "A request is still open; wait --load networkidle before leaving the page"
	case len(verdict.Unsent) > 0:
		return "The form was not sent, as a field is invalid"
	}
	return strings.ToUpper(failure.Message[:1]) + failure.Message[1:]
}

func withRequests(result output.Result, verdict settle.Verdict, earlier bool) output.Result {
	late := verdict.Overdue
	if earlier {
		late = slices.Concat(verdict.Refused, verdict.Open, late)
	} else if len(verdict.Refused) > 0 {
		result = result.With(failedRequestsField{verdict.Refused})
	}
	if len(verdict.Open) > 0 && !earlier {
		result = result.With(openRequestsField{verdict.Open})
	}
	if len(verdict.Unsent) > 0 {
		result = result.With(formRefusedField{verdict.Unsent[0]})
	}
	if len(late) > 0 {
		result = result.With(earlierRequestsField{late})
	}
	if len(verdict.Overdue) > 0 {
		result = result.Aside(output.Warning("A request that an earlier step began has not succeeded"))
		result = result.Aside(output.Quote(nil, settle.List(verdict.Overdue)))
	}
	return result
}

// Finish waits in each tab of a session for what a moment calls for, and adds the verdicts on the earlier steps to a result.
// A tab in which another call is at work is left alone.
func Finish(ctx context.Context, env *contract.Env, result output.Result, tabs []*session.Tab,
	at settle.Moment, lead string) (output.Result, error) {
	var first error
	for _, tab := range tabs {
		if tab.InUse() {
			continue
		}
		if tab.Await(ctx, at); at == settle.EndOfCall && tab.Tracker.SeemsBlank() {
			tab.Await(ctx, settle.BeforeLooking) // it may only be loading
		}
		inTab := *env
		inTab.Tab = tab
		var err error
		result, err = WithEarlierVerdict(ctx, &inTab, result, tab.Verdict(settle.VerdictOptions{Final: at == settle.EndOfCall}), lead)
		if first == nil {
			first = err
		}
	}
	return result, first
}

// BeforeClosing lets what was begun in some tabs finish. They close whatever it returns.
func BeforeClosing(ctx context.Context, env *contract.Env, tabs ...*session.Tab) (output.Result, error) {
	result, err := Finish(ctx, env, output.Result{}, tabs, settle.BeforeLeaving, "it has closed. In an earlier step, ")
	if slices.ContainsFunc(tabs, func(tab *session.Tab) bool { return !tab.Borrowed && !tab.InUse() && tab.HasUnsaved(ctx) }) {
		result = result.With(UnsavedField{true}).Warn("The page said that it had unsaved changes, which are lost")
	}
	return result, err
}
