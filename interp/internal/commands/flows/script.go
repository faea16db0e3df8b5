package flows

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func scriptCommands() cli.Table {
	return cli.Table{
		{Name: "run", Command: &runScript{}, Summary: "Run a script: a command string a line, from a file or - for standard input",
			Details:  "Lines that start with # are comments. All of it is checked first, and it stops at the first line that fails.",
			Examples: []string{"run checkout.ab"}},
		{Name: "batch", Command: &batch{}, Summary: "Run commands given as arguments, or as a JSON array of word arrays on standard input",
			Details: "With --json it prints one array.", Examples: []string{"batch --bail 'get title' 'snapshot -i'"}},
	}
}

type runScript struct {
	contract.Unbounded
	contract.Audited
	File string `arg:""`
}

var _ contract.Effectful = (*runScript)(nil)

func (c *runScript) MoreEffects() []cli.Effect { return cli.EffectIf(c.File != "-", cli.File) }

func (c *runScript) source(env *contract.Env) (string, error) {
	if c.File == "-" {
		return env.Files().ReadStdin()
	}
	data, err := env.Files().ReadFile(c.File, chain.MaxLength)
	return files.Text(data), err
}

func (c *runScript) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	source, err := c.source(env)
	ctx, tooDeep := contract.Nest(ctx)
	if err = cmp.Or(err, tooDeep); err != nil {
		return output.Result{}, err
	}
	lines, err := contract.PlanScript(env.Runner, source, env.Settings)
	if err != nil {
		return output.Result{}, err
	}
	if len(lines) == 0 {
		return output.Result{}, drivers.Errorf(codes.Usage, "the script has no commands").Try("a command string a line")
	}
	for _, line := range lines {
		if failure := env.Runner.Run(ctx, line.Steps, func(step *contract.Step, outcome contract.Outcome) {
			if outcome.Failure != nil {
				outcome.Failure = new(*outcome.Failure)
				outcome.Failure.Message += fmt.Sprintf(" (line %d)", line.Number)
			}
			env.Runner.Print(step, outcome)
		}); failure != nil {
			return output.Result{Printed: true}, failure
		}
	}
	return output.Result{Printed: true}, nil
}

type batch struct {
	contract.Unbounded
	contract.Audited
	Command     []string `arg:"" optional:""`
	Bail        bool     `help:"Stop at the first failure"`
	OmitCommand bool     `help:"With --json: give each command's index in place of its words"`
}

func (c *batch) parse(env *contract.Env) (steps []chain.Link, err error) {
	for _, source := range c.Command {
		parsed, err := chain.Parse(source)
		if err != nil || len(parsed) != 1 {
			return nil, cmp.Or(err, errors.New("each argument must be one command"))
		}
		steps = append(steps, parsed[0])
	}
	if len(c.Command) > 0 {
		return steps, nil
	}
	text, err := env.Files().ReadStdin()
	if err != nil {
		return nil, err
	}
	var lists [][]string
	if json.Unmarshal([]byte(text), &lists) != nil {
		return nil, &cli.UsageError{Message: "standard input is not a JSON array of arrays of strings",
			Hint: `[["open", "example.com"], ["snapshot", "-i"]]`}
	}
	if len(lists) > chain.MaxSteps {
		return nil, fmt.Errorf("the input is %w of %d steps", chain.ErrTooLarge, chain.MaxSteps)
	}
	for _, list := range lists {
		steps = append(steps, chain.Link{Words: list})
	}
	return steps, nil
}

func (c *batch) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	parsed, err := c.parse(env)
	ctx, tooDeep := contract.Nest(ctx)
	if err = cmp.Or(err, tooDeep); err != nil {
		return output.Result{}, contract.AsFailure(err)
	}
	steps, err := env.Runner.Plan(parsed, env.Settings)
	if err != nil {
		return output.Result{}, err
	}
	replies := []batchReply{}
	for i, step := range steps {
		report := env.Runner.Print
		if env.Settings.JSON {
			report = func(step *contract.Step, outcome contract.Outcome) {
				replies = append(replies, c.reply(env, i, parsed[i].Words, step, outcome))
			}
		}
		failure := env.Runner.Run(ctx, []*contract.Step{step}, report)
		if failure == nil {
			continue
		}
		if err == nil {
			err = failure
		}
		if c.Bail || ctx.Err() != nil || failure.Code == codes.SessionClosed {
			break
		}
	}
	if env.Settings.JSON {
		env.Runner.Renderer(env.Settings).PrintJSON(replies)
	}
	return output.Result{Printed: true}, err
}

func (c *batch) reply(env *contract.Env, index int, given []string, step *contract.Step, outcome contract.Outcome) batchReply {
	renderer := env.Runner.Renderer(step.Settings)
	envelope := renderer.Envelope("", outcome.Result, outcome.Failure)
	reply := batchReply{Success: envelope.Success, Result: envelope.Data, Error: envelope.Error,
		Code: envelope.Code, Boundary: envelope.Boundary}
	if c.OmitCommand {
		reply.Index = &index
		return reply
	}
	echoed := make([]string, len(given))
	for i, word := range given {
		echoed[i] = renderer.Redactor.Redact(word)
	}
	reply.Command = echoed
	return reply
}
