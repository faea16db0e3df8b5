package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/locator"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
	"github.com/agentbrowser/agent-browser/interp/internal/settle"
)

// step runs a command under every guard of the call. If it has a target, that means the control.
func (r *run) step(ctx context.Context, on *control, words ...string) (result output.Result, err error) {
	steps, err := r.runner.Plan([]chain.Link{{Words: words}}, r.settings)
	if err != nil {
		return result, err
	}
	if on != nil {
		steps[0].Targets()[0].Element = &on.Element
	}
	r.Steps++
	entry := Entry{Kind: "step", Text: steps[0].Describe()}
	failure := r.runner.Run(ctx, steps, func(_ *command.Step, outcome command.Outcome) { result = outcome.Result })
	if failure == nil {
		r.note(entry)
		return result, nil
	}
	entry.Text += " [" + string(failure.Code) + "]"
	if r.note(entry); failure.Code == codes.ConfirmationRequired {
		return result, &Question{Kind: askOperator, Text: "the policy holds this step: " + failure.Hint, Quote: steps[0].Describe()}
	}
	return result, failure
}

// isHeld reports whether a step waits for the operator. It runs when they confirm it, so the task goes on as though it had.
func isHeld(err error) bool {
	question, asks := errors.AsType[*Question](err)
	return asks && question.Kind == askOperator
}

func (c *control) target() string {
	return "~" + cmp.Or(strings.Trim(fmt.Sprintf("%.60s", c.called()), ` "/`), c.Role)
}

func (r *run) click(ctx context.Context, c *control) (output.Result, error) {
	return r.step(ctx, c, "click", c.target())
}

// arrive opens an address.
func (r *run) arrive(ctx context.Context, address string) error {
	// Whatever is unsaved on a page that the task has come to is its own trying.
	_, err := r.step(ctx, nil, "open", "--force="+strconv.FormatBool(r.Steps > 0), "--", address)
	if err == nil || isHeld(err) {
		r.Search.Here, r.Search.Lost = route{Address: address}, false
		r.Search.Address = cmp.Or(r.Search.Address, address)
	}
	return err
}

// try runs a step while the browser refuses every request that writes, and says whether the page wanted to send one.
func (r *run) try(ctx context.Context, on *control, words ...string) (wantedToWrite bool, err error) {
	ctx = command.ScopeOf(ctx).Within(command.Limits{ReadOnly: true}, r.settings).Impose(ctx)
	result, err := r.step(ctx, on, words...)
	if _, navigated := result.Object()["navigated"]; err == nil && !navigated {
		// A write that the page puts off must be refused too.
		err = r.inPage(ctx, func(ctx context.Context, env *command.Env) error {
			env.Tab.Await(ctx, settle.BeforeLeaving)
			_, err := env.WithVerdict(ctx, output.Result{}, env.Tab.Verdict(settle.Taking{}))
			return err
		})
	}
	if code := drivers.CodeOf(err); code == codes.GuardRefused || code == codes.DialogOpen {
		return true, nil
	}
	return false, err
}

// inPage reads the page as a step. A late refusal of what was sent is noted, and the page is read all the same.
func (r *run) inPage(ctx context.Context, read func(context.Context, *command.Env) error) error {
	var result output.Result
	step := command.PageStep(r.settings, "task", locator.Target{}, read)
	failure := r.runner.Run(ctx, []*command.Step{step}, func(_ *command.Step, outcome command.Outcome) { result = outcome.Result })
	switch {
	case failure == nil:
		return nil
	case r.Sending == nil || r.Sending.noteRefusal(result, failure) != nil:
		return failure
	}
	return command.WithPage(ctx, r.runner, r.settings, "task", read)
}
