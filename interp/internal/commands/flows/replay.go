package flows

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

const maxParallel = 32

type runFlow struct {
	contract.Unbounded
	contract.Audited
	flowName
	params
	From     int    `placeholder:"LINE" help:"Resume at this line of the flow"`
	Each     string `placeholder:"CSV" help:"Run once a row, with the header naming the parameters; prints a JSON line a row"`
	Parallel int    `placeholder:"N" help:"With --each: run N rows at a time, each in a new session that has this one's logins"`
	Resume   bool   `help:"With --each: run only the rows that an earlier run of this file has not sent"`
	Saved    []int  `placeholder:"LINES" help:"With --resume: these possibly saved rows are at the site, so they are done"`
	Unsaved  []int  `placeholder:"LINES" help:"With --resume: these are not, so run them again"`
	AllRows  bool   `help:"With --each: take a row as data even if it looks like a total or units"`
	Decimal  string `enum:",comma,point,keep" default:"" placeholder:"comma|point|keep" help:"With --each: the file's decimal mark, or keep to send numbers as written"`
	DryRun   bool   `help:"Check the values and print them, and run nothing"`
	Heal     string `enum:",run,write" default:"" bare:"run" placeholder:"[write]" help:"Replace a locator that matches nothing, if its words clearly mean another element; write also changes the file"`
	timeLimit
}

func (c *runFlow) Validate() error {
	inRange := c.Parallel >= 1 && c.Parallel <= maxParallel
	if c.Parallel != 0 && (c.Each == "" || !inRange) {
		return fmt.Errorf("--parallel goes with --each, and takes 1 to %d", maxParallel)
	}
	if hasRowFlags := c.Resume || c.AllRows || c.Decimal != ""; hasRowFlags && c.Each == "" {
		return errors.New("--resume, --all-rows and --decimal go with --each")
	}
	if len(c.Saved)+len(c.Unsaved) > 0 && !c.Resume {
		return errors.New("--saved and --unsaved go with --resume")
	}
	if c.Each != "" && c.Heal != "" {
		return errors.New("heal the flow with one row's values first, and then run --each")
	}
	if _, err := c.parse(); err != nil {
		return err
	}
	return c.flowName.Validate()
}

func (c *runFlow) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	script, err := flow.Load(env.Settings, c.Name)
	if err != nil {
		return output.Result{}, err
	}
	if ctx, err = contract.Nest(ctx); err != nil {
		return output.Result{}, err
	}
	if c.From != 0 && script.IsScript() {
		return output.Result{}, drivers.Errorf(codes.Usage, "a flow in JavaScript cannot resume at a line").Try("leave --from out")
	}
	if c.Heal != "" && (script.IsScript() || script.Origin == flow.Installed) {
		return output.Result{}, drivers.Errorf(codes.Usage, "a flow in JavaScript, or an installed one, cannot be healed").Try("leave --heal out")
	}
	values := flow.Values{}
	given, _ := c.parse()
	for _, param := range given {
		if _, declared := script.Param(param.Name); !declared {
			return output.Result{}, script.UsageError("the flow has no parameter %s", param.Name)
		}
		values[param.Name] = param.Example
	}
	replay := flow.Replay{Flow: script, Env: env, From: c.From, TimeLimit: c.duration(), Heal: flow.Healing(c.Heal)}
	if c.Each != "" {
		return c.runRows(ctx, replay, values)
	}
	if values, err = script.Bind(values); err != nil {
		return output.Result{}, script.UsageError("%v", err)
	}
	if c.DryRun {
		if err := replay.Check(ctx, values); err != nil {
			return output.Result{}, err
		}
		return output.Success(paramsField{values}, "It would run; nothing ran"), nil
	}
	return replay.Run(ctx, values)
}

func (c *runFlow) runRows(ctx context.Context, replay flow.Replay, given flow.Values) (output.Result, error) {
	env := replay.Env
	data, err := env.Files().ReadFile(c.Each, 64<<20)
	if err != nil {
		return output.Result{}, err
	}
	sheet, err := flow.ReadSheet(data, replay.Params, given, flow.Reading{AllRows: c.AllRows, Decimal: c.Decimal})
	if err != nil {
		return output.Result{}, drivers.Errorf(codes.Usage, "cannot use %s; nothing ran", c.Each).Quoting(err.Error()).
			Try("a header row, then a row a run")
	}
	for _, note := range sheet.Notes {
		env.Runner.Renderer(env.Settings).Warn(note)
	}
	path, _ := env.Files().Path(c.Each)
	batch := flow.Batch{Replay: replay, Rows: sheet.Rows, File: path, Parallel: c.Parallel, Resume: c.Resume, DryRun: c.DryRun,
		Saved: c.Saved, Unsaved: c.Unsaved}
	return batch.Run(ctx)
}

var _ contract.Effectful = (*runFlow)(nil)

func (c *runFlow) MoreEffects() []cli.Effect {
	return cli.EffectIf(c.Each != "" || c.Heal == "write", cli.File)
}
