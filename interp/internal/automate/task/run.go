// Package task works towards a goal in a loop: it looks at the page, takes one step that is certain, and looks again.
//
// The goal and the caller's hints choose the way (way.go) and the record (goal.go). It fills in the form (fill.go), sends it once
// (send.go), and looks for evidence (evidence.go, signin.go) or reads a list (result.go, pager.go). It judges nothing: what is not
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

// The limits of an order that gives none.
const (
	usualSteps = 40
	usualTime  = 2 * time.Minute
)

// run is a task while it runs.
type run struct {
	*stored.Task
	store    stored.Store
	settings *config.Settings
	env      *contract.Env
	// kept are the answers that were remembered for the site.
	kept []stored.Pick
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
	err := r.work(flow.Into(ctx, &r.Recording))
	// A login's password must not wait in the file for a form that has not been reached.
	isPassword := func(value stored.Value) bool {
		return strings.EqualFold(value.Name, "password") && value.Secret == "" && !value.Set
	}
	if waiting := only(r.Values, isPassword); len(waiting) > 0 && !waiting[0].Spent {
		r.Status, err = stored.Running, r.refuse(waiting[0])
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
		r.Fault = contract.UsageFailure(err).Message
	}
	return cmp.Or(err, r.save())
}

func (r *run) save() error {
	r.Recording.URL = r.hide(r.Recording.URL)
	return r.store.Save(r.Task)
}

// hide takes the secrets out of a text of the page's, which may end up in the task's file.
func (r *run) hide(text string) string {
	return r.env.Runner.Renderer(r.settings).Redactor.Redact(text)
}

func (r *run) work(ctx context.Context) error {
	lastStep, deadline := r.Steps+cmp.Or(r.MaxSteps, usualSteps), time.Now().Add(cmp.Or(r.TimeLimit, usualTime))
	if err := r.tolerate(r.catchUp(ctx)); err != nil {
		return err
	}
	r.kept = r.store.Remembered(r.Site)
	for len(r.Stages) > 0 || r.Result != nil && (r.Found == nil || !r.Found.Whole) {
		switch err := r.save(); {
		case err != nil || r.store.IsAskedToPause(r.ID):
			return err
		case r.Sending != nil: // an outcome is always looked at
		case r.Steps >= lastStep || time.Now().After(deadline):
			return question(stored.AskLimit, "it has reached its limit of steps or time").Quoting(r.Search.Address)
		}
		if err := r.tolerate(r.advance(ctx)); err != nil {
			return err
		}
	}
	r.Status = stored.Done
	return nil
}

// catchUp opens the page to start from, and opens it again if the browser is a new one.
func (r *run) catchUp(ctx context.Context) error {
	var address string
	if tab := r.tab(); tab != nil {
		address = r.hide(shorten.WithoutUser(tab.URL()))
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
			r.Sending.Unseen = true
		}
		return r.open(ctx, r.Search.Address)
	}
	return nil
}

// advance takes one look at the page, and does the next thing.
func (r *run) advance(ctx context.Context) error {
	p, err := r.observe(ctx)
	if drivers.CodeOf(err) == codes.DialogOpen {
		return r.answerDialog(ctx, contract.UsageFailure(err).Quote)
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
	r.arriveAt(p)
	if err := r.refusePasswords(p); err != nil {
		return err
	}
	if r.isChecked() && !r.Search.Unmet {
		r.Search.Unmet = !r.checkHolds(ctx)
	}
	return r.goOn(ctx, p)
}

// arriveAt allows for what has become of the page: by the task's last press, by a reload, or by the caller's own steps.
func (r *run) arriveAt(p *page) {
	s := &r.Search
	switch {
	case s.Pressed:
		gone := p.place(only(r.Values, func(value stored.Value) bool { return value.Set && !value.Spent })...).missing
		r.EachValue(func(value *stored.Value) { value.Spent = value.Spent || slices.Contains(gone, *value) })
	case s.Identity != "" && s.Identity != p.identity():
		// What was chosen was of another page.
		*s = stored.Progress{Start: s.Start, Opened: p.address, Address: p.address, Document: s.Document, Lacked: s.Lacked}
		r.Forget(stored.AskRoute, stored.AskButton)
	}
	if p.document != s.Document {
		r.EachValue(func(value *stored.Value) { value.Set = value.Set && value.Spent })
	}
	s.Document, s.Identity, s.Pressed = p.document, p.identity(), false
	r.noteLacking(p)
}

// tolerate lets the task look again after a step whose element was redrawn. What else the page does not take is asked about.
func (r *run) tolerate(err error) error {
	code := drivers.CodeOf(err)
	if r.redraws++; r.redraws < 3 && slices.Contains(redrawn, code) {
		return nil
	}
	if r.redraws = 0; !slices.Contains(ofThePage, code) {
		return err
	}
	failure := contract.UsageFailure(err)
	return question(stored.AskStuck, "a step failed: "+failure.Message).Quoting(r.hide(failure.Quote))
}

var (
	// redrawn are the failures of a step whose element has been replaced, and notTaken those of one that the page does not take.
	redrawn  = []codes.Code{codes.StaleRef, codes.DocumentGone}
	notTaken = []codes.Code{
		codes.NotFound, codes.Ambiguous, codes.WrongElement, codes.NotVisible, codes.NotActionable,
		codes.Covered, codes.BadValue, codes.NoEffect, codes.RequestFailed, codes.ScriptError, codes.UnsavedChanges,
	}
	// ofThePage are the failures that are the page's doing, and that the caller may be able to get past.
	ofThePage = slices.Concat(redrawn, notTaken)
)
