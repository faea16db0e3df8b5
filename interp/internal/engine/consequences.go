package engine

import (
	"context"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logins"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/view"
	"github.com/agentbrowser/agent-browser/interp/internal/page/condition"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
	"github.com/agentbrowser/agent-browser/snapshot"
	"github.com/agentbrowser/agent-browser/state"
)

const abandoned = "the tab began to load another page, but none came; the site may have received the request"

const dialogAdvice = "; answer with dialog accept [TEXT] or dialog dismiss"

// describeConsequences adds to an action's result what it caused, and moves to a tab that it opened.
func describeConsequences(ctx context.Context, env *contract.Env, result output.Result,
	caused session.Consequences, navigation bool) (_ output.Result, err error) {
	opener := env.Tab
	switch {
	case len(caused.Popups) > 0:
		popup := caused.Popups[len(caused.Popups)-1]
		env.Session.Activate(ctx, popup)
		env.Tab = popup
		result = result.With(openedTabField{popup.ID}).Success("Opened tab %s and moved to it; tab %s goes back", popup.ID, opener.ID)
		result, err = env.Viewer().WithPage(ctx, result, popup)
	case caused.TabClosed:
		env.Tab = env.Session.Active()
		if result = result.With(tabClosedField{opener.ID}); env.Tab.Closed() {
			result = result.Success("Tab %s closed itself", opener.ID)
		} else {
			result = result.Success("Tab %s closed itself; now on %s", opener.ID, env.Tab.ID)
		}
	case navigation && caused.Moved:
		result, err = env.Viewer().WithPage(ctx, result, env.Tab)
	case caused.NewDocument:
		result, err = env.Viewer().WithPage(ctx, result.Routine(output.Success(navigatedField{true}, "Navigated; old refs are void")), env.Tab)
	case caused.NewAddress:
		result = result.Routine(output.Success(urlField{env.Tab.URL()}, "The address changed").Quote(env.Tab.URL()))
	}
	if err != nil {
		return result, err
	}
	if caused.Abandoned && len(caused.Popups) == 0 {
		result = result.With(warningField{abandoned}).Warn("%s", abandoned)
	}
	if caused.LeftUnsaved {
		result = result.With(judge.UnsavedField{UnsavedChanges: true}).
			Aside(output.Warning("The page said that it had unsaved changes as it was left"))
	}
	if caused.NewDocument && caused.Status >= 400 {
		result = result.With(statusField{caused.Status}).Warn("HTTP %d", caused.Status)
	}
	if caused.NewDocument && caused.Challenge {
		result = result.Warn("The site asks for a user name and password; try set credentials USER PASSWORD && reload")
	}
	if env.Session.TakePrinted() {
		result = result.With(printedField{true}).Success("The page asked to be printed; pdf PATH saves it")
	}
	if len(caused.Alerts) > 0 {
		result = result.With(alertsField{caused.Alerts}).Success("An alert was accepted").Quote(strings.Join(caused.Alerts, "\n"))
	}
	for _, download := range caused.Downloads {
		if download.Taken() {
			continue
		}
		next := "wait --download PATH saves it"
		if download.Saving {
			next = "it goes to the download folder; wait --download waits for it"
		}
		result = result.With(downloadField{download.Filename}).Success("A download began; %s", next).Quote(download.Filename)
	}
	if dialog := caused.Dialog; dialog != nil {
		result = result.With(dialogOpenedResult{DialogOpened: true, Dialog: openedDialog{Type: dialog.Type, Message: dialog.Message}}).
			Success("A %s dialog opened%s", dialog.Type, dialogAdvice).Quote(dialog.Message)
	}
	return result, nil
}

// describeChanges adds what --diff asks for. The action has happened, so a page that cannot be read is only noted.
func describeChanges(ctx context.Context, env *contract.Env, result output.Result, before *snapshot.Tree, isBusy bool) output.Result {
	ctx, done, _ := env.Tab.Use(ctx)
	defer done()
	after, err := env.Viewer().CaptureUnasked(ctx, before.Rescan())
	if err != nil {
		return result.Warn("Done, but the page could not be read (%v); try snapshot -i", err)
	}
	// What changed before the action is not shown here, so it is left for snapshot --delta.
	if seen := env.Tab.Seen; !after.SameDocument(seen) || !after.SameDocument(before) || seen.Same(before) {
		env.Tab.Seen = after
		defer env.Actor().WatchLooks(ctx, act.LastSnapshot)
	}
	if !after.SameDocument(before) {
		printed := env.Tab.Refs.Print(after, snapshot.View{Interactive: true, Limit: env.Viewer().Limit(result)})
		result = view.WithNotice(result.With(snapshotField{printed.Text}).Quote(printed.Text), printed)
		result = view.WithGaps(result, env.Viewer().PageGaps(act.Gaps(ctx, env.Tab.Top())), false)
	} else if changes := changesSince(ctx, env, before, after, env.Viewer().Limit(result)); changes.Text != "" {
		result = view.WithNotice(result.With(changesField{changes.Text}).Quote(changes.Text), changes)
	} else {
		result = result.With(changesField{""}).Success("Done; nothing on the page changed")
	}
	if isBusy {
		result = result.With(settledField{false}).Warn("The page is still busy; snapshot --delta shows what follows")
	}
	return result
}

func changesSince(ctx context.Context, env *contract.Env, before, after *snapshot.Tree, limit int) snapshot.Printed {
	changes := env.Tab.Refs.Changes(before, after, snapshot.View{Limit: limit})
	return env.Viewer().WithLooks(changes, env.Actor().ChangedLooks(ctx, act.BeforeAction))
}

// checkRestore runs the --restore-check flags on the first page after a restore.
func checkRestore(ctx context.Context, env *contract.Env) error {
	s := env.Session
	report := logins.RestoreOf(s).Report()
	if !report.Unchecked || state.OriginOf(env.Tab.URL()) == "" {
		return nil
	}
	checks := []condition.Condition{
		condition.AddressMatches(report.Settings.RestoreCheckURL), condition.PageShows(report.Settings.RestoreCheckText),
	}
	if script := report.Settings.RestoreCheckFn; script != "" {
		checks = append(checks, condition.Truthy(script))
	}
	err := env.Retry(ctx, func() error {
		if !condition.AllHold(ctx, env.Actor(), checks...) {
			return act.NotYet(drivers.Errorf(codes.BadStateFile,
				"the page opened, but fails the restore check, so the saved login may have expired").
				Try("sign in, then close --restore-save always; until then the saved state is left as it is"))
		}
		return nil
	})
	logins.RestoreOf(s).Checked(err == nil)
	return err
}
