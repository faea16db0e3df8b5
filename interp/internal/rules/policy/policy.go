// Package policy decides whether a command may run, must be confirmed, or is denied.
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
)

// Ruling is ordered from the mildest.
type Ruling int

// The rulings.
const (
	Allow Ruling = iota
	Confirm
	Deny
)

// rules is a policy file, in the format of Vercel's agent-browser.
type rules struct {
	Schema               string `json:"$schema"`
	Default              string
	Allow, Deny, Confirm []string
}

// Policy is every set of rules in force. A command must pass them all.
type Policy []rules

// Load reads the policy files and --confirm-actions. A mistyped name would guard nothing, so it is an error.
func Load(settings *config.Settings, commands cli.Table) (Policy, error) {
	var policy Policy
	if settings.ReadOnly {
		policy = append(policy, rules{Deny: []string{string(cli.Write)}})
	}
	if len(settings.ConfirmActions) > 0 {
		asked := rules{Confirm: slices.Clone(settings.ConfirmActions)}
		if err := asked.normalize(commands); err != nil {
			return nil, fmt.Errorf("--confirm-actions: %w", err)
		}
		policy = append(policy, asked)
	}
	for _, path := range settings.ActionPolicy {
		read, err := readRules(path, commands)
		if err != nil {
			return nil, fmt.Errorf("cannot use the policy %s: %w", path, err)
		}
		policy = append(policy, read)
	}
	return policy, nil
}

func readRules(path string, commands cli.Table) (read rules, err error) {
	data, err := files.Read(path, 1<<20)
	if err != nil {
		return read, err
	}
	text := cmp.Or(strings.TrimSpace(files.Text(data)), "{}")
	// Unlike encoding/json, this refuses a repeated key, of which only one would count.
	if err := json.Unmarshal([]byte(text), &read, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true)); err != nil {
		return read, err
	}
	err = read.normalize(commands)
	return read, err
}
func (r *rules) normalize(commands cli.Table) error {
	if r.Default = strings.ToLower(strings.TrimSpace(r.Default)); r.Default != "" && r.Default != "allow" && r.Default != "deny" {
		return errors.New(`"default" must be "allow" or "deny"`)
	}
	if r.Default == "" && len(r.Allow)+len(r.Deny)+len(r.Confirm) == 0 {
		return errors.New(`it has no rule; give it "default": "allow" or "deny"`)
	}
	var known []string
	for _, spec := range commands {
		known = append(known, names(&spec)...)
	}
	for _, effect := range cli.AllEffects() {
		known = append(known, string(effect))
	}
	for _, list := range [][]string{r.Allow, r.Deny, r.Confirm} {
		for i, name := range list {
			list[i] = strings.ToLower(strings.TrimSpace(name))
		}
	}
	for _, name := range slices.Concat(r.Deny, r.Confirm) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%q is not a command or one of the effects %v", name, cli.AllEffects())
		}
	}
	return nil
}

func names(spec *cli.Spec) []string {
	verb, _, _ := strings.Cut(spec.Name, " ")
	return slices.Concat([]string{spec.Name, verb}, spec.Aliases, spec.Categories)
}

// Confirms reports whether any step needs confirmation.
func (p Policy) Confirms() bool {
	return slices.ContainsFunc(p, func(r rules) bool { return len(r.Confirm) > 0 })
}

// OnWrites is the ruling on requests that may change something. Only a rule that names "write" counts, so a policy that merely
// lists allowed commands does not block their requests.
func (p Policy) OnWrites() Ruling { return p.ruleByName(string(cli.Write)) }

// JudgeName is the ruling of the rules that deny a command by name, or ask for its confirmation.
func (p Policy) JudgeName(spec *cli.Spec) Ruling { return p.ruleByName(names(spec)...) }

func (p Policy) ruleByName(names ...string) (ruling Ruling) {
	isNamed := func(name string) bool { return slices.Contains(names, name) }
	for _, r := range p {
		if slices.ContainsFunc(r.Deny, isNamed) {
			return Deny
		} else if slices.ContainsFunc(r.Confirm, isNamed) {
			ruling = Confirm
		}
	}
	return ruling
}

// Judge rules on one use of a command, which has these effects. A command without any, like close, passes unless it is named.
func (p Policy) Judge(spec *cli.Spec, effects []cli.Effect) (ruling Ruling) {
	for _, r := range p {
		named := func(list []string) bool {
			return slices.ContainsFunc(names(spec), func(name string) bool { return slices.Contains(list, name) })
		}
		touches := func(list []string) bool {
			return named(list) || slices.ContainsFunc(effects, func(e cli.Effect) bool { return slices.Contains(list, string(e)) })
		}
		// Allowing `wait` must not allow the script of `wait --fn`.
		allowed := !slices.ContainsFunc(effects, func(e cli.Effect) bool {
			declared := named(r.Allow) && slices.Contains(spec.Effects, e)
			return !declared && !slices.Contains(slices.Concat(r.Allow, r.Confirm), string(e))
		})
		isAllowList := r.Default == "" && len(r.Allow) > 0
		deniesByDefault := r.Default == "deny" || isAllowList
		switch {
		case touches(r.Deny), deniesByDefault && !allowed && !named(r.Confirm):
			return Deny
		case touches(r.Confirm):
			ruling = Confirm
		}
	}
	return ruling
}
