package task

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/flow"
	"github.com/agentbrowser/agent-browser/state"
)

// The limits of an order that gives none.
const (
	usualSteps = 40
	usualTime  = 2 * time.Minute
)

// run is a task while it runs.
type run struct {
	*Task
	store    Store
	runner   command.Runner
	settings *config.Settings
	env      *command.Env
	goal     goal
	// lastStep is the count of steps at which this run stops to ask.
	lastStep int
	// refusals counts the steps in a row that the page did not take.
	refusals int
}

// Run works on a task until it is done, has a question or is paused. The caller holds its lock.
// An error is a failure that no answer could mend; the task is then paused.
func Run(ctx context.Context, env *command.Env, t *Task) error {
	settings := *env.Settings
	settings.Diff, settings.Response = false, ""
	r := &run{Task: t, store: StoreOf(&settings), runner: env.Runner, settings: &settings, env: env,
		lastStep: t.Steps + cmp.Or(t.MaxSteps, usualSteps)}
	t.Status, t.Question, t.Fault = Running, nil, ""
	err := r.work(flow.Into(ctx, &t.Recording), time.Now().Add(cmp.Or(t.TimeLimit, usualTime)))
	if question, asks := errors.AsType[*Question](err); asks {
		t.Status, t.Question, err = Asking, question, nil
		t.note(Entry{Kind: "question", Text: question.Text})
	} else if t.Status == Running {
		t.Status = Paused
	}
	if err != nil {
		t.Fault = command.UsageFailure(err).Message
	}
	return cmp.Or(err, r.store.Save(t))
}

func (r *run) work(ctx context.Context, deadline time.Time) error {
	if err := r.store.Save(r.Task); err != nil {
		return err
	}
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	for len(r.Stages) > 0 || r.Result != nil && !r.Found.isWhole() {
		switch {
		case r.store.isAskedToPause(r.ID):
			return nil
		case r.Sending != nil: // an outcome is always looked at
		case r.Steps >= r.lastStep || time.Now().After(deadline):
			return &Question{Kind: askLimit, Text: "it has reached its limit of steps or time", Quote: r.Search.Address}
		}
		if err := r.tolerate(r.advance(ctx)); err != nil {
			return err
		}
		if err := r.store.Save(r.Task); err != nil {
			return err
		}
	}
	r.Status = Done
	return nil
}

// catchUp allows for what has happened since the task last ran: the caller may have acted, and the browser may be a new one.
func (r *run) catchUp(ctx context.Context) error {
	var address string
	if s := r.env.Sessions.Get(r.Session); s != nil && s.Lost() == nil && s.Active() != nil {
		address = command.WithoutUser(s.Active().URL())
	}
	hasPage := state.OriginOf(address) != ""
	switch {
	case r.Search.Start == "" && !hasPage:
		return drivers.Errorf(codes.WrongState, "the session has no page to start from").Try("task GOAL --site URL")
	case r.Search.Start == "":
		r.Site, r.Search.Start, r.Search.Here = address, address, route{Address: address}
	case r.Search.Address == "":
		return r.arrive(ctx, r.Search.Start)
	case !hasPage && r.Sending != nil:
		r.Sending.Unseen = true
		fallthrough
	case !hasPage:
		r.Search.Document = ""
		return r.arrive(ctx, r.Search.Address)
	case address != r.Search.Address && r.Sending == nil:
		r.Search.Here, r.Search.Seen, r.Search.Frontier = route{Address: address, Fit: 1}, nil, nil
	}
	return nil
}

// advance takes one look at the page, and does the next thing.
func (r *run) advance(ctx context.Context) error {
	p, err := r.observe(ctx)
	if drivers.CodeOf(err) == codes.DialogOpen {
		return r.answerDialog(ctx, command.UsageFailure(err).Quote)
	} else if err != nil {
		return err
	}
	if r.Hosts == nil {
		r.Hosts = []string{hostOf(r.Site), hostOf(p.address)}
	}
	r.Search.Address = p.address
	if len(r.Stages) == 0 {
		return r.collect(ctx, p)
	}
	r.readGoal()
	if r.Sending != nil {
		return r.judge(ctx, p)
	}
	if p.document != r.Search.Document {
		r.Search.Document = p.document
		r.eachValue(func(value *Value) { value.Set = false })
	}
	if acted, err := r.clearWay(ctx, p); acted || err != nil {
		return err
	}
	if evidence, reached := r.reached(ctx, p); reached {
		r.endStage(evidence)
		return nil
	}
	works := r.worksOn(p)
	if chosen, err := r.chooseWork(ctx, p, works); err != nil {
		return err
	} else if chosen != nil {
		return r.do(ctx, p, chosen)
	}
	return r.explore(ctx, p, works)
}

func (r *run) isLastStage() bool { return len(r.Stages) == 1 }

func (r *run) readGoal() {
	r.goal = parseGoal(r.Stages[0], r.Values, !r.isLastStage() || r.Result != nil)
	if r.isLastStage() && r.Result != nil {
		// What is to be read, as in "the cheapest tea", is not written on the way there.
		idle := slices.Concat(wordsOf(r.Result...), list("most least average sum"))
		for _, noun := range r.goal.nouns {
			if len(noun) > 5 && strings.HasSuffix(noun, "est") && noun != "request" {
				idle = append(idle, noun)
			}
		}
		r.goal.nouns, r.goal.head = r.goal.nouns.without(idle), r.goal.head.without(idle)
	}
}

func (r *run) eachValue(change func(*Value)) {
	for i := range r.Values {
		change(&r.Values[i])
	}
}

// endStage moves on to the next stage, which starts from this page.
func (r *run) endStage(evidence Evidence) {
	evidence.Address = cmp.Or(evidence.Address, r.Search.Address)
	r.note(Entry{Kind: "reached", Text: r.Stages[0] + ": " + evidence.Reason})
	r.eachValue(func(value *Value) {
		value.Spent = value.Spent || value.Set || slices.Contains(r.Search.Here.Used, value.Name)
		value.Set = false
	})
	returnTo := r.Search.ReturnTo
	r.Evidence, r.Sending, r.Stages, r.Base = evidence, nil, r.Stages[1:], r.Recording.Clone()
	r.Search = search{Start: r.Search.Address, Address: r.Search.Address, Here: route{Address: r.Search.Address, Name: r.Search.Here.Name}}
	if returnTo != "" {
		r.Search.Start, r.Search.Lost = returnTo, true
	}
	// A plan's last milestone may be the goal in other words.
	if last := r.goal; len(r.Plan) > 0 && r.isLastStage() && evidence.Sent && r.DoneWhen == "" {
		if r.readGoal(); len(r.pending()) == 0 && r.goal.verbs.hasAny(last.verbs) && r.goal.head.within(last.nouns) {
			r.Stages = nil
		}
	}
}

// tolerate lets the task look again after a step that the page did not take, as it may have been redrawn.
// The third in a row is asked about.
func (r *run) tolerate(err error) error {
	failure, failed := errors.AsType[*drivers.Error](err)
	if !failed || !slices.Contains(ofThePage, failure.Code) {
		r.refusals = 0
		return err
	}
	if r.refusals++; r.refusals < 3 && slices.Contains([]drivers.Code{codes.StaleRef, codes.DocumentGone}, failure.Code) {
		return nil
	}
	return &Question{Kind: askStuck, Text: "a step failed: " + failure.Message, Quote: failure.Quote}
}

// ofThePage are the failures that are the page's doing, and that the caller may be able to get past.
var ofThePage = []drivers.Code{
	codes.StaleRef, codes.DocumentGone, codes.NotFound, codes.Ambiguous, codes.WrongElement, codes.NotVisible, codes.NotActionable,
	codes.Covered, codes.BadValue, codes.NoEffect, codes.RequestFailed, codes.ScriptError, codes.UnsavedChanges,
}

func hostOf(address string) string {
	parsed, err := url.Parse(command.CompleteURL(address))
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(parsed.Host), "www.")
}

// isAtHome reports whether an address is on the task's site, or below it.
func (t *Task) isAtHome(address string) bool {
	host := hostOf(address)
	return slices.ContainsFunc(t.Hosts, func(own string) bool { return own != "" && (host == own || strings.HasSuffix(host, "."+own)) })
}
