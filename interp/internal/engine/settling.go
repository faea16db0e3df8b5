package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/debugger"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
)

// awaitEarlierSteps lets the page finish what a step must not cut off or come before. It fails if that was a save, and was refused.
func awaitEarlierSteps(ctx context.Context, env *contract.Env, step *contract.Step) (output.Result, error) {
	tab, moment := env.Tab, momentBefore(ctx, env, step)
	documents := tab.Documents()
	tab.Await(ctx, moment)
	if hasNavigated := tab.Loading() || tab.Documents() != documents; hasNavigated && !step.Traits().ReplacesPage {
		page, done, _ := tab.Use(ctx)
		defer done()
		if tab.Ready(page) == nil {
			tab.Await(ctx, moment)
		}
	}
	return judge.WithEarlierVerdict(ctx, env, output.Result{}, tab.Verdict(settle.VerdictOptions{}), "it has not run. In an earlier step, ")
}

func momentBefore(ctx context.Context, env *contract.Env, step *contract.Step) settle.Moment {
	traits := step.Traits()
	_, mayLeave := step.Command.(contract.Leaver)
	awaiter, awaits := step.Command.(contract.Awaiter)
	switch {
	case traits.ReplacesPage:
		return settle.BeforeLeaving
	case awaits && awaiter.AwaitsPresence():
		return settle.BeforeWaiting
	case traits.PartialInput || traits.Unseen:
		return settle.BeforeTyping
	case mayLeave && env.Tab.Tracker.HasTimers():
		page, done, _ := env.Tab.Use(ctx)
		defer done()
		if env.Actor().IsLink(page, *step.Targets()[0]) {
			return settle.BeforeLeaving
		}
	}
	return settle.BeforeStep
}

// finishCall adds to a call's last step what is still to come of its actions, as no later step would tell of that.
func (r *runner) finishCall(ctx context.Context, step *contract.Step, outcome contract.Outcome) contract.Outcome {
	for _, name := range slices.Sorted(maps.Keys(r.held)) {
		s := r.Sessions.Get(name)
		if outcome.Failure != nil || !r.acted[name] || s == nil || s.Active() == nil {
			continue
		}
		if isMidDrag := s.Active().Input.Button != ""; isMidDrag {
			continue
		}
		env := r.newEnv(ctx, step)
		env.Session, env.Tab = s, s.Active()
		result, err := r.finishSession(ctx, env, outcome.Result)
		if outcome.Result = result; err != nil {
			outcome.Failure = contract.AsFailure(err)
		}
	}
	return outcome
}

func (r *runner) finishSession(ctx context.Context, env *contract.Env, sofar output.Result) (output.Result, error) {
	ctx, unbind := env.Session.Bind(ctx)
	defer unbind()
	ctx, cancel := context.WithTimeout(ctx, env.Settings.Timeout)
	defer cancel()
	if !sofar.Printed {
		return judge.Finish(ctx, env, sofar, env.Session.Tabs(), settle.EndOfCall, "")
	}
	// Steps that have printed for themselves leave no result to add to.
	late, err := judge.Finish(ctx, env, output.Result{Origin: env.Tab.URL()}, env.Session.Tabs(), settle.EndOfCall, "")
	if err == nil {
		env.Runner.Renderer(env.Settings).PrintAsides(late)
		return sofar, nil
	}
	return late, err
}

// DescribeException implements contract.Runner.
func (*runner) DescribeException(ctx context.Context, env *contract.Env, thrown drivers.PageError) string {
	headline, _, _ := strings.Cut(thrown.Text, "\n    at ")
	headline = shorten.To(strings.Join(strings.Fields(headline), " "), 500)
	sites := debugger.SitesOf(thrown.Text)
	if len(sites) == 0 && thrown.URL != nil && *thrown.URL != "" {
		sites = []drivers.CallSite{{URL: *thrown.URL, Line: thrown.Line, Column: thrown.Column}}
	}
	if len(sites) == 0 {
		return headline
	}
	ctx, cancel := context.WithTimeout(ctx, settle.Stuck)
	defer cancel()
	inSession := *env
	inSession.Session = env.Tab.Session()
	return headline + " (" + debugger.Locate(ctx, &inSession, sites[0]).String() + ")"
}
