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
	// before is the page as it was, for --diff. isBusy says that it did not calm down afterwards.
	before *snapshot.Tree
	isBusy bool
	// result grows with each stage, and caused is known once the action has settled.
	result output.Result
	caused session.Consequences
}

// runAction sends an action's input, waits for what that set off, and gives the verdict. page ends early if a dialog opens.
func runAction(ctx, page context.Context, env *contract.Env, step *contract.Step) (output.Result, error) {
	a := &action{env: env, step: step, traits: step.Traits(), tab: env.Tab}
	defer a.tab.KeepIfUnsaved(false)
	if err := a.begin(page); err != nil {
		return output.Result{}, err
	}
	if err := a.sendInput(ctx, page); err != nil {
		return a.stop(ctx, err)
	}
	if err := a.settle(ctx); err != nil {
		return a.stop(ctx, err)
	}
	if err := a.giveVerdict(ctx); err != nil {
		return a.result, err
	}
	err := a.addWhatWasAsked(ctx)
	return a.result, err
}

// begin notes the state of the tab, against which the action's consequences are told.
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

// sendInput runs the command itself.
func (a *action) sendInput(ctx, page context.Context) (err error) {
	a.result, err = runCommand(page, a.env, a.step)
	a.tab.Tracker.End()
	return cmp.Or(a.checkBreakpoint(ctx), a.mark.Refusal(), err)
}

// settle waits until the action is over.
func (a *action) settle(ctx context.Context) (err error) {
	a.caused, err = a.awaitConsequences(ctx)
	return cmp.Or(a.checkBreakpoint(ctx), err)
}

// errBreakpoint ends an action whose page has paused in the debugger. That is no failure, and the result says where.
var errBreakpoint = errors.New("the page is at a breakpoint")

func (a *action) checkBreakpoint(ctx context.Context) error {
	paused, isPaused := debugger.Report(ctx, a.env)
	if !isPaused {
		return nil
	}
	a.result = paused
	return errBreakpoint
}

// awaitConsequences waits for the action's requests and timers, then for its navigations, and then for what the new page has to say.
func (a *action) awaitConsequences(ctx context.Context) (caused session.Consequences, err error) {
	moment := settle.AfterInput
	if a.traits.PartialInput {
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
	if caused, err = a.mark.Settle(ctx); err != nil {
		return caused, err
	}
	if caused.Moved || caused.Abandoned || len(caused.Downloads) > 0 {
		a.tab.Await(ctx, moment)
	}
	isPageInUse := caused.Dialog == nil && len(caused.Popups) == 0 && !caused.TabClosed
	if !a.env.Settings.Diff || !isPageInUse {
		return caused, nil
	}
	// What the page does while it calms down, such as a debounced save that navigates, is reported too.
	a.isBusy = !a.env.Tab.AwaitCalm(ctx)
	documents := a.tab.Documents()
	if caused, err = a.mark.Settle(ctx); err == nil && a.tab.Documents() != documents {
		a.isBusy = !a.env.Tab.AwaitCalm(ctx)
	}
	return caused, err
}

// giveVerdict takes the tab's verdict, and fails if that says that the action did not work.
func (a *action) giveVerdict(ctx context.Context) (err error) {
	env := a.env
	verdict := a.tab.Verdict(settle.VerdictOptions{})
	for _, popup := range a.caused.Popups {
		verdict.AddWindow(popup.URL(), popup.FormStatus(ctx, verdict.SentForm), env.Settings.AllowErrors)
	}
	if a.result, err = describeConsequences(ctx, env, a.result, a.caused, a.traits.ReplacesPage); err != nil {
		return err
	}
	if a.result, err = judge.WithVerdict(ctx, env, a.result, verdict); err != nil {
		// The answer to a request that was refused is the one that is most wanted.
		if env.Settings.Response != "" && len(verdict.Refused) > 0 {
			response, _ := requests.AwaitResponse(ctx, env, a.began)
			a.result = a.result.Then(response)
		}
		return err
	}
	if verdict.NoChange && a.caused.IsNothing() && !env.Settings.Diff {
		a.result = a.result.With(noChangeField{true}).Aside(output.Note("%s: nothing was seen to change", a.step.Describe()))
	}
	return env.Scope.CheckSite(env.Tab.URL())
}

// stop ends an action before its verdict. To an error it adds what the page said, and whether the input got as far as the site.
func (a *action) stop(ctx context.Context, err error) (output.Result, error) {
	if errors.Is(err, errBreakpoint) {
		return a.result, nil
	}
	verdict := a.tab.Verdict(settle.VerdictOptions{Interrupted: true})
	if stopped, refusal := a.env.Runner.CheckGate(a.env, true); refusal != nil {
		return stopped, refusal
	}
	result, refusal := judge.WithVerdict(ctx, a.env, output.Result{}, verdict)
	failure, isClassified := errors.AsType[*drivers.Error](err)
	// A refusal is why the page undid the input, or why the browser shows its error page.
	wasAnswered := slices.ContainsFunc(verdict.Refused, func(w settle.Write) bool { return w.Answered })
	isCause := drivers.CodeOf(err) == codes.NoEffect || drivers.CodeOf(err) == codes.NavigationFailed && wasAnswered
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

// addWhatWasAsked adds what --response, --restore-check and --diff ask for, unless the page can no longer be read.
func (a *action) addWhatWasAsked(ctx context.Context) error {
	env := a.env
	if a.caused.Dialog != nil || env.Tab.Closed() {
		return nil
	}
	if env.Settings.Response != "" {
		response, err := requests.AwaitResponse(ctx, env, a.began)
		if a.result = a.result.Then(response); err != nil {
			return err
		}
	}
	if a.caused.NewDocument {
		if err := checkRestore(ctx, env); err != nil {
			return err
		}
	}
	if !env.Settings.Diff {
		return nil
	}
	if env.Tab != a.tab {
		a.before, a.isBusy = nil, !env.Tab.AwaitCalm(ctx)
	}
	if env.Viewer().Form().Brief {
		look, err := env.Viewer().LookNow(ctx, !a.isBusy)
		a.result = a.result.Then(look)
		return err
	}
	a.result = describeChanges(ctx, env, a.result, a.before, a.isBusy)
	return nil
}
