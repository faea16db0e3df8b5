// Package task works towards a goal in a loop: it looks at the page, takes one step that is certain, and looks again.
//
// The goal and the caller's hints choose the route (route.go) and the record (goal.go). It fills in the form (fill.go), submits it once
// (send.go), and looks for evidence (evidence.go, signin.go) or reads a list (result.go, pager.go). It never guesses: what is not
// certain goes to the operator's decider, or becomes a question. The whole of its progress is a stored.Task, saved at each step.
package task

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/state"
)

// The default limits of one run.
const (
	defaultSteps = 40
	defaultTime  = 2 * time.Minute
)

// run is a task while it runs.
type run struct {
	*stored.Task
	store    stored.Store
	settings *config.Settings
	env      *contract.Env
	// remembered are the answers that were saved for the site with --remember.
	remembered []stored.Pick
	// before is the page on which it last sent something, if that was in this run.
	before *page
	// deciderFailure is why the decider is no longer asked in this run.
	deciderFailure error
	// redraws counts the steps in a row whose element the page had replaced.
	redraws int
}

// Run works on a task until it is done, has a question or is paused. The caller holds its lock.
// An error is a failure that no answer could mend; the task is then paused.
func Run(ctx context.Context, env *contract.Env, t *stored.Task) error {
	settings := *env.Settings
	settings.Diff, settings.Response, settings.AllowErrors = false, "", false
	r := &run{Task: t, store: stored.StoreOf(env), settings: &settings, env: env}
	r.Status, r.Question, r.Fault = stored.Running, nil, ""
	err := r.loop(flow.Into(ctx, &r.Recording))
	// A password that was given as a plain parameter must not stay in the task's file until its form is reached.
	isPassword := func(value stored.Value) bool {
		return strings.EqualFold(value.Name, "password") && value.Secret == "" && !value.Set
	}
	if waiting := filter(r.Values, isPassword); len(waiting) > 0 && !waiting[0].Spent {
		r.Status, err = stored.Running, r.refusePassword(waiting[0])
	}
	if question, asks := errors.AsType[*stored.Question](err); asks {
		if r.Question, err = question, nil; r.deciderFailure != nil {
			// A server's error may repeat the page's text.
			question.Quote += "\nthe decider failed: " + r.deciderFailure.Error()
		}
	}
	if r.Question != nil {
		r.Status = stored.Asking
		r.Note(stored.Entry{Kind: "question", Text: r.Question.Text})
	} else if r.Status == stored.Running {
		r.Status = stored.Paused
	}
	if err != nil {
		r.Fault = contract.AsFailure(err).Message
	}
	return cmp.Or(err, r.save())
}

func (r *run) save() error {
	r.Recording.URL = r.redact(r.Recording.URL)
	return r.store.Save(r.Task)
}

// redact takes the secrets out of a text of the page's, which may end up in the task's file.
func (r *run) redact(text string) string {
	return r.env.Runner.Renderer(r.settings).Redactor.Redact(text)
}

func (r *run) loop(ctx context.Context) error {
	lastStep, deadline := r.Steps+cmp.Or(r.MaxSteps, defaultSteps), time.Now().Add(cmp.Or(r.TimeLimit, defaultTime))
	if err := r.retryOrAsk(r.ensurePage(ctx)); err != nil {
		return err
	}
	r.remembered = r.store.Remembered(r.Site)
	listIsUnread := func() bool { return r.Result != nil && (r.Found == nil || !r.Found.Whole) }
	for len(r.Stages) > 0 || listIsUnread() {
		switch err := r.save(); {
		case err != nil || r.store.IsAskedToPause(r.ID):
			return err
		case r.Sending != nil: // the outcome of a submit is checked even past the limits
		case r.Steps >= lastStep || time.Now().After(deadline):
			return question(stored.AskLimit, "it has reached its limit of steps or time").Quoting(r.Search.Address)
		}
		if err := r.retryOrAsk(r.advance(ctx)); err != nil {
			return err
		}
	}
	r.Status = stored.Done
	return nil
}

// ensurePage opens the start page on the first run, and the last page again if the browser has been restarted since.
func (r *run) ensurePage(ctx context.Context) error {
	var address string
	if tab := r.tab(); tab != nil {
		address = r.redact(shorten.WithoutUser(tab.URL()))
	}
	switch hasPage := state.OriginOf(address) != ""; {
	case r.Search.Start == "" && !hasPage:
		return drivers.Errorf(codes.WrongState, "the session has no page to start from").Try("task GOAL --site URL")
	case r.Search.Start == "":
		r.Site, r.Search.Start, r.Search.Opened = address, address, address
	case r.Search.Address == "":
		return r.open(ctx, r.Search.Start)
	case !hasPage:
		if r.Search.Document = ""; r.Sending != nil {
			r.Sending.BrowserLost = true
		}
		return r.open(ctx, r.Search.Address)
	}
	return nil
}

// advance takes one look at the page, and does the next thing.
func (r *run) advance(ctx context.Context) error {
	p, err := r.observe(ctx)
	if drivers.CodeOf(err) == codes.DialogOpen {
		return r.answerDialog(ctx, contract.AsFailure(err).Quote)
	} else if err != nil {
		return err
	}
	if r.Hosts == nil {
		r.Hosts = []string{hostOf(r.Site), hostOf(p.address)}
	}
	r.Search.Address = p.address
	switch {
	case len(r.Stages) == 0:
		return r.collect(ctx, p)
	case r.TakeYes(stored.AskDone, ""):
		evidence := stored.Evidence{Reason: "you have said that it is done"}
		unused := r.unset(p)
		if r.isLastStage() && r.Result == nil && len(unused) > 0 {
			evidence.Reason += ", though it has not used " + strings.Join(stored.NamesOf(unused), ", ")
		}
		r.EndStage(evidence)
		return nil
	case r.Sending != nil:
		return r.judge(ctx, p)
	}
	r.syncProgress(p)
	if err := r.refusePasswords(p); err != nil {
		return err
	}
	if r.hasDoneWhen() && !r.Search.CheckFailed {
		r.Search.CheckFailed = !r.doneWhenHolds(ctx)
	}
	return r.takeNextStep(ctx, p)
}

// syncProgress brings the progress in line with the page, which the task's last press, a reload or the caller's own steps may have changed.
func (r *run) syncProgress(p *page) {
	s := &r.Search
	switch {
	case s.Pressed:
		gone := p.place(filter(r.Values, func(value stored.Value) bool { return value.Set && !value.Spent })...).missing
		r.EachValue(func(value *stored.Value) { value.Spent = value.Spent || slices.Contains(gone, *value) })
	case s.Identity != "" && s.Identity != p.identity():
		// Someone else has navigated, so the choices so far were for another page.
		*s = stored.Progress{Start: s.Start, Opened: p.address, Address: p.address, Document: s.Document, Absent: s.Absent}
		r.Forget(stored.AskRoute, stored.AskButton)
	}
	if p.document != s.Document {
		r.EachValue(func(value *stored.Value) { value.Set = value.Set && value.Spent })
	}
	s.Document, s.Identity, s.Pressed = p.document, p.identity(), false
	r.noteAbsentValues(p)
}

// retryOrAsk drops the error of a step whose element was redrawn, twice in a row at most, so that the loop looks again.
// Any other failure that the page caused becomes a question.
func (r *run) retryOrAsk(err error) error {
	code := drivers.CodeOf(err)
	if r.redraws++; r.redraws < 3 && slices.Contains(redrawFailures, code) {
		return nil
	}
	if r.redraws = 0; !slices.Contains(pageFailures, code) {
		return err
	}
	failure := contract.AsFailure(err)
	return question(stored.AskStuck, "a step failed: "+failure.Message).Quoting(r.redact(failure.Quote))
}

var (
	// redrawFailures mean that a step's element was replaced, and rejections that the page did not accept the step.
	redrawFailures = []codes.Code{codes.StaleRef, codes.DocumentGone}
	rejections     = []codes.Code{
		codes.NotFound, codes.Ambiguous, codes.WrongElement, codes.NotVisible, codes.NotActionable,
		codes.Covered, codes.BadValue, codes.NoEffect, codes.RequestFailed, codes.ScriptError, codes.UnsavedChanges,
	}
	// pageFailures are those that the page caused, and that the caller may be able to get past.
	pageFailures = slices.Concat(redrawFailures, rejections)
)
