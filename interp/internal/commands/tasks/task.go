// Package tasks declares the commands that hand over a goal, follow it, and judge a page.
package tasks

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/tally"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/words/decide"
)

// Commands returns the family, in the order of help.
func Commands() cli.Table {
	reads := cli.Effects(cli.Read)
	return cli.Group("Tasks", slices.Concat(cli.Table{
		{Name: "task", Command: &start{}, Effects: reads, Summary: "Work towards a goal: follow the way, fill in the values, send, and verify",
			Details: "It takes only links and buttons whose names stand in the goal or a --hint, so write both in the page's words. It exits 0 " +
				"only on evidence. When unsure, and before it sends anything but a login or a search, it stops with the code question.",
			Examples: []string{`task "Sign in" --site example.com --param email=ada@example.com --secret password=shop`}},
		{Name: "task answer", Command: &answer{}, Effects: reads, Summary: "Answer a task's question, and let it go on",
			Examples: []string{"task answer t4k2xq continue", `task answer t4k2xq 2 --hint "Profile; Edit"`}},
		{Name: "task resume", Command: &resume{}, Effects: reads, Summary: "Go on with a task that was paused or cut off",
			Examples: []string{"task resume t4k2xq"}},
	}, followCommands(), askCommands())...)
}

// untimed is embedded by a command with no timeout: it runs steps that have their own, or waits for them. It may not run in a flow.
type untimed struct {
	contract.Offline
	contract.Audited
}

func (untimed) Waits(*config.Settings) time.Duration { return 0 }

// inputFlags give a task its values and hints.
type inputFlags struct {
	Param  []string `sep:"none" placeholder:"NAME=VALUE" typed:"" help:"A value for a field, a filter or the thing that is meant (repeatable)"`
	Secret []string `sep:"none" placeholder:"LABEL=NAME" help:"A stored secret for a field (repeatable)"`
	Hint   []string `sep:"none" placeholder:"WORDS" help:"The name of a link, tab or button on the way, as after ~ (repeatable, or with ; between)"`
	// Irreversible may come with an answer too, which saves the turn for the approval.
	Irreversible string `enum:"ask,allow" default:"ask" placeholder:"ask|allow" help:"Whether it may send, pay or delete without asking"`
	inBackground
}

type inBackground struct {
	Background bool `help:"Return at once; task wait follows it"`
}

func (g inputFlags) values() ([]stored.Value, error) {
	var order stored.Order
	for i, pair := range slices.Concat(g.Param, g.Secret) {
		name, text, found := strings.Cut(pair, "=")
		value := stored.Value{Name: name, Text: text}
		if i >= len(g.Param) {
			if value = (stored.Value{Name: name, Secret: text}); !found {
				value = stored.Value{Name: "password", Secret: pair}
			}
		} else if !found {
			value.Name = ""
		}
		if err := order.Give(value); err != nil {
			return nil, err
		}
	}
	return order.Values, nil
}

type start struct {
	untimed
	Goal string `arg:""`
	Site string `placeholder:"URL" help:"Where to start, if not on the current page"`
	inputFlags
	Plan       []string `sep:";" placeholder:"MILESTONE" help:"What to reach or do first, in order (repeatable, or with ; between)"`
	DoneWhen   string   `placeholder:"CHECK" help:"What shows that it is done: a text, url=PATTERN, or a target such as css=.paid"`
	Result     []string `placeholder:"FIELDS" help:"End on a list, and read it: NAME, NAME:number, NAME:date, url, count, or min, max, sum or avg(NAME)"`
	Pages      uint16   `placeholder:"N" help:"With --result: read at most this many pages (default 10)"`
	Confidence []string `placeholder:"[KIND=]LEVEL" help:"How sure it must be: careful, normal, bold, or 0 to 1"`
	MaxSteps   uint16   `placeholder:"N" help:"Ask after this many steps (default 40)"`
	TimeLimit  uint16   `placeholder:"SECONDS" help:"Ask after this long (default 120)"`
	MaxTokens  uint32   `placeholder:"N" help:"Spend at most this on a remote decider"`
}

func (c *start) Validate() error {
	if strings.TrimSpace(c.Goal) == "" || len(c.Goal) > 1000 {
		return errors.New("give the goal as a short sentence in quotes")
	}
	_, err := c.values()
	_, badRule := decide.ThresholdsFor("", c.Confidence)
	_, badResult := tally.Parse(c.Result)
	return cmp.Or(err, badRule, badResult)
}

func (c *start) Run(ctx context.Context, env *contract.Env) (_ output.Result, err error) {
	order := stored.Order{
		Goal: c.Goal, Hints: c.Hint, DoneWhen: c.DoneWhen, Result: c.Result, Pages: int(c.Pages), Allowed: c.Irreversible == "allow",
		Confidence: c.Confidence, MaxSteps: int(c.MaxSteps), MaxTokens: int(c.MaxTokens), TimeLimit: time.Duration(c.TimeLimit) * time.Second,
		Plan: slices.DeleteFunc(c.Plan, func(milestone string) bool { return strings.TrimSpace(milestone) == "" }),
	}
	if order.Values, _ = c.values(); c.Site != "" {
		order.Site = visit.CompleteURL(c.Site)
	}
	if _, err := decide.ThresholdsFor("", env.Settings.DeciderConfidence); err != nil {
		return output.Result{}, contract.AsFailure(err)
	}
	for _, value := range order.Values {
		if value.Secret == "" {
			continue
		}
		if _, err := contract.FindSecret(env.Settings, value.Secret); err != nil {
			return output.Result{}, err
		}
	}
	if order.Allowed {
		if err := task.CheckAllowed(env); err != nil {
			return output.Result{}, err
		}
	}
	t := stored.New(order, env.Settings.Session)
	if err := stored.StoreOf(env).Add(t); err != nil {
		return output.Result{}, err
	}
	return c.proceed(ctx, env, t.ID, func(*stored.Task) error { return nil })
}

// proceed takes a task, prepares it, and runs it in its own session unless it has ended.
func (b inBackground) proceed(ctx context.Context, env *contract.Env, id string, prepare func(*stored.Task) error) (output.Result, error) {
	store := stored.StoreOf(env)
	if _, err := (taskID{id}).load(env); err != nil {
		return output.Result{}, err
	}
	t, release, err := store.Take(ctx, id)
	if err != nil {
		return output.Result{}, err
	}
	own, settings := *env, *env.Settings
	own.Settings, settings.Session = &settings, t.Session
	if err = prepare(t); err == nil && t.Status == stored.Paused {
		t.Status = stored.Running
	}
	if err == nil {
		err = store.Save(t)
	}
	if t.Status != stored.Asking {
		env.Inbox.Withdraw(id)
	}
	if err != nil || t.Status != stored.Running {
		release()
		return reportOutcome(env, t, err)
	}
	if !b.Background {
		defer offerQuestion(&own, t)
		defer release()
		return reportOutcome(env, t, task.Run(ctx, &own, t))
	}
	result := output.Success(summaryOf(t), "Started; follow it with task wait %s", t.ID)
	runner, end := env.Runner.Detach()
	go func() {
		defer offerQuestion(&own, t)
		defer release()
		defer end()
		own.Runner = runner
		_ = task.Run(context.WithoutCancel(ctx), &own, t)
	}()
	return result, nil
}

type answer struct {
	untimed
	taskID
	Answer string  `arg:"" optional:"" help:"A choice's number, continue, yes, no, skip or abort"`
	Value  *string `placeholder:"TEXT" typed:"" help:"The value that it asks for"`
	inputFlags
	Remember bool `help:"Keep this choice or value for later tasks on the site"`
}

func (c *answer) Validate() error {
	_, err := c.values()
	return err
}

func (c *answer) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	reply := stored.Reply{Word: strings.ToLower(c.Answer), Value: c.Value, Hints: c.Hint, Remember: c.Remember}
	if reply.Allowed = c.Irreversible == "allow"; reply.Allowed {
		if err := task.CheckAllowed(env); err != nil {
			return output.Result{}, err
		}
	}
	reply.Values, _ = c.values()
	result, err := c.proceed(ctx, env, c.ID, func(t *stored.Task) error { return t.Answer(stored.StoreOf(env), reply) })
	if reply.Word == "abort" && drivers.CodeOf(err) == codes.Cancelled {
		return result.Success("Aborted"), nil
	}
	return result, err
}

type resume struct {
	untimed
	taskID
	inBackground
}

func (c *resume) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return c.proceed(ctx, env, c.ID, func(*stored.Task) error { return nil })
}
