package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// runInTab runs a step of a started session, with what its kind needs before and after it.
func (r *runner) runInTab(ctx context.Context, env *contract.Env, step *contract.Step) (output.Result, error) {
	if question, err := r.checkHeldWrites(env, step); err != nil {
		return question, err
	}
	earlier, err := finishEarlierSteps(ctx, env, step)
	if err != nil {
		return earlier, err
	}
	page, done, err := usePage(ctx, env, step)
	defer done()
	if err != nil {
		return earlier, err
	}
	if err := applyReadOnly(page, env, step); err != nil {
		return earlier, err
	}
	result, err := r.runObserved(ctx, page, env, step, earlier)
	if err != nil && callsPage(step) {
		err = withCandidates(page, env, step, err)
	}
	return result, err
}

func callsPage(step *contract.Step) bool {
	traits := step.Traits()
	return traits.UsesPage && !traits.AnswersDialog
}

// finishEarlierSteps gives the verdict on what earlier steps left running, and clears the tab for a navigation.
func finishEarlierSteps(ctx context.Context, env *contract.Env, step *contract.Step) (earlier output.Result, err error) {
	if callsPage(step) {
		earlier, err = awaitEarlierSteps(ctx, env, step)
	}
	if err != nil || !step.Traits().ReplacesPage {
		return earlier, err
	}
	revived, err := reviveTab(ctx, env)
	return earlier.Then(revived), err
}

// usePage waits for a page that the step may use. Its context ends once a dialog opens or the tab dies, as calls would go unanswered.
func usePage(ctx context.Context, env *contract.Env, step *contract.Step) (page context.Context, done func(), err error) {
	if !callsPage(step) {
		return ctx, func() {}, nil
	}
	if page, done, err = env.Tab.Use(ctx); err != nil || step.Traits().ReplacesPage {
		return page, done, err
	}
	if err := env.Tab.Ready(page); err != nil {
		return page, done, err
	}
	return page, done, env.Scope.CheckSite(env.Tab.URL())
}

// runObserved runs the command, as an action if it is one, while the observers in the page watch.
func (r *runner) runObserved(ctx, page context.Context, env *contract.Env, step *contract.Step,
	earlier output.Result) (result output.Result, err error) {
	traits := step.Traits()
	if !traits.Resumes && (traits.Acts || operatesPage(step)) {
		session.Extra[cause](env.Session).step = step
	}
	notifyEnd, err := observe(page, r.observers.InPage, env, step)
	switch {
	case err != nil:
	case traits.Acts:
		r.acted[env.Session.Name] = true
		result, err = runAction(ctx, page, env, step)
	default:
		result, err = runCommand(page, env, step)
		result, err = r.withOwnWrites(env, step, result, err)
	}
	result = env.Finder().WithDeciderFailure(earlier.Then(result))
	if err != nil {
		notifyEnd(contract.Outcome{Result: result, Failure: drivers.Errorf(cmp.Or(drivers.CodeOf(err), codes.Failed), "%v", err)})
		return result, err
	}
	result = env.Finder().WithPicks(result)
	notifyEnd(contract.Outcome{Result: result})
	return result, nil
}

// runCommand runs a step's command. If that sends no input, as a script does not, the page's writes meanwhile still count as the step's.
func runCommand(ctx context.Context, env *contract.Env, step *contract.Step) (output.Result, error) {
	if traits := step.Traits(); operatesPage(step) && !traits.SendsInput && !traits.ReplacesPage {
		defer env.Tab.ClaimWrites(ctx)()
	}
	return step.Command.Run(ctx, env)
}

// maxDismissals is how often a page may ask again before a navigation gives it up.
const maxDismissals = 3

// reviveTab makes sure that a navigation has a tab that can be navigated.
func reviveTab(ctx context.Context, env *contract.Env) (result output.Result, err error) {
	tab := env.Tab
	for tries := 0; tries == 0 || tries < maxDismissals && drivers.CodeOf(err) == codes.DialogOpen; tries++ {
		// One that cannot be dismissed has closed meanwhile, or else shows again below.
		if dialog, _ := tab.Dialog(); dialog != nil && tab.AnswerDialog(ctx, false, "") == nil && len(result.Parts) == 0 {
			result = result.Warn("the open %s dialog was dismissed", dialog.Type)
		}
		if tab.Loading() {
			_ = tab.Stop(ctx)
		}
		err = tab.Probe(ctx, min(settle.Stuck, env.Settings.Timeout/2))
	}
	stuck := errors.Is(err, context.DeadlineExceeded) || drivers.CodeOf(err) == codes.DialogOpen
	switch code := drivers.CodeOf(err); {
	case stuck && tab.Borrowed:
		return result, err
	case stuck || code == codes.TabCrashed || code == codes.Detached:
		result = result.Warn("tab %s had crashed or was stuck, so a new one took its place", tab.ID)
		env.Replaced = cmp.Or(env.Replaced, tab.URL())
	case code == codes.TabGone && (!env.Settings.PinTab || len(env.Session.Tabs()) == 0):
	case code == codes.DocumentGone || code == codes.BrowserRefused:
		return result, nil
	default:
		return result, err
	}
	if tab, err = env.Session.Replace(ctx, tab); err == nil {
		env.Tab = tab
	}
	return result, err
}
