// Package leaks keeps a site's cookies and storage values, once a step has shown them, from reaching another site.
package leaks

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
)

const timeout = 5 * time.Second

// anywhere is the destination of what could reach any site, such as a script or the clipboard.
func anywhere() []string { return []string{""} }

// CheckFlags runs before a step's flags are applied to its session.
func CheckFlags(_ context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	settings := step.Settings
	if !settings.GuardsCredentials() || !step.Traits().StartsBrowser {
		return nil, nil
	}
	headers := strings.Join(slices.AppendSeq(slices.Collect(maps.Keys(settings.Headers)), maps.Values(settings.Headers)), "\n")
	opened := func() []string { return addressesOf(env, step) }
	return nil, cmp.Or(check(settings, []byte(settings.UserAgent), anywhere), check(settings, []byte(headers), opened))
}

// Observe refuses a step whose words or files would give a credential to another site, and learns of those that it shows.
func Observe(ctx context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	if !step.Settings.GuardsCredentials() {
		return nil, nil
	}
	effects := step.Effects()
	has := func(effect cli.Effect) bool { return slices.Contains(effects, effect) }
	if has(cli.Interact) || has(cli.Navigate) || has(cli.Eval) || len(step.Typed())+len(step.Tagged(contract.URLTag)) > 0 {
		destinations := func() []string { return destinationsOf(ctx, env, step) }
		env.CheckInput = func(data []byte) error { return check(step.Settings, data, destinations) }
		if err := env.CheckInput([]byte(strings.Join(step.Words, "\n"))); err != nil {
			return nil, err
		}
	}
	if env.Session == nil || !has(cli.Secret) && !has(cli.Eval) {
		return nil, nil
	}
	return func(outcome contract.Outcome) error { return learn(ctx, env, outcome) }, nil
}

// check asks for the destinations only if the text has a credential.
func check(settings *config.Settings, text []byte, destinations func() []string) error {
	if len(text) < minLength {
		return nil
	}
	marks, err := ledgerOf(settings).read()
	if err != nil || len(marks) == 0 {
		return err
	}
	found := owners(marks, text)
	if bytes.ContainsRune(text, '%') {
		maps.Copy(found, owners(marks, unescaped(text)))
	}
	for _, sites := range found {
		addresses := destinations()
		isForeign := func(address string) bool { return !slices.Contains(sites, settle.SiteOf(address)) }
		if len(addresses) == 0 || slices.ContainsFunc(addresses, isForeign) {
			return drivers.Errorf(codes.GuardRefused, "it has a cookie or storage value of this site, which could reach another").
				Quoting(sites[0]).Try("leave the value out; if a page asked for it, tell the person")
		}
	}
	return nil
}

// addressesOf lists the addresses that a step names. One without a host belongs to the current page.
func addressesOf(env *contract.Env, step *contract.Step) (addresses []string) {
	for _, given := range step.Tagged(contract.URLTag) {
		if env.Tab != nil && strings.HasPrefix(given, "/") && !strings.ContainsAny(given[1:min(2, len(given))], `/\`) {
			given = env.Tab.URL()
		}
		addresses = append(addresses, visit.CompleteURL(given))
	}
	return addresses
}

// destinationsOf lists the addresses that what a step is given could go to.
func destinationsOf(ctx context.Context, env *contract.Env, step *contract.Step) []string {
	redirected, canBe := step.Command.(contract.Redirector)
	switch addresses := addressesOf(env, step); {
	case canBe && redirected.NamesOtherHost() || len(step.Tagged(contract.CodeTag)) > 0:
		return anywhere()
	case len(addresses) > 0:
		return addresses
	case !step.Traits().UsesPage || slices.Contains(step.Effects(), cli.Eval):
		return anywhere()
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ctx, done, err := env.Tab.Use(ctx)
	defer done()
	if err != nil {
		return anywhere()
	}
	if targets := step.Targets(); len(targets) == 1 && targets[0].Description() == "" {
		if field, err := act.On(ctx, env.Actor(), *targets[0], inpage.Secrecy, nil); err == nil {
			return []string{field.Origin}
		}
	}
	var origins []string
	env.Tab.Top().Each(ctx, func(frame *session.Frame) bool {
		origins = append(origins, originOf(ctx, frame))
		return true
	})
	return origins
}

// originOf is "" for a frame that does not say.
func originOf(ctx context.Context, frame *session.Frame) string {
	origin, _ := inpage.Origin.Call(ctx, frame, nil)
	return origin
}
