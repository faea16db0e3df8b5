// Package visit goes to addresses: it completes and checks one, and loads it in the current tab or a new one.
package visit

import (
	"context"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

// Address completes a URL as a person would type it, and refuses one that the session may not load.
func Address(env *contract.Env, given string) (string, error) {
	address := CompleteURL(given)
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	web := scheme == "http" || scheme == "https" || address == "about:blank"
	// A step that needs no browser is not checked against its session, so both lists must hold.
	running := env.Running()
	added, err := Grants(env.Settings)
	if err != nil {
		return "", err
	} else if running != nil {
		added = running.Added()
	}
	list := env.Settings.AllowedDomains.With(added...)
	refused, ok := list.Check(address)
	if ok && running != nil {
		list = running.Allowlist()
		refused, ok = list.Check(address)
	}
	isGuardedScheme := !web && (env.Settings.Confined() || (running != nil && running.GuardsWrites()))
	switch {
	case scheme == "javascript":
		return "", drivers.Errorf(codes.GuardRefused, "a javascript: address is a script").Try("eval")
	case isGuardedScheme && len(list) == 0:
		// Such a page could read files or run script past the workspace and the policy.
		return "", drivers.Errorf(codes.GuardRefused, "only http and https pages may be opened under a workspace or policy").
			Try("serve the file over HTTP")
	}
	if !ok {
		if running != nil {
			running.CountBlocked(refused)
		}
		return "", session.BlockedError(refused)
	}
	if err = env.Scope.CheckSite(address); err == nil && running != nil {
		running.NoteAddress(address)
	}
	return address, err
}

// CompleteURL adds a missing scheme: http for this machine, https otherwise.
func CompleteURL(given string) string {
	// Browsers ignore these characters, so the checks on the result must not see them either.
	given = strings.TrimFunc(strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(given), func(r rune) bool { return r <= ' ' })
	authority := given[:strings.IndexAny(given+"/", "/?#")]
	name, port, hasColon := strings.Cut(authority, ":")
	hasNumericPort := port != "" && strings.Trim(port, "0123456789") == ""
	isScriptOrData := strings.EqualFold(name, "javascript") || strings.EqualFold(name, "data")
	if strings.HasPrefix(authority, "[") {
		name, _, _ = strings.Cut(authority, "]")
	} else if hasScheme := hasColon && (!hasNumericPort || isScriptOrData); hasScheme {
		return given
	}
	if allowlist.IsLoopback(name) {
		return "http://" + given
	}
	return "https://" + strings.TrimPrefix(given, "//")
}

// Load checks an address and loads it whole, for a step that goes on to use the page.
func Load(ctx context.Context, env *contract.Env, given string) error {
	address, err := Address(env, given)
	if err != nil {
		return err
	}
	env.Tab.Await(ctx, settle.BeforeLeaving)
	env.Tab.KeepIfUnsaved(true)
	defer env.Tab.KeepIfUnsaved(false)
	env.Mark = env.Tab.Mark()
	if err := env.Mark.Navigate(ctx, address); err != nil {
		return err
	}
	_, err = env.Mark.Settle(ctx)
	return err
}
