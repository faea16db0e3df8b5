package contract

import (
	"context"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// Address completes a URL as a person would type it, and refuses one that the session may not load.
func (e *Env) Address(given string) (string, error) {
	address := CompleteURL(given)
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	web := scheme == "http" || scheme == "https" || address == "about:blank"
	// A step that needs no browser is not checked against its session, so both lists must hold.
	running := e.Sessions.Get(e.Settings.Session)
	added, err := Grants(e.Settings)
	if err != nil {
		return "", err
	} else if running != nil {
		added = running.Added()
	}
	list := e.Settings.AllowedDomains.With(added...)
	refused, ok := list.Check(address)
	if ok && running != nil {
		list = running.Allowlist()
		refused, ok = list.Check(address)
	}
	switch {
	case scheme == "javascript":
		return "", drivers.Errorf(codes.GuardRefused, "a javascript: address is a script").Try("eval")
	case !web && (e.Settings.Confined() || running != nil && running.GuardsWrites()) && len(list) == 0:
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
	if err = e.Scope.CheckSite(address); err == nil && running != nil {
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
	if strings.HasPrefix(authority, "[") {
		name, _, _ = strings.Cut(authority, "]")
	} else if hasColon &&
		(port == "" || strings.Trim(port, "0123456789") != "" || strings.EqualFold(name, "javascript") || strings.EqualFold(name, "data")) {
		return given
	}
	if allowlist.IsLoopback(name) {
		return "http://" + given
	}
	return "https://" + strings.TrimPrefix(given, "//")
}

// Load checks an address and loads it whole, for a step that goes on to use the page.
func (e *Env) Load(ctx context.Context, given string) error {
	address, err := e.Address(given)
	if err != nil {
		return err
	}
	e.Tab.Await(ctx, settle.BeforeLeaving)
	e.Tab.KeepIfUnsaved(true)
	defer e.Tab.KeepIfUnsaved(false)
	e.Mark = e.Tab.Mark()
	if err := e.Mark.Navigate(ctx, address); err != nil {
		return err
	}
	_, err = e.Mark.Settle(ctx)
	return err
}
