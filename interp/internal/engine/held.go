package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// checkHeldWrites keeps a step from acting in a tab whose writes wait for an answer, so that what was asked about stays so.
// A step that leaves the page drops them.
func (r *runner) checkHeldWrites(env *contract.Env, step *contract.Step) (output.Result, error) {
	traits := step.Traits()
	_, a := r.approvals.find(func(a *approval) bool { return a.state == waiting && a.held != nil && a.held.Tab == env.Tab })
	switch {
	case a == nil || !traits.UsesPage || traits.AnswersDialog:
	case traits.ReplacesPage:
		env.Tab.StopHeld("its page was left")
	case operatesPage(step) || drivers.CodeOf(env.Tab.Obstacle()) == codes.ConfirmationRequired:
		result, err := r.question(a)
		return result, contract.AsFailure(err).Prefixed("it has not run. From an earlier step, ")
	}
	return output.Result{}, nil
}

func (e *Engine) dropHeld(held *session.Held, why string) {
	if _, a := e.approvals.find(func(a *approval) bool { return a.held == held }); a != nil {
		e.drop(a, fmt.Sprintf("%s was waiting when %s", a, why))
	}
}

// cause is the latest step that could make a session's pages write.
type cause struct{ step *contract.Step }

func (r *runner) lastStepIn(env *contract.Env) *contract.Step {
	if step := session.Extra[cause](env.Tab.Session()).step; step != nil {
		return step
	}
	return contract.PageStep(env.Settings, "open", locator.Target{}, nil)
}

// release is the action that sends approved writes, so that what comes of them is waited for and judged as ever.
type release struct {
	contract.Answer
	contract.Resumes
	approval *approval
}

func releaseStep(a *approval) *contract.Step {
	return &contract.Step{Spec: &cli.Spec{Name: "send"}, Command: &release{approval: a}, Settings: a.step.Settings, Words: []string{"send"}}
}

func (c *release) Run(context.Context, *contract.Env) (result output.Result, err error) {
	if !c.approval.held.Release() {
		return result, drivers.Errorf(codes.WrongState, "the page has just given the request up, so it was not sent").Try("run the step again")
	}
	var lines []string
	for _, request := range c.approval.shown {
		lines = append(lines, request.Heading())
	}
	if result = output.Success(nil, "Sent").Quote(strings.Join(lines, "\n")); c.approval.unfinished {
		result = result.Warn("`%s` was cut short while the request waited; look at the page before you run any of it again",
			c.approval.step.Describe())
	}
	return result, nil
}

// answerOnTerminal asks at once about the writes at which a step has stopped, and goes on with the answer.
func (r *runner) answerOnTerminal(ctx context.Context, step *contract.Step, outcome contract.Outcome) contract.Outcome {
	for step.Settings.ConfirmInteractive && outcome.Failure != nil {
		needed, _ := output.Find[confirmationNeeded](outcome.Result)
		_, a := r.approvals.find(func(a *approval) bool { return a.id == needed.ConfirmationID && a.state == waiting })
		if a == nil {
			break
		}
		var result output.Result
		err := r.askOnTerminal(r.newEnv(ctx, step), "this request", a.subject.text)
		if err != nil {
			r.drop(a, "the person denied "+a.String())
		} else if result, err = r.approve(ctx, a); err == nil && (a.unfinished || a.step != step) {
			err = drivers.Errorf(codes.WrongState, "the request was approved and sent, but the step had stopped at it").
				Try("snapshot -i to see how far it got, and do the rest")
		}
		r.approvals.takeOutcomes(a.session(), new(enteredSessions)) // the step's own outcome says it
		if outcome.Result, outcome.Failure = result, nil; err != nil {
			outcome.Failure = contract.AsFailure(err)
		}
	}
	return outcome
}
