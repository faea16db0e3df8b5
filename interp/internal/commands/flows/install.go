package flows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// approval is the flag of a command that asks a person. It has no time limit, as the person may take a while.
type approval struct {
	contract.Offline
	Yes bool `help:"Approve without being asked, as a person who has read what it asks for"`
}

// Waits implements contract.Waiter.
func (approval) Waits(*config.Settings) time.Duration { return 0 }

func (a approval) approve(env *contract.Env, offer flow.Offer) error {
	if a.Yes && !env.Settings.ConfirmInteractive {
		return nil
	}
	asked := fmt.Sprintf("%s asks for %s", offer.Name, offer.Grant())
	answer, err := env.Host.Ask(fmt.Sprintf("%s (from %+q).\nInstall it? [y/N] ", asked, shorten.WithoutUser(offer.Index)), false)
	if err != nil {
		return drivers.Errorf(codes.ConfirmationRequired, "it was not installed, as only a person may approve it").Quoting(asked).
			Try("show that to the person, who runs this at a terminal, or adds --yes")
	}
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return drivers.Errorf(codes.PolicyDenied, "%s was not approved", offer.Name)
	}
	return nil
}

// fetchOffer takes a command from the first of some indexes that has it.
func fetchOffer(ctx context.Context, env *contract.Env, name string, sources ...string) (flow.Offer, error) {
	ctx, cancel := context.WithTimeout(ctx, env.Settings.Timeout)
	defer cancel()
	for i, source := range sources {
		// Fail if an index does not answer: skipping it would let a later index supply a different command of that name.
		index, err := flow.OpenIndex(ctx, env, source)
		if err != nil {
			return flow.Offer{}, err
		}
		if _, found := index.Find(name); found || i == len(sources)-1 {
			return index.Fetch(ctx, env, name)
		}
	}
	return flow.Offer{}, drivers.Errorf(codes.Usage, "no index is given or configured").Try("--index FOLDER or --index URL")
}

func install(env *contract.Env, result output.Result, offer flow.Offer) (output.Result, error) {
	if err := flow.ChangeLedger(env.Settings, func(ledger *flow.Ledger) error { return ledger.Add(offer) }); err != nil {
		return result, err
	}
	result = result.Success("Installed %s", offer.Name).Quote(offer.Usage() + "\n" + offer.Grant().String())
	if found, err := flow.Load(env.Settings, offer.Name); err == nil && found.Origin != flow.Installed {
		result = result.Warn("%s has the same name, and runs in its place", found.Path)
	}
	return result, nil
}

type installFlows struct {
	approval
	Name  []string `arg:""`
	Index string   `placeholder:"FOLDER|URL" help:"Where from; the configured indexes unless given"`
}

func (c *installFlows) Validate() error {
	for _, name := range c.Name {
		if config.CheckName(name) != nil {
			return errors.New("give the names of commands, and their folder or address as --index")
		}
	}
	return nil
}

func (c *installFlows) Run(ctx context.Context, env *contract.Env) (result output.Result, err error) {
	sources := env.Settings.FlowIndexes
	if c.Index != "" {
		sources = []string{c.Index}
	}
	// Nothing is installed unless all are approved.
	offers := make([]flow.Offer, len(c.Name))
	for i, name := range c.Name {
		if offers[i], err = fetchOffer(ctx, env, name, sources...); err != nil {
			return result, err
		}
	}
	for _, offer := range offers {
		if err := c.approve(env, offer); err != nil {
			return result, err
		}
	}
	for i, offer := range offers {
		if result, err = install(env, result, offer); err != nil {
			return result, err
		}
		result = result.With(installedField{c.Name[:i+1]})
	}
	return result, nil
}

type updateFlows struct {
	approval
	flowNames
}

func (c *updateFlows) Run(ctx context.Context, env *contract.Env) (result output.Result, first error) {
	ledger, err := flow.ReadLedger(env.Settings)
	if err != nil {
		return result, err
	}
	updated := []string{}
	// A failed update does not stop the others.
	for _, name := range c.among(ledger) {
		offer, isNew, err := c.check(ctx, env, ledger, name)
		if err == nil && isNew {
			if result, err = install(env, result, offer); err == nil {
				updated = append(updated, name)
			}
		}
		if err != nil && first != nil {
			result = result.Warn("%s was not updated either", name)
		}
		first = cmp.Or(first, err)
	}
	if len(updated) == 0 && first == nil {
		result = result.Success("Nothing has changed")
	}
	return result.With(installedField{updated}), first
}

// check returns what a command's index now offers, if that is new and may be installed.
func (c *updateFlows) check(ctx context.Context, env *contract.Env, ledger *flow.Ledger, name string) (_ flow.Offer, isNew bool, _ error) {
	installed, err := ledger.Find(name)
	if err != nil {
		return flow.Offer{}, false, err
	}
	offer, err := fetchOffer(ctx, env, name, installed.Index)
	if err != nil {
		return offer, false, err
	}
	if _, damaged := ledger.Load(name); damaged == nil && offer.Digest() == installed.SHA256 {
		return offer, false, nil
	}
	if !installed.Grant.Covers(offer.Grant()) {
		err = c.approve(env, offer)
	}
	return offer, true, err
}
