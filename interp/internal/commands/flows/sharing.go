package flows

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func sharingCommands() cli.Table {
	ofFiles := cli.Effects(cli.File)
	return cli.Table{
		{Name: "flow search", Command: &searchFlows{}, Effects: cli.Effects(cli.Read),
			Summary: "Find site commands: saved, bundled, and those of the configured indexes", Examples: []string{"flow search gitea issue"}},
		{Name: "flow install", Command: &installFlows{}, Effects: ofFiles, Outside: true,
			Summary:  "Install site commands from an index, once a person approves their sites and access",
			Examples: []string{"flow install shop-orders --index https://example.com/commands"}},
		{Name: "flow update", Command: &updateFlows{}, Effects: ofFiles, Outside: true,
			Summary: "Fetch installed commands again; one that asks for more needs approval", Examples: []string{"flow update"}},
		{Name: "flow verify", Command: &verifyFlows{}, Effects: cli.Effects(cli.Read),
			Summary: "Check that installed commands are as they were approved", Examples: []string{"flow verify"}},
		{Name: "flow remove", Command: &removeFlow{}, Effects: ofFiles, Outside: true, Summary: "Remove an installed command",
			Examples: []string{"flow remove shop-orders"}},
		{Name: "flow link", Command: &linkFolder{}, Effects: ofFiles, Outside: true,
			Summary:  "Use the flows of a folder, as they are at each run",
			Examples: []string{"flow link commands"}},
		{Name: "flow index", Command: &indexFolder{}, Effects: ofFiles,
			Summary:  "Write a folder's index.json, so that others can install from it",
			Examples: []string{"flow index commands"}},
	}
}

type flowNames struct {
	Name []string `arg:"" optional:"" help:"All unless given"`
}

func (n flowNames) among(ledger *flow.Ledger) []string {
	if len(n.Name) > 0 {
		return n.Name
	}
	return slices.Sorted(maps.Keys(ledger.Commands))
}

type verifyFlows struct {
	contract.Offline
	flowNames
}

func (c *verifyFlows) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	ledger, err := flow.ReadLedger(env.Settings)
	if err != nil {
		return output.Result{}, err
	}
	verified := []string{}
	var faults []error
	for _, name := range c.among(ledger) {
		if _, err := ledger.Load(name); err != nil {
			faults = append(faults, err)
		} else {
			verified = append(verified, name)
		}
	}
	if len(faults) > 0 {
		failure := *contract.AsFailure(faults[0])
		if len(faults) > 1 {
			failure.Quote = listFaults(faults[1:])
		}
		return output.Done(verifiedField{verified}), &failure
	}
	return output.Success(verifiedField{verified}, "As approved: %s", cmp.Or(strings.Join(verified, ", "), "(none is installed)")), nil
}

type removeFlow struct {
	contract.Offline
	flowName
}

func (c *removeFlow) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(removedField{c.Name}, flow.ChangeLedger(env.Settings, func(l *flow.Ledger) error { return l.Remove(c.Name) }))
}

type linkFolder struct {
	contract.Offline
	Dir    string `arg:""`
	Remove bool   `help:"Stop using the folder"`
}

func (c *linkFolder) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	folder, err := env.Files().Path(c.Dir)
	if err != nil {
		return output.Result{}, err
	}
	if info, err := os.Stat(folder); !c.Remove && (err != nil || !info.IsDir()) {
		return output.Result{}, drivers.Errorf(codes.FileError, "%s is not a folder", c.Dir).Try("check the path")
	}
	return output.DoneUnless(linkResult{Path: folder, Linked: !c.Remove}, flow.ChangeLedger(env.Settings, func(ledger *flow.Ledger) error {
		switch at := slices.Index(ledger.Links, folder); {
		case c.Remove && at < 0:
			return drivers.Errorf(codes.NoSuchName, "%s is not linked", c.Dir).Try("one of: %s", strings.Join(ledger.Links, ", "))
		case c.Remove:
			ledger.Links = slices.Delete(ledger.Links, at, at+1)
		case at < 0:
			ledger.Links = append(ledger.Links, folder)
		}
		return nil
	}))
}

type indexFolder struct {
	contract.Offline
	Dir string `arg:""`
}

func (c *indexFolder) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	folder, err := env.Files().Path(c.Dir)
	if err == nil {
		_, err = env.Files().Path(filepath.Join(folder, flow.IndexFile))
	}
	if err != nil {
		return output.Result{}, err
	}
	path, count, err := flow.WriteIndex(folder)
	if err != nil {
		return output.Result{}, err
	}
	return output.Success(indexResult{Path: path, Commands: count}, "Listed %d commands in %s", count, path), nil
}
