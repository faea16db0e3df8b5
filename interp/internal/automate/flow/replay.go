package flow

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/scripting"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
)

// Replay is a flow that is about to run.
type Replay struct {
	*Flow
	Env *contract.Env
	// From is the line at which to resume.
	From int
	// TimeLimit is for a flow in JavaScript.
	TimeLimit time.Duration
	Heal      Healing
}

// run is one run of a flow.
type run struct {
	Replay
	runner   contract.Runner
	settings *config.Settings
	values   Values
	// beforeStep, if set, is called before each step, and can stop the run.
	beforeStep func(*contract.Step) error
	// onSent, if set, is called if a run that fails has sent something that a site may have acted on.
	onSent func()
}

func (r Replay) with(values Values) run {
	return run{Replay: r, runner: r.Env.Runner, settings: r.Env.Settings, values: values}
}

// Run runs the flow once. Its result is that of its last step, so that one which ends in extract returns data.
func (r Replay) Run(ctx context.Context, values Values) (output.Result, error) {
	return r.with(values).do(ctx)
}

// Check finds what would stop a run without running it: a step that cannot take a value, another site, a missing file.
func (r Replay) Check(ctx context.Context, values Values) error {
	ctx, err := r.with(values).confine(ctx)
	if err != nil || r.IsScript() {
		return err
	}
	lines, err := r.with(values).plan()
	inFlow := contract.Env{Settings: r.Env.Settings, Scope: contract.ScopeOf(ctx)}
	mayHaveWritten := false
	for _, line := range lines {
		for _, step := range line.Steps {
			if err := checkStep(&inFlow, step, mayHaveWritten); err != nil {
				failure := *contract.AsFailure(err)
				failure.Message = fmt.Sprintf("%s (line %d of the flow)", failure.Message, line.Number)
				return &failure
			}
			writesFile := givenFiles(step) == nil && slices.Contains(step.Effects(), cli.File)
			mayHaveWritten = mayHaveWritten || writesFile
		}
	}
	return err
}

func givenFiles(step *contract.Step) []string {
	if giving, ok := step.Command.(contract.Uploader); ok {
		return giving.GivenFiles()
	}
	return nil
}

// checkStep takes it that a file exists if an earlier step may have written it.
func checkStep(env *contract.Env, step *contract.Step, mayHaveWritten bool) error {
	if err := env.Scope.Admit(step); err != nil {
		return err
	}
	for _, address := range step.Tagged(contract.URLTag) {
		if err := env.Scope.CheckSite(visit.CompleteURL(address)); err != nil && step.Traits().Opens {
			return err
		}
	}
	for _, given := range givenFiles(step) {
		path, err := env.Files().Path(given)
		if err != nil {
			return err
		}
		if _, err := os.Stat(path); (err != nil || given == "") && !mayHaveWritten {
			return drivers.Errorf(codes.FileError, "there is no such file").Quoting(given).Try("check the path")
		}
	}
	return nil
}

func (r run) confine(ctx context.Context) (context.Context, error) {
	limits, err := r.limits(r.Env, r.values)
	return contract.ScopeOf(ctx).Within(limits, r.settings).Impose(ctx), err
}

// Plan parses the flow's steps. A draft is refused.
func (f *Flow) Plan(runner contract.Runner, settings *config.Settings) ([]contract.Line, error) {
	lines, err := contract.PlanScript(runner, f.Source, settings)
	for _, line := range lines {
		if slices.ContainsFunc(line.Steps, isUnfinished) {
			return nil, drivers.Errorf(codes.Usage, "line %d of the flow still lacks a locator", line.Number).
				Try("replace %s in %s with a selector", unknownTarget, f.Path)
		}
	}
	return lines, err
}

func (r run) plan() ([]contract.Line, error) {
	lines, err := r.Plan(r.runner, r.settings)
	if err != nil {
		return nil, err
	}
	if lines = slices.DeleteFunc(lines, func(line contract.Line) bool { return line.Number < r.From }); len(lines) == 0 {
		return nil, drivers.Errorf(codes.Usage, "the flow has no step to run").Try("flow show %s", r.Name)
	}
	for _, line := range lines {
		for _, step := range line.Steps {
			if err := r.substitute(step, r.values); err != nil {
				return nil, err
			}
		}
	}
	return lines, nil
}

func (r run) do(outer context.Context) (output.Result, error) {
	ctx, err := r.confine(outer)
	if err != nil {
		return output.Result{}, err
	}
	defer r.endReading(outer)
	sentBefore := r.sent()
	result, err := r.runAll(ctx)
	if err != nil && r.onSent != nil {
		if r.abandon(ctx); r.sent() != sentBefore {
			r.onSent()
		}
	}
	return result, err
}

func (r run) sent() int64 {
	if s := r.Env.Sessions.Get(r.settings.Session); s != nil {
		return s.Sent()
	}
	return 0
}

// abandon waits for a failed run's pending requests and drops its unsaved changes, so that the next run is neither blamed nor blocked.
func (r run) abandon(ctx context.Context) {
	_, _ = r.finish(ctx, output.Result{})
	if s := r.Env.Sessions.Get(r.settings.Session); s != nil && s.Active() != nil {
		s.Active().GiveUpChanges()
	}
}

func (r run) runAll(ctx context.Context) (output.Result, error) {
	if !r.IsScript() {
		return r.runSteps(ctx)
	}
	script := scripting.Script{Source: r.Source, Params: r.typed(r.values), Runner: r.runner, Settings: r.settings,
		TimeLimit: r.TimeLimit, HasFlow: Exists(r.settings), BeforeStep: r.beforeStep}
	result, err := script.RunAlone(ctx)
	if err != nil {
		return result, err
	}
	return r.finish(ctx, result)
}

func (r run) runSteps(ctx context.Context) (result output.Result, err error) {
	lines, err := r.plan()
	if err != nil {
		return result, err
	}
	// A request may fail after its step has ended. It then belongs to the last step that sent input.
	var last, lastInput stepAtLine
	var edits []Edit
	for _, line := range lines {
		for _, step := range line.Steps {
			if r.beforeStep != nil {
				if err := r.beforeStep(step); err != nil {
					return output.Result{}, err
				}
			}
		}
		report := func(step *contract.Step, outcome contract.Outcome) {
			last, result = stepAtLine{step, line.Number}, outcome.Result.WithNewsOf(result)
			if landed, _ := judge.LandedIn(result); landed.Earlier && lastInput.Step != nil {
				last = lastInput
			} else if step.Traits().SendsInput || slices.Contains(step.Spec.Effects, cli.Interact) {
				lastInput = last
			}
		}
		failure := r.runner.Run(ctx, line.Steps, report)
		for failure != nil && slices.Contains(line.Steps, last.Step) {
			edit := r.heal(ctx, last, failure)
			if edit == nil || slices.Contains(edits, *edit) {
				break
			}
			edits, last.When = append(edits, *edit), chain.Always
			failure = r.runner.Run(ctx, line.Steps[slices.Index(line.Steps, last.Step):], report)
		}
		if failure != nil {
			r.Heal = HealRun
			result, _ = r.withEdits(result, edits)
			return result.With(lineField{last.line}), r.stoppedAt(last, result, failure)
		}
	}
	if result, err = r.finish(ctx, result); err != nil && lastInput.Step != nil {
		return result.With(lineField{lastInput.line}), r.stoppedAt(lastInput, result, contract.AsFailure(err))
	} else if err != nil {
		return result, err
	}
	return r.withEdits(result, edits)
}

// stepAtLine is a step with its line.
type stepAtLine struct {
	*contract.Step
	line int
}

func (r run) stoppedAt(step stepAtLine, result output.Result, failure *drivers.Error) error {
	hint := fmt.Sprintf("mend the line in %s or do it by hand, then resume by adding --from %d (or %d, to skip it)",
		r.Path, step.line, step.line+1)
	if landed, _ := judge.LandedIn(result); landed.MayHaveSaved {
		hint = fmt.Sprintf("%s; if it was saved, resume by adding --from %d", failure.Hint, step.line+1)
	}
	if isRow := r.onSent != nil; isRow {
		hint = failure.Hint // a row runs again from its first line, and the end of the run says how
	}
	switch failure.Code {
	case codes.DialogOpen, codes.AtBreakpoint:
		hint = fmt.Sprintf("%s; and add that to %s", failure.Hint, r.Path)
	case codes.ConfirmationRequired:
		hint = fmt.Sprintf("%s; once it has run, resume by adding --from %d", failure.Hint, step.line+1)
	case codes.SessionClosed:
		hint = "stop; someone has closed the session"
	case codes.GuardRefused:
		hint = failure.Hint
	}
	// A locator may hold a page's words, so the step is quoted with them.
	return drivers.Errorf(failure.Code, "line %d: %s", step.line, failure.Message).
		Quoting(strings.TrimSpace(step.Describe()+"\n"+failure.Quote)).Try("%s", hint)
}

// finish waits for the flow's pending requests, and fails if a dialog or a breakpoint still holds the page.
func (r run) finish(ctx context.Context, sofar output.Result) (output.Result, error) {
	s := r.Env.Sessions.Get(r.settings.Session)
	if s == nil || s.Active() == nil {
		return sofar, nil
	}
	ctx, cancel := context.WithTimeout(ctx, r.settings.Timeout)
	defer cancel()
	env := *r.Env
	env.Scope, env.Settings, env.Session, env.Tab = contract.ScopeOf(ctx), r.settings, s, s.Active()
	result, err := judge.Finish(ctx, &env, sofar, s.Tabs(), settle.BeforeLeaving, "")
	if held := env.Tab.Obstacle(); err == nil && slices.Contains([]codes.Code{codes.DialogOpen, codes.AtBreakpoint}, drivers.CodeOf(held)) {
		failure := *contract.AsFailure(held)
		failure.Message = "the flow has ended, but " + failure.Message
		return result, &failure
	}
	return result, err
}

// endReading allows writes again after a read-only flow, unless it was called from another read-only flow.
func (r run) endReading(outer context.Context) {
	if s := r.Env.Sessions.Get(r.settings.Session); s != nil && !contract.ScopeOf(outer).ReadOnly() {
		s.EndReading()
	}
}
