package flows

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
)

func flowCommands() cli.Table {
	ofFiles := cli.Effects(cli.File)
	return cli.Table{
		{Name: "flow record", Command: &recordFlow{}, Effects: cli.Effects(cli.Read), Summary: "Start noting the session's successful steps",
			Examples: []string{"flow record"}},
		{Name: "flow save", Command: &saveFlow{}, Effects: ofFiles, Summary: "Save the noted steps as a flow, and stop noting",
			Details:  "Refs become lasting locators, and a typed password becomes a secret's name.",
			Examples: []string{`'flow record && fill #email ada@example.com && flow save sign-in --param email=ada@example.com'`}},
		{Name: "flow run", Command: &runFlow{}, Summary: "Replay a flow, and print what its last step prints",
			Details: "It stops at a locator that matches nothing or several things. A flow is NAME.ab or NAME.js in .agent-browser/flows, " +
				"under comments such as: flow: 2, description: TEXT, sites: example.com, access: read or write, param: NAME [TYPE].",
			Examples: []string{"flow run search --param query='green tea'", "flow run search --each queries.csv --parallel 4"}},
		{Name: "flow list", Command: &listFlows{}, Effects: cli.Effects(cli.Read), Summary: "List the flows that are saved, linked or installed",
			Examples: []string{"flow list --site example.com"}},
		{Name: "flow show", Command: &showFlow{}, Effects: cli.Effects(cli.Read), Summary: "Print a flow",
			Examples: []string{"flow show search"}},
		{Name: "flow delete", Command: &deleteFlow{}, Effects: ofFiles, Summary: "Delete a flow", Examples: []string{"flow delete search"}},
		{Name: "flow export", Command: &exportFlow{}, Effects: ofFiles, Summary: "Write a flow as a Playwright test",
			Examples: []string{"flow export search --playwright"}},
	}
}

type flowName struct {
	Name string `arg:""`
}

func (n flowName) Validate() error { return config.CheckName(n.Name) }

// params is the flag that gives values to parameters.
type params struct {
	Param []string `sep:"none" placeholder:"NAME=VALUE" help:"A parameter and its value (repeatable)"`
}

func (p params) parse() (list []flow.Param, err error) {
	for _, given := range p.Param {
		name, value, found := strings.Cut(given, "=")
		if err := flow.CheckParamName(name); err != nil || !found || slices.ContainsFunc(list, func(p flow.Param) bool {
			return p.Name == name
		}) {
			return nil, cmp.Or(err, errors.New("write each parameter once, as --param NAME=VALUE"))
		}
		list = append(list, flow.Param{Name: name, Example: value})
	}
	return list, nil
}

type recordFlow struct{ contract.InSession }

func (recordFlow) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	flow.Start(env.Session)
	return output.Success(recordingField{true}, "Recording; finish with flow save NAME"), nil
}

type saveFlow struct {
	contract.Holding
	flowName
	params
	flow.Saving
}

func (c *saveFlow) Validate() error {
	if _, err := c.parse(); err != nil {
		return err
	}
	return c.flowName.Validate()
}

func (c *saveFlow) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	s := env.Running()
	if s == nil || !session.Extra[flow.Recording](s).Active {
		return output.Result{}, drivers.Errorf(codes.WrongState, "nothing is being recorded").Try("flow record, then do the task")
	}
	given, _ := c.parse()
	return session.Extra[flow.Recording](s).Save(env, c.Name, given, c.Saving)
}

type listFlows struct {
	contract.Offline
	Site string `placeholder:"HOST" help:"Only those for this site"`
	Grep string `placeholder:"TEXT" help:"Only those that mention this"`
}

func (c *listFlows) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	all, broken := flow.All(env.Settings, false)
	all = slices.DeleteFunc(all, func(one *flow.Flow) bool {
		_, runsThere := one.Sites.Check(visit.CompleteURL(c.Site))
		isForOtherSite := c.Site != "" && !runsThere
		return isForOtherSite || !strings.Contains(strings.ToLower(one.Name+"\n"+one.Source), strings.ToLower(c.Grep))
	})
	return withFaults(listing(all), "flows", broken), nil
}

func listing(all []*flow.Flow) output.Result {
	var lines []string
	for _, one := range all {
		lines = append(lines, one.Summary())
	}
	if slices.ContainsFunc(all, (*flow.Flow).Foreign) {
		return output.Quote(flowsField{all}, strings.Join(lines, "\n"))
	}
	return output.OwnListing(flowsField{all}, lines, "no flows")
}

// withFaults adds why some flows or indexes cannot be used.
func withFaults(result output.Result, kind string, broken []error) output.Result {
	if len(broken) == 0 {
		return result
	}
	return result.Warn("%d %s cannot be used", len(broken), kind).Quote(listFaults(broken))
}

func listFaults(broken []error) string {
	var faults []string
	for _, err := range broken {
		failure := contract.AsFailure(err)
		faults = append(faults, strings.TrimSuffix(failure.Message+": "+failure.Quote, ": "))
	}
	return strings.Join(faults, "\n")
}

type showFlow struct {
	contract.Offline
	flowName
}

func (c *showFlow) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	found, err := flow.Load(env.Settings, c.Name)
	if err != nil {
		return output.Result{}, err
	}
	// Quote the source as untrusted, since its locators hold text from pages.
	return output.Quote(showFlowResult{Flow: found, Source: found.Source}, strings.TrimSpace(found.Source)), nil
}

type deleteFlow struct {
	contract.Offline
	flowName
}

func (c *deleteFlow) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	for _, path := range flow.PathsOf(env.Settings, c.Name) {
		path, err := flow.CheckPath(env, path)
		if err == nil {
			err = os.Remove(path)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return output.DoneUnless(deleteFlowResult{Deleted: c.Name, Path: path}, err)
		}
	}
	return output.Result{}, drivers.Errorf(codes.NoSuchName, "there is no flow named %s", c.Name).
		Try("flow list; flow remove is for an installed one")
}

type exportFlow struct {
	contract.Offline
	flowName
	Path       string `arg:"" optional:"" help:"NAME.spec.js unless given"`
	Playwright bool   `required:"" help:"As a test for @playwright/test, the only format so far"`
}

func (c *exportFlow) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	script, err := flow.Load(env.Settings, c.Name)
	if err != nil {
		return output.Result{}, err
	}
	if script.IsScript() {
		return output.Result{}, drivers.Errorf(codes.Unsupported, "a flow in JavaScript has no counterpart in a Playwright test").
			Try("a recorded flow")
	}
	lines, err := script.Plan(env.Runner, env.Settings)
	if err != nil {
		return output.Result{}, err
	}
	test, err := export.Playwright(script, lines)
	if err != nil {
		return output.Result{}, err
	}
	return env.Files().SaveOutput(cmp.Or(c.Path, c.Name+".spec.js"), "", "", func() ([]byte, error) { return test, nil })
}
