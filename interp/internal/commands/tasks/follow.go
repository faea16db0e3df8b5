package tasks

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/tally"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/state"
)

func followCommands() cli.Table {
	example := func(verb string) []string { return []string{"task " + verb + " t4k2xq"} }
	return append(cli.AllWith(cli.Read, cli.Table{
		{Name: "task list", Command: &listTasks{}, Summary: "List the latest tasks", Examples: []string{"task list"}},
		{Name: "task status", Command: &status{}, Summary: "Say where a task stands", Examples: example("status")},
		{Name: "task wait", Command: &wait{}, Summary: "Wait until a task is done or has a question", Examples: example("wait"),
			Details: "It waits for as long as the task runs, or for --timeout."},
		{Name: "task result", Command: &result{}, Summary: "Print how a task ended; it exits 0 only if it is done", Examples: example("result")},
		{Name: "task trace", Command: &trace{}, Summary: "Print a task's steps, and each decision with its probabilities",
			Examples: example("trace")},
	}),
		cli.Spec{Name: "task pause", Command: &pause{}, Summary: "Stop a task after its step", Examples: example("pause")},
		cli.Spec{Name: "task abort", Command: &abort{}, Summary: "End a task for good", Examples: example("abort")},
		cli.Spec{Name: "task save", Command: &save{}, Effects: cli.Effects(cli.File), Summary: "Save the steps of a finished task as a flow",
			Examples: []string{"task save t4k2xq sign-in"}},
	)
}

type taskID struct {
	ID string `arg:"" name:"id"`
}

func isVisible(env *contract.Env, t *stored.Task) bool {
	return !env.Host.OneSession || t.Session == env.Settings.Session
}

func (n taskID) load(env *contract.Env) (*stored.Task, error) {
	t, err := stored.StoreOf(env).Load(n.ID)
	if err == nil && !isVisible(env, t) {
		return nil, drivers.Errorf(codes.NoSuchName, "this client has no such task").Try("task list")
	}
	return t, err
}

// reportOutcome makes the result of a task's run. Any status but done is a failure.
func reportOutcome(env *contract.Env, t *stored.Task, err error) (output.Result, error) {
	if t == nil {
		return output.Result{}, err
	}
	result := output.Done(summaryOf(t))
	switch {
	case err != nil && codes.IsUsage(drivers.CodeOf(err)):
		return output.Result{}, err
	case err != nil:
		failure := *contract.AsFailure(err)
		if t.Status == stored.Paused && t.Steps > 1 {
			failure.Hint = strings.TrimPrefix(failure.Hint+"; then task resume "+t.ID, "; then ")
		}
		return result, &failure
	case t.Status == stored.Asking:
		return reportQuestion(result, t)
	case t.Status == stored.Running:
		return result, drivers.Errorf(codes.Timeout, "the task is still running").Try("task wait %s", t.ID)
	case t.Status == stored.Paused:
		return result, drivers.Errorf(codes.Paused, "%s", cmp.Or(t.Fault, "the task is paused")).Try("task resume %s", t.ID)
	case t.Status == stored.Aborted:
		return result, drivers.Errorf(codes.Cancelled, "the task was ended before its goal").Try("task trace %s to see how far it got", t.ID)
	}
	evidence := t.Evidence
	result = result.With(doneResult{Evidence: evidence.Reason, Quote: evidence.Quote, URL: evidence.Address})
	if result.Origin = evidence.Address; t.Found == nil {
		return result.Success("Task %s is done: %s", t.ID, evidence.Reason).
			Quote(strings.TrimSpace(evidence.Quote + "\n" + evidence.Address)), nil
	}
	fields, _ := tally.Parse(t.Result)
	found, summaries := t.Found, tally.Summaries(t.Found.Rows, fields)
	result = result.With(foundResult{Rows: found.Rows, Pages: found.Pages, More: found.More, Summary: summaries}).
		Success("Task %s is done: %d rows from %d pages", t.ID, len(found.Rows), found.Pages)
	if found.More {
		result = result.Warn("The list goes on; raise --pages")
	}
	lines := []string{evidence.Address}
	if len(summaries) > 0 {
		lines = append(lines, string(output.Marshal(summaries)))
	} else {
		for _, row := range found.Rows {
			lines = append(lines, string(output.Marshal(row)))
		}
	}
	return result.Quote(strings.Join(lines, "\n")), nil
}

func reportQuestion(result output.Result, t *stored.Task) (output.Result, error) {
	q := t.Question
	shown := questionResult{Kind: q.Kind, Text: q.Text, Quote: q.Quote, Choices: []stored.Choice{}, Tried: []string{}}
	lines := []string{q.Quote}
	for i, choice := range q.Choices {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, choice.Label))
		shown.Choices = append(shown.Choices, stored.Choice{Label: choice.Label, Probability: choice.Probability})
	}
	for _, entry := range t.Trace {
		if entry.Kind == "step" {
			shown.Tried = append(shown.Tried, strings.Replace(entry.Text, state.OriginOf(t.Site), "", 1))
		}
	}
	result.Origin = t.Search.Address
	return result.With(questionField{shown}), drivers.Errorf(codes.Question, "%s", q.Text).
		Quoting(strings.TrimSpace(strings.Join(lines, "\n"))).Try("task answer %s %s", t.ID, q.Answers())
}

const maxListed = 20

type listTasks struct{ contract.Offline }

func (listTasks) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	summaries, lines := []summary{}, []string{}
	for _, t := range stored.StoreOf(env).All() {
		if isVisible(env, t) && len(lines) < maxListed {
			summaries, lines = append(summaries, summaryOf(t)), append(lines, summaryOf(t).String())
		}
	}
	return output.OwnListing(tasksField{summaries}, lines, "no tasks"), nil
}

type status struct {
	contract.Offline
	taskID
}

func (c *status) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	t, err := c.load(env)
	if err != nil {
		return output.Result{}, err
	}
	result := output.Say(summaryOf(t), "%s", summaryOf(t))
	if t.Status == stored.Asking {
		result = result.Say("It asks: %s; task result %s shows the choices", t.Question.Text, t.ID)
	}
	return result, nil
}

type wait struct {
	contract.Offline
	taskID
}

func (*wait) Waits(settings *config.Settings) time.Duration {
	if settings.Flagged(&settings.Timeout) {
		return settings.Timeout
	}
	return 0
}

func (c *wait) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	t, err := c.load(env)
	if err == nil {
		t, err = stored.StoreOf(env).Await(ctx, c.ID)
	}
	return reportOutcome(env, t, err)
}

type result struct {
	contract.Offline
	taskID
}

func (c *result) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	t, err := c.load(env)
	return reportOutcome(env, t, err)
}

type trace struct {
	contract.Offline
	taskID
}

func (c *trace) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	t, err := c.load(env)
	if err != nil {
		return output.Result{}, err
	}
	var lines []string
	for _, entry := range t.Trace {
		line := entry.Kind + ": " + entry.Text
		if entry.By != "" {
			line += " (" + entry.By + ")"
		}
		for i, option := range entry.Options {
			line += fmt.Sprintf("\n  %.2f %s", option.Probability, option.Label)
			entry.Options[i].Key = ""
		}
		lines = append(lines, line)
	}
	return output.Listing(traceField{t.Trace}, lines, "no steps yet"), nil
}

type pause struct {
	untimed
	taskID
}

func (c *pause) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	t, err := c.load(env)
	if err == nil {
		t, err = stored.StoreOf(env).Pause(ctx, c.ID)
	}
	if err != nil || t.Status == stored.Running {
		return reportOutcome(env, t, err)
	}
	return output.Say(summaryOf(t), "%s", summaryOf(t)), nil
}

type abort struct{ pause }

func (c *abort) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if _, err := c.pause.Run(ctx, env); err != nil {
		return output.Result{}, err
	}
	store := stored.StoreOf(env)
	t, release, err := store.Take(ctx, c.ID)
	if err != nil {
		return output.Result{}, err
	}
	defer release()
	if t.Status == stored.Done {
		return output.Result{}, drivers.Errorf(codes.WrongState, "the task is done already").Try("task result %s", t.ID)
	}
	t.Status, t.Question = stored.Aborted, nil
	env.Inbox.Withdraw(t.ID)
	return output.DoneUnless(summaryOf(t), store.Save(t))
}

type save struct {
	contract.Offline
	taskID
	Name string `arg:""`
	flow.Saving
}

func (c *save) Validate() error { return config.CheckName(c.Name) }

func (c *save) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	t, err := c.load(env)
	if err != nil {
		return output.Result{}, err
	}
	if t.Status != stored.Done {
		return output.Result{}, drivers.Errorf(codes.WrongState, "the task is not done").Try("task status %s", t.ID)
	}
	var params []flow.Param
	var fixed []string
	for _, value := range t.Values {
		param := flow.Param{Name: strings.Join(strings.Fields(strings.ToLower(value.Name)), "-"), Example: value.Text}
		_, _, unused := t.Recording.Lines(env.Runner.Commands(), append(params, param))
		if value.Secret != "" {
			continue
		}
		if unused != nil || flow.CheckParamName(param.Name) != nil {
			fixed = append(fixed, value.Name)
		} else {
			params = append(params, param)
		}
	}
	c.Description = cmp.Or(c.Description, strings.Join(strings.Fields(t.Goal), " "))
	saved, err := t.Recording.Save(env, c.Name, params, c.Saving)
	if len(fixed) > 0 {
		saved = saved.Warn("These are fixed in the flow, as no step types or names their values: %s", strings.Join(fixed, ", "))
	}
	if t.Found != nil {
		saved = saved.Warn("The flow ends on the list; add an extract line to read it")
	}
	return saved, err
}
