package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/locator"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
	"github.com/agentbrowser/agent-browser/interp/internal/policy"
	"github.com/agentbrowser/agent-browser/interp/internal/requests"
	"github.com/agentbrowser/agent-browser/interp/internal/session"
	"github.com/agentbrowser/agent-browser/interp/internal/writes"
)

// guardWrites gives a session the step's rule on writes, if that is tighter than its own.
func (r *runner) guardWrites(ctx context.Context, env *command.Env) error {
	rules, err := policy.Load(env.Settings, r.table)
	if err != nil {
		return err
	}
	if rules.OnWrites() != policy.Allow {
		if err := env.Need(drivers.HoldingRequests); err != nil {
			return err
		}
	}
	return env.Session.GuardWrites(ctx, rules.OnWrites(), env.Settings.SafeAddresses)
}

// requestOf returns the request that a step sends by itself, and not through the browser.
func (r *runner) requestOf(step *command.Step) (request drivers.Request, sends bool) {
	sender, sends := step.Command.(command.Sender)
	if !sends {
		return request, false
	}
	var page string
	if s := r.Sessions.Get(step.Settings.Session); s != nil && s.Active() != nil {
		page = s.Active().URL()
	}
	return sender.Request(page), true
}

// ownWrite is requestOf for a request that the session's gate would judge if it saw it, with the rule that holds for it.
func (r *runner) ownWrite(rules policy.Policy, step *command.Step) (request drivers.Request, rule policy.Verdict, isWrite bool) {
	request, sends := r.requestOf(step)
	if !sends {
		return request, policy.Allow, false
	}
	rule, safe := rules.OnWrites(), writes.Addresses(step.Settings.SafeAddresses)
	if s := r.Sessions.Get(step.Settings.Session); s != nil {
		if ofSession, itsSafe := s.WriteRule(); ofSession != policy.Allow {
			rule, safe = max(rule, ofSession), itsSafe
		}
	}
	return request, rule, writes.IsWrite(request) && !safe.Has(request)
}

// operatesPage is true of a step that does something in the page that is there, and so may make it write.
func operatesPage(step *command.Step) bool {
	traits := step.Traits()
	return traits.UsesPage && !traits.Opens &&
		(traits.Acts || slices.ContainsFunc(step.Effects(), func(e cli.Effect) bool { return e == cli.Interact || e == cli.Eval }))
}

// keepToReading refuses a page's writes from the first step that acts in it and may only read. That holds until the page is left, or
// until a step that may write acts in it. A page that is only opened may send what it likes, as many fetch their content by POST.
func keepToReading(ctx context.Context, env *command.Env, step *command.Step) error {
	isReading, traits := env.Scope.ReadOnly(), step.Traits()
	if !isReading || traits.Opens {
		env.Session.EndReading()
	}
	switch {
	case !operatesPage(step):
		return nil
	case isReading:
		return env.Tab.RefuseWrites(ctx)
	case traits.ReplacesPage:
		return nil
	}
	return env.Tab.AllowWrites(ctx)
}

// meetHeld keeps a step from acting in a tab whose writes wait for an answer, so that what was asked about stays so.
// A step that leaves the page drops them.
func (r *runner) meetHeld(env *command.Env, step *command.Step) (output.Result, error) {
	traits := step.Traits()
	_, a := r.approvals.find(func(a *approval) bool { return a.state == waiting && a.held != nil && a.held.Tab == env.Tab })
	switch {
	case a == nil || !traits.UsesPage || traits.AnswersDialog:
	case traits.ReplacesPage:
		env.Tab.StopHeld("its page was left")
	case operatesPage(step) || drivers.CodeOf(env.Tab.Obstacle()) == codes.ConfirmationRequired:
		result, err := r.question(a)
		failure := command.UsageFailure(err)
		failure.Message = "it has not run. From an earlier step, " + failure.Message
		return result, failure
	}
	return output.Result{}, nil
}

// runCommand runs a step's command. The writes of one that sends no input, such as a script, are its own all the same.
func runCommand(ctx context.Context, env *command.Env, step *command.Step) (output.Result, error) {
	if traits := step.Traits(); operatesPage(step) && !traits.SendsInput && !traits.ReplacesPage {
		defer env.Tab.ClaimWrites(ctx)()
	}
	return step.Command.Run(ctx, env)
}

// withOwnWrites gives a step that is no action, and so has no verdict, the gate's.
func (r *runner) withOwnWrites(env *command.Env, step *command.Step, result output.Result, err error) (output.Result, error) {
	if code := drivers.CodeOf(err); operatesPage(step) || code == codes.ConfirmationRequired || code == codes.GuardRefused {
		if stopped, refusal := r.JudgeWrites(env, true); refusal != nil {
			return result.Then(stopped), refusal
		}
	}
	return result, err
}

// JudgeWrites implements command.Runner.
func (r *runner) JudgeWrites(env *command.Env, unfinished bool) (output.Result, error) {
	s := env.Tab.Session()
	if refused := s.TakeRefused(); len(refused) > 0 {
		var shown []command.ShownRequest
		for _, write := range refused {
			shown = append(shown, requests.Show(env, write.Outgoing))
		}
		return command.RefusedWrites(shown, refused[0].Why)
	}
	held := s.TakeHeld(r.dropHeld)
	if held == nil {
		return output.Result{}, nil
	}
	a := &approval{step: r.lastStepIn(env), scope: env.Scope, held: held, unfinished: unfinished}
	for _, request := range held.Requests {
		a.shown = append(a.shown, requests.Show(env, request))
	}
	// With its tokens masked, a request that the page makes again reads the same.
	a.subject = subject{text: command.SpellRequests(a.shown), digest: sha256.Sum256(output.Marshal(a.shown))}
	return r.ask(env, a)
}

func (e *Engine) dropHeld(held *session.Held, why string) {
	if _, a := e.approvals.find(func(a *approval) bool { return a.held == held }); a != nil {
		e.drop(a, fmt.Sprintf("%s was waiting when %s", a, why))
	}
}

// cause is the latest step that could make a session's pages write.
type cause struct{ step *command.Step }

func (r *runner) lastStepIn(env *command.Env) *command.Step {
	if step := session.Extra[cause](env.Tab.Session()).step; step != nil {
		return step
	}
	return command.PageStep(env.Settings, "open", locator.Target{}, nil)
}

// release is the action that sends approved writes, so that what comes of them is waited for and judged as ever.
type release struct {
	command.Answer
	approval *approval
}

func releaseStep(a *approval) *command.Step {
	return &command.Step{Spec: &cli.Spec{Name: "send"}, Command: &release{approval: a}, Settings: a.step.Settings, Words: []string{"send"}}
}

func (c *release) Run(context.Context, *command.Env) (result output.Result, err error) {
	if !c.approval.held.LetGo() {
		return result, drivers.Errorf(codes.WrongState, "the page has just given the request up, so it was not sent").Try("run the step again")
	}
	var lines []string
	for _, request := range c.approval.shown {
		lines = append(lines, request.Heading())
	}
	if result = output.Say(nil, "✓ Sent").Quote(strings.Join(lines, "\n")); c.approval.unfinished {
		result = result.Say("⚠ `%s` was cut short while the request waited; look at the page before you run any of it again",
			c.approval.step.Describe())
	}
	return result, nil
}

// answerOnTerminal asks at once about the writes at which a step has stopped, and goes on with the answer.
func (r *runner) answerOnTerminal(ctx context.Context, step *command.Step, outcome command.Outcome) command.Outcome {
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
		r.approvals.takeOutcomes(a.session(), new(entered)) // the step's own outcome says it
		if outcome.Result, outcome.Failure = result, nil; err != nil {
			outcome.Failure = command.UsageFailure(err)
		}
	}
	return outcome
}

// maxBackground is how many of a page's own writes a step lists.
const maxBackground = 3

func withBackground(result output.Result, stopped []string) output.Result {
	if len(stopped) == 0 {
		return result
	}
	listed := slices.Clone(stopped[:min(len(stopped), maxBackground)])
	if len(stopped) > len(listed) {
		listed = append(listed, fmt.Sprintf("… and %d more", len(stopped)-len(listed)))
	}
	result = result.With(stoppedWritesField{stopped}).Aside("⚠ Writes that the page sent by itself were stopped")
	result.Parts = append(result.Parts, output.Part{Text: strings.Join(listed, "\n"), Page: true, Aside: true})
	return result
}
