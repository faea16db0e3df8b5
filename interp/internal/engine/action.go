package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/debugger"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// action is a step that acts, while it runs.
type action struct {
	env    *contract.Env
	step   *contract.Step
	traits contract.Traits
	// tab is where it began, which a popup may replace as the step's.
	tab   *session.Tab
	mark  session.Mark
	began time.Time
	// before is the page as it was, for --diff. restless says that it did not calm down afterwards.
	before   *snapshot.Tree
	restless bool
}

// runAction acts, waits for what the action set off, and gives the verdict. page ends early if a dialog opens.
func runAction(ctx, page context.Context, env *contract.Env, step *contract.Step) (output.Result, error) {
	a := &action{env: env, step: step, traits: step.Traits(), tab: env.Tab}
	defer a.tab.KeepIfUnsaved(false)
	if err := a.begin(page); err != nil {
		return output.Result{}, err
	}
	result, err := runCommand(page, env, step)
	a.tab.Tracker.End()
	if paused, isPaused := debugger.Report(ctx, env); isPaused {
		return paused, nil
	}
	if err = cmp.Or(a.mark.Refusal(), err); err != nil {
		return a.fail(ctx, err)
	}
	effects, err := a.settle(ctx)
	if paused, isPaused := debugger.Report(ctx, env); isPaused {
		return paused, nil
	}
	if err != nil {
		return a.fail(ctx, err)
	}

	verdict := a.tab.Verdict(settle.Taking{})
	for _, popup := range effects.Popups {
		verdict.AddWindow(popup.URL(), popup.FormStatus(ctx, verdict.SentForm), env.Settings.AllowErrors)
	}
	if result, err = describeEffects(ctx, env, result, effects, a.traits.ReplacesPage); err != nil {
		return result, err
	}
	if result, err = judge.WithVerdict(ctx, env, result, verdict); err != nil {
		// The answer to a request that was refused is the one that is most wanted.
		if env.Settings.Response != "" && len(verdict.Refused) > 0 {
			response, _ := requests.AwaitResponse(ctx, env, a.began)
			result = result.Then(response)
		}
		return result, err
	}
	if verdict.NoChange && effects.IsNothing() && !env.Settings.Diff {
		result = result.With(noChangeField{true}).Aside("[%s: nothing was seen to change]", step.Describe())
	}
	if err := env.Scope.CheckSite(env.Tab.URL()); err != nil || effects.Dialog != nil || env.Tab.Closed() {
		return result, err
	}
	return a.addWhatWasAsked(ctx, result, effects)
}

func (a *action) begin(page context.Context) (err error) {
	env := a.env
	if a.traits.AnswersDialog {
		a.before = a.tab.Seen
	} else if env.Settings.Diff && !env.Viewer().Form().Brief {
		if a.before, err = env.Viewer().Capture(page, a.tab.Seen.Rescan()); err != nil {
			return err
		}
		env.Actor().WatchLooks(page, act.BeforeAction)
	}
	switch {
	case a.traits.ReplacesPage:
		env.Mark, err = a.tab.Mark(), a.guardUnsaved(page)
	case a.traits.Resumes:
		env.Mark = a.tab.Mark() // the action that began the writes goes on
	default:
		judge.Begin(page, env, settle.Input{Typed: a.step.Entered(), IsClick: a.traits.ClicksOnce, IsScript: !a.traits.SendsInput})
	}
	a.mark, a.began = env.Mark, time.Now()
	return err
}

// guardUnsaved keeps a navigation from leaving a page that says it has unsaved changes.
func (a *action) guardUnsaved(page context.Context) error {
	if leaver, leaves := a.step.Command.(contract.Leaver); !leaves || leaver.LeavesAnyway() {
		a.tab.GiveUpChanges()
		return nil
	}
	// Only the DevTools protocol tells of the browser's own question.
	if _, tells := a.tab.Page.(drivers.DevToolsPage); !tells && a.tab.HasUnsaved(page) {
		return session.UnsavedError()
	}
	a.tab.KeepIfUnsaved(true)
	return nil
}

// settle waits for the action's requests and timers, then for its navigations, and then for what the new page has to say.
func (a *action) settle(ctx context.Context) (effects session.Consequences, err error) {
	moment := settle.AfterInput
	if a.traits.GoesOn {
		moment = settle.AfterTyping
	} else if !a.traits.SendsInput {
		moment = settle.BeforeWaiting
	}
	if a.traits.SendsInput {
		a.tab.Await(ctx, moment)
	}
	if a.tab.HoldsWrites() {
		a.tab.Await(ctx, settle.EndOfCall) // the call ends at the question, which is to have all that the action sends
	}
	if effects, err = a.mark.Settle(ctx); err != nil {
		return effects, err
	}
	if effects.Moved || effects.Abandoned || len(effects.Downloads) > 0 {
		a.tab.Await(ctx, moment)
	}
	if !a.env.Settings.Diff || effects.Dialog != nil || len(effects.Popups) > 0 || effects.TabClosed {
		return effects, nil
	}
	// What the page does while it calms down, such as a debounced save that navigates, is reported too.
	a.restless = !a.env.Tab.AwaitCalm(ctx)
	documents := a.tab.Documents()
	if effects, err = a.mark.Settle(ctx); err == nil && a.tab.Documents() != documents {
		a.restless = !a.env.Tab.AwaitCalm(ctx)
	}
	return effects, err
}

// fail adds to an action's own error what the page said, and whether its input got as far as the site.
func (a *action) fail(ctx context.Context, err error) (output.Result, error) {
	verdict := a.tab.Verdict(settle.Taking{Interrupted: true})
	if stopped, refusal := a.env.Runner.JudgeWrites(a.env, true); refusal != nil {
		return stopped, refusal
	}
	result, refusal := judge.WithVerdict(ctx, a.env, output.Result{}, verdict)
	failure, isClassified := errors.AsType[*drivers.Error](err)
	// A refusal is why the page undid the input, or why the browser shows its error page.
	isCause := drivers.CodeOf(err) == codes.NoEffect ||
		drivers.CodeOf(err) == codes.NavigationFailed && slices.ContainsFunc(verdict.Refused, func(w settle.Write) bool { return w.Answered })
	switch {
	case refusal != nil && isCause:
		return result, refusal
	case !isClassified || !verdict.MayHaveSaved:
		return result, err
	}
	warned := *failure
	warned.Message += "; a request was sent, so the site may have saved it"
	return result.With(judge.Landed{Landed: true, MayHaveSaved: true}), &warned
}

// addWhatWasAsked adds what --response and --diff ask for.
func (a *action) addWhatWasAsked(ctx context.Context, result output.Result, effects session.Consequences) (output.Result, error) {
	env := a.env
	if env.Settings.Response != "" {
		response, err := requests.AwaitResponse(ctx, env, a.began)
		if result = result.Then(response); err != nil {
			return result, err
		}
	}
	if effects.NewDocument {
		if err := checkRestore(ctx, env); err != nil {
			return result, err
		}
	}
	switch {
	case !env.Settings.Diff:
		return result, nil
	case env.Tab != a.tab:
		a.before, a.restless = nil, !env.Tab.AwaitCalm(ctx)
	}
	if env.Viewer().Form().Brief {
		look, err := env.Viewer().Glance(ctx, !a.restless)
		return result.Then(look), err
	}
	return describeChanges(ctx, env, result, a.before, a.restless), nil
}
