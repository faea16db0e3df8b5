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
func (r *runner) runInTab(ctx context.Context, env *contract.Env, step *contract.Step) (result output.Result, err error) {
	traits := step.Traits()
	callsPage := traits.UsesPage && !traits.AnswersDialog
	if result, err = r.meetHeld(env, step); err != nil {
		return result, err
	}
	if callsPage {
		if result, err = awaitEarlierSteps(ctx, env, step); err != nil {
			return result, err
		}
	}
	earlier := result
	if traits.ReplacesPage {
		result, err = reviveTab(ctx, env)
		if earlier = earlier.Then(result); err != nil {
			return earlier, err
		}
	}
	// Calls to the page would go unanswered once a dialog opens or the tab dies.
	page := ctx
	if callsPage {
		var done func()
		page, done, err = env.Tab.Use(ctx)
		defer done()
		if err == nil && !traits.ReplacesPage {
			if err = env.Tab.Ready(page); err == nil {
				err = env.Scope.CheckSite(env.Tab.URL())
			}
		}
		if err != nil {
			return earlier, err
		}
	}
	if err := keepToReading(page, env, step); err != nil {
		return result, err
	}
	if !traits.Resumes && (traits.Acts || operatesPage(step)) {
		session.Extra[cause](env.Session).step = step
	}
	ended, err := observe(page, r.observers.InPage, env, step)
	switch {
	case err != nil:
		result = output.Result{}
	case traits.Acts:
		r.acted[env.Session.Name] = true
		result, err = runAction(ctx, page, env, step)
	default:
		result, err = runCommand(page, env, step)
		result, err = r.withOwnWrites(env, step, result, err)
	}
	if result = env.Finder().WithDeciderFailure(earlier.Then(result)); err == nil {
		result = env.Finder().WithPicks(result)
	}
	outcome := contract.Outcome{Result: result}
	if err != nil {
		outcome.Failure = drivers.Errorf(cmp.Or(drivers.CodeOf(err), codes.Failed), "%v", err)
	}
	ended(outcome)
	if err != nil && callsPage {
		err = withCandidates(page, env, step, err)
	}
	return result, err
}

// maxDismissals is how often a page may ask again before a navigation gives it up.
const maxDismissals = 3

// reviveTab makes sure that a navigation has a tab that can be navigated.
func reviveTab(ctx context.Context, env *contract.Env) (result output.Result, err error) {
	tab := env.Tab
	for tries := 0; tries == 0 || tries < maxDismissals && drivers.CodeOf(err) == codes.DialogOpen; tries++ {
		// One that cannot be dismissed has closed meanwhile, or else shows again below.
		if dialog, _ := tab.Dialog(); dialog != nil && tab.AnswerDialog(ctx, false, "") == nil && len(result.Parts) == 0 {
			result = result.Say("⚠ the open %s dialog was dismissed", dialog.Type)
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
		result = result.Say("⚠ tab %s had crashed or was stuck, so a new one took its place", tab.ID)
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
