package flow

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
)

const maxMentions = 8

// mentioned holds the usages that a session has been told of.
type mentioned struct{ usages map[string]bool }

// SuggestForSite tells an agent that arrives at a site what has been worked out there already. It says so once a session.
func SuggestForSite(env *contract.Env, result output.Result, address string) output.Result {
	if env.Scope.InFlow() {
		return result
	}
	seen := session.Extra[mentioned](env.Session)
	if seen.usages == nil {
		seen.usages = map[string]bool{}
	}
	all, _ := All(env.Settings, false)
	var usages, unreported []string
	foreign := false
	for _, one := range all {
		if !one.IsFor(address) || len(usages) == maxMentions {
			continue
		}
		usage := shorten.To(one.Usage(), 300)
		if usages = append(usages, usage); !seen.usages[usage] {
			seen.usages[usage], unreported, foreign = true, append(unreported, usage), foreign || one.Foreign()
		}
	}
	if len(usages) > 0 {
		result = result.With(flowsField{usages})
	}
	switch line := "Saved for this site: " + strings.Join(unreported, "; "); {
	case len(unreported) == 0:
		return result
	case foreign:
		return result.Quote(line)
	default:
		return result.Say("%s", line)
	}
}

var addresses = regexp.MustCompile(`(?i)https?://[^\s/'"` + "`" + `?#,;*]+|(?:open\s+'?)([\w.-]+:\d+)`)

// IsFor reports whether the flow is meant for the site of an address. Its sites are hosts, and one host may serve several
// applications, so the ports that the flow names for the host count too.
func (f *Flow) IsFor(address string) bool {
	page, err := url.Parse(address)
	if _, allowed := f.Sites.Check(address); err != nil || !allowed || len(f.Sites) == 0 || page.Host == "" {
		return false
	}
	namesAnother := false
	for _, match := range addresses.FindAllStringSubmatch(f.Source, -1) {
		named, err := url.Parse(visit.CompleteURL(cmp.Or(match[1], match[0])))
		if err != nil || allowlist.Normalize(named.Hostname()) != allowlist.Normalize(page.Hostname()) {
			continue
		}
		if named.Port() == page.Port() {
			return true
		}
		namesAnother = true
	}
	return !namesAnother
}
