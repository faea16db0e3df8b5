package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/inbox"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
)

// ask puts a question to the operator, and returns the failure of the step that needs the answer.
func (r *runner) ask(env *contract.Env, wanted *approval) (output.Result, error) {
	// An approval that is first reported in this call was unknown to the agent when it wrote the call, so it must not be done again.
	earlier, repeats := r.approvals.find(func(a *approval) bool {
		isUnreported := a.reportedIn == nil || a.reportedIn == r.entered
		return a.state == carriedOut && isUnreported && a.session() == wanted.session() && a.subject.looksLike(wanted.subject)
	})
	// A step that only prints may run again, as its output went to the person who approved it.
	isForOutput := wanted.held == nil && wanted.step.Traits().Looks && !contract.SendsWrite(wanted.step)
	if repeats != nil && !isForOutput {
		if wanted.held != nil {
			wanted.held.Stop()
		}
		return output.Result{}, drivers.Errorf(codes.AlreadyDone, "it was not done a second time, as %s", earlier.outcome).
			Quoting(wanted.subject.text).Try("go on from the step after it; only if it is meant to happen twice, run it again")
	}
	life := stepExpiry
	if wanted.held != nil {
		life = writeExpiry
	}
	a := r.approvals.add(wanted, life)
	if a == wanted {
		r.offer(env, a)
		time.AfterFunc(life, func() { r.drop(a, fmt.Sprintf("nobody approved %s in %v", a, life)) })
	}
	return r.question(a)
}

// question is the failure of a step that waits for an approval.
func (r *runner) question(a *approval) (output.Result, error) {
	var otherWay string
	if r.Dashboard.Token() != "" {
		otherWay = "answer in the dashboard, or "
	}
	message := "it has not run, as it needs confirmation"
	if a.held != nil {
		if message = "this request is held unsent, as it needs confirmation"; a.unfinished {
			message += ", and `" + a.step.Describe() + "` has not finished"
		}
	}
	needed := confirmationNeeded{ConfirmationRequired: true, ConfirmationID: a.id, Action: a.step.Spec.Name, Requests: a.shown}
	return output.Done(needed), drivers.Errorf(codes.ConfirmationRequired, "%s", message).Quoting(a.subject.text).
		Try("ask the operator to %srun `agent-browser confirm %s` or `deny %[2]s` within %v; it then needs no second try",
			otherWay, a.id, time.Until(a.expires).Round(time.Second))
}

// offer puts an approval in the inbox.
func (r *runner) offer(env *contract.Env, a *approval) {
	if a.step.Settings.ConfirmInteractive {
		return
	}
	deputy, text := r.Deputy(a.step.Settings), a.step.Describe()
	if a.held != nil {
		text = "Send what the page wants to after: " + text
	}
	r.Inbox.Post(inbox.Item{
		ID: a.id, Session: a.session(), Kind: inbox.Confirmation, Expires: a.expires,
		Text: env.Redactor.Redact(text), Quote: env.Redactor.Redact(a.subject.text),
		Choices: []inbox.Choice{{ID: "confirm", Label: "Approve"}, {ID: "deny", Label: "Deny"}},
		Answer: func(ctx context.Context, choice, _ string) error {
			_, err := deputy(ctx, choice, a.id)
			return err
		},
	})
}

// drop ends an approval that is still waiting, so that what it was about never happens.
func (e *Engine) drop(a *approval, why string) (wasWaiting bool) {
	consequence := ", so it has not run"
	if a.held != nil {
		consequence = ", so it was not sent"
	}
	if wasWaiting = e.approvals.move(a, waiting, dropped, why+consequence); wasWaiting {
		if e.Inbox.Withdraw(a.id); a.held != nil {
			a.held.Stop()
		}
	}
	return wasWaiting
}

// Resolve implements contract.Runner.
func (r *runner) Resolve(ctx context.Context, id string, approve bool) (output.Result, error) {
	_, a := r.approvals.find(func(a *approval) bool { return a.id == id })
	switch {
	case a == nil:
		return output.Result{}, drivers.Errorf(codes.NoSuchName, "no step awaits this confirmation; it may have expired").
			Try("run the step again")
	case approve:
		return r.approve(ctx, a)
	case !r.drop(a, "the person denied "+a.String()):
		return output.Result{}, r.answeredAlready(a)
	}
	return output.Success(deniedResult{Denied: true, Action: a.step.Spec.Name}, "Denied"), nil
}

func (r *runner) answeredAlready(a *approval) error {
	now, _ := r.approvals.find(func(other *approval) bool { return other == a })
	failure := drivers.Errorf(codes.NoSuchName, "no step awaits this confirmation: %s", cmp.Or(now.outcome, "it is being answered"))
	if now.state == dropped {
		return failure.Try("run the step again, if it is still wanted")
	}
	return failure.Try("go on from the step after it")
}

// approve carries out what was asked about, and gives its verdict.
func (r *runner) approve(ctx context.Context, a *approval) (output.Result, error) {
	// One that never gets its turn can be confirmed again.
	if err := r.hold(ctx, a.step.Settings); err != nil {
		return output.Result{}, err
	}
	end, err := r.awaitPerson(ctx, a.step)
	defer end()
	if err != nil {
		return output.Result{}, err
	}
	if !r.approvals.move(a, waiting, beingAnswered, "") {
		return output.Result{}, r.answeredAlready(a)
	}
	r.Inbox.Withdraw(a.id)
	ctx = a.scope.Impose(ctx)
	step, effect := a.step, "it ran"
	if a.held != nil {
		step, effect = releaseStep(a), "it was sent"
		if s := a.held.Tab.Session(); s.Active() != a.held.Tab {
			s.Activate(ctx, a.held.Tab)
		}
	} else if result, err := r.bind(ctx, a); err != nil {
		r.approvals.move(a, beingAnswered, dropped, fmt.Sprintf("the person approved %s, but %s", a, summaryOf(result, err)))
		return result, err
	}
	step.Confirmed = true
	outcome := r.finishCall(ctx, step, r.execute(ctx, step, limitOf(step, 0)))
	if outcome.Failure != nil {
		effect += ", but " + summaryOf(outcome.Result, outcome.Failure)
	} else if a.unfinished {
		effect += ", but the step itself had not finished"
	}
	r.approvals.move(a, beingAnswered, stateAfter(a, outcome), fmt.Sprintf("the person approved %s, and %s", a, effect))
	if outcome.Failure != nil {
		return outcome.Result, outcome.Failure
	}
	return outcome.Result.With(confirmedField{true}), nil
}

// beforeInput are the failures of a step whose element could not be used.
var beforeInput = []codes.Code{codes.StaleRef, codes.NotFound, codes.WrongElement, codes.NotVisible, codes.NotActionable, codes.Covered}

// stateAfter tells an approval that may have had its effect from one that is known to have had none, and so may be asked for again.
func stateAfter(a *approval, outcome contract.Outcome) approvalState {
	landed, isJudged := judge.LandedIn(outcome.Result)
	if outcome.Failure == nil {
		return carriedOut
	}
	switch code := outcome.Failure.Code; {
	case isJudged && !landed.MayHaveSaved:
		return dropped
	case !isJudged && slices.Contains(beforeInput, code):
		return dropped
	case a.held == nil && (code == codes.ConfirmationRequired || code == codes.PolicyDenied):
		return dropped // the step's write has a question of its own
	}
	return carriedOut
}

// summaryOf spells a failure without the page's words.
func summaryOf(result output.Result, err error) string {
	failure := contract.AsFailure(err)
	if needed, asks := output.Find[confirmationNeeded](result); asks {
		return "that led to a new confirmation, " + needed.ConfirmationID
	}
	return fmt.Sprintf("it failed [%s]: %s", failure.Code, failure.Message)
}

// askOnTerminal returns nil for a person's yes.
func (r *runner) askOnTerminal(env *contract.Env, what, details string) error {
	var question strings.Builder
	for line := range strings.Lines(env.Redactor.Redact(details)) {
		fmt.Fprintf(&question, "  %q\n", strings.TrimSpace(line)) // the page's text must not steer the terminal
	}
	fmt.Fprintf(&question, "Allow %+q in session %s? [y/N] ", what, env.Settings.Session)
	answer, err := r.host.Ask(question.String(), false)
	if answer = strings.ToLower(strings.TrimSpace(answer)); err != nil || answer != "y" && answer != "yes" {
		return drivers.Errorf(codes.PolicyDenied, "it needs a yes from a person at a terminal, and got none").Try("ask the operator")
	}
	return nil
}

// withAnswers adds to the outcome of a call's step what people have answered or done, and what the gate has stopped, since the last.
func (r *runner) withAnswers(step *contract.Step, outcome contract.Outcome) contract.Outcome {
	if step.Spec.Outside || step.Traits().Audited {
		return outcome // it is the operator's
	}
	var news output.Result
	notices := r.approvals.takeOutcomes(step.Settings.Session, r.entered)
	for _, notice := range notices {
		news = news.Aside(output.Warning("%s", notice)) // it follows every confirm, and must not spoil a step's data
	}
	if s := r.Sessions.Get(step.Settings.Session); s != nil {
		for _, notice := range s.TakeNotices() {
			news, notices = news.Warn("%s", notice), append(notices, notice)
		}
		news = withBackground(news, s.TakeBackground())
	}
	if isBareFailure := outcome.Failure != nil && len(outcome.Result.Data) == 0; isBareFailure && step.Settings.JSON && len(notices) > 0 {
		// Programs count on "data": null in such a failure, so the notices go into its message.
		failure := *outcome.Failure
		failure.Message += "; meanwhile, " + strings.Join(notices, "; ")
		outcome.Failure = &failure
	} else if len(notices) > 0 {
		earlier, _ := output.Find[warningField](outcome.Result)
		news = news.With(warningField{strings.TrimPrefix(earlier.Warning+"; "+strings.Join(notices, "; "), "; ")})
	}
	if outcome.Result.Printed {
		r.Renderer(step.Settings).PrintAsides(news)
	} else {
		outcome.Result = outcome.Result.Then(news)
	}
	return outcome
}
