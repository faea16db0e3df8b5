package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// step runs a command under every guard of the call. If on is given, the command's target is bound to that control.
func (r *run) step(ctx context.Context, on *control, words ...string) (result output.Result, err error) {
	steps, err := r.env.Runner.Plan([]chain.Link{{Words: words}}, r.settings)
	if err != nil {
		return result, err
	}
	if on != nil {
		steps[0].Targets()[0].Element = &on.Element
	}
	if failure := r.env.Runner.Run(ctx, steps, func(_ *contract.Step, outcome contract.Outcome) { result = outcome.Result }); failure != nil {
		err = failure
	}
	return result, r.noteStep(steps[0].Describe(), err)
}

// noteStep counts and traces a step. One that the policy holds becomes a question.
func (r *run) noteStep(step string, err error) error {
	entry := stored.Entry{Kind: "step", Text: r.redact(step)}
	if r.Steps++; err != nil {
		entry.Text += fmt.Sprintf(" [%s]", drivers.CodeOf(err))
	}
	if r.Note(entry); drivers.CodeOf(err) == codes.ConfirmationRequired {
		held := contract.AsFailure(err)
		quote := r.redact(strings.TrimSpace(step + "\n" + held.Quote))
		return question(stored.AskOperator, "the policy holds this step: "+held.Hint).Quoting(quote)
	}
	return err
}

// isHeld reports whether a step waits for the operator. It runs when they confirm it, so the task goes on as though it had.
func isHeld(err error) bool {
	question, asks := errors.AsType[*stored.Question](err)
	return asks && question.Kind == stored.AskOperator
}

// notPressed are the failures that mean that no input reached the control.
var notPressed = []codes.Code{codes.StaleRef, codes.NotVisible, codes.NotActionable, codes.Covered}

// press clicks a control, or presses Enter in a field.
func (r *run) press(ctx context.Context, c *control) (output.Result, error) {
	target := fmt.Sprintf("~%s", shorten.To(describe.Escape(cmp.Or(c.Called(), c.Role)), 60))
	if !describe.TakesText(c) {
		return r.step(ctx, c, r.forcing("click", target)...)
	}
	if result, err := r.step(ctx, c, "focus", target); err != nil {
		return result, err
	}
	return r.step(ctx, nil, "press", "Enter")
}

func (r *run) open(ctx context.Context, address string) error {
	_, err := r.step(ctx, nil, r.forcing("open", address)...)
	if err == nil || isHeld(err) {
		r.Search.Opened, r.Search.Address = address, cmp.Or(r.Search.Address, address)
	}
	return err
}

// loadAgain reloads a page. If that is refused because it would resubmit a form, it opens the address instead.
func (r *run) loadAgain(ctx context.Context, address string) error {
	_, err := r.step(ctx, nil, "reload", "--force")
	if drivers.CodeOf(err) == codes.GuardRefused {
		_, err = r.step(ctx, nil, "open", address, "--force")
	}
	return err
}

// forcing lets a step leave unsaved changes behind, if they are the task's own.
func (r *run) forcing(words ...string) []string {
	if slices.ContainsFunc(r.Values, func(value stored.Value) bool { return value.Set && !value.Spent }) {
		return append(words, "--force")
	}
	return words
}

// withWritesRefused runs do while the browser refuses every request that writes, and reports whether the page tried to send one.
func (r *run) withWritesRefused(ctx context.Context, do func(context.Context) error) (wantedToWrite bool, err error) {
	ctx = contract.ScopeOf(ctx).Within(contract.Limits{ReadOnly: true}, r.settings).Impose(ctx)
	if err = do(ctx); err == nil {
		// Wait for delayed writes, which must be refused too.
		err = r.inPage(ctx, func(ctx context.Context, env *contract.Env) error {
			env.Tab.Await(ctx, settle.BeforeLeaving)
			_, err := judge.WithVerdict(ctx, env, output.Result{}, env.Tab.Verdict(settle.VerdictOptions{}))
			return err
		})
	}
	if code := drivers.CodeOf(err); code == codes.GuardRefused || code == codes.DialogOpen {
		return code == codes.GuardRefused, nil
	}
	return false, err
}

func (r *run) tryPress(ctx context.Context, c *control) (wantedToWrite bool, err error) {
	return r.withWritesRefused(ctx, func(ctx context.Context) error {
		_, err := r.press(ctx, c)
		return err
	})
}

// inPage reads the page as a step. If the step fails because the last submit was refused late, that is noted and the read is repeated.
func (r *run) inPage(ctx context.Context, read func(context.Context, *contract.Env) error) error {
	var result output.Result
	step := contract.PageStep(r.settings, "task", locator.Target{}, read)
	failure := r.env.Runner.Run(ctx, []*contract.Step{step}, func(_ *contract.Step, outcome contract.Outcome) { result = outcome.Result })
	switch {
	case failure == nil:
		return nil
	case r.noteRefusal(result, failure) != nil:
		return failure
	}
	return contract.WithPage(ctx, r.env.Runner, r.settings, "task", read)
}

// peek loads an address in a tab of its own, which leaves the page and its messages as they are. It returns nil if it cannot.
func (r *run) peek(ctx context.Context, address string) *page {
	own, ctx := r.tab(), unrecorded(ctx)
	_, err := r.step(ctx, nil, "tab", "new", address)
	other := r.tab()
	if err != nil || own == nil || other == nil || other == own {
		return nil
	}
	p, _ := r.observe(ctx)
	_, _ = r.step(ctx, nil, "tab", own.ID)
	_, _ = r.step(ctx, nil, "tab", "close", other.ID)
	return p
}

// unrecorded is for steps that a flow made of the task would not need.
func unrecorded(ctx context.Context) context.Context { return flow.Into(ctx, &flow.Recording{}) }

func (r *run) tab() *session.Tab {
	if s := r.env.Sessions.Get(r.Session); s != nil && s.Lost() == nil {
		return s.Active()
	}
	return nil
}
