package auth

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func secretCommands() cli.Table {
	secrets := cli.Effects(cli.Secret)
	return cli.Table{
		{Name: "secret set", Command: &setSecret{}, Outside: true, Effects: secrets,
			Summary:  "Store a password, from standard input or a hidden prompt",
			Details:  "fill --secret NAME types it, on that host only, and all output hides it.",
			Examples: []string{"secret set shop --origin shop.example.com"}},
		{Name: "secret list", Command: &listSecrets{}, Effects: secrets, Summary: "List the secrets' names and hosts",
			Examples: []string{"secret list"}},
		{Name: "secret delete", Command: &deleteSecret{}, Outside: true, Effects: secrets, Summary: "Delete a secret",
			Examples: []string{"secret delete shop"}},
	}
}

// secretName is the argument of a command on one secret.
type secretName struct {
	Name string `arg:""`
}

func (n secretName) Validate() error { return config.CheckName(n.Name) }

func readPassword(env *contract.Env) (string, error) {
	if env.Host.StdinIsTerminal {
		return env.Host.Ask("Secret: ", true)
	}
	text, err := env.Files().ReadStdin()
	return strings.TrimRight(text, "\n"), err
}

func storeSecret(env *contract.Env, name, value, origin string, login *secret.Login) error {
	stored, err := secret.New(value, origin)
	if err != nil {
		return drivers.Errorf(codes.BadValue, "%v", err).Try("help secret set")
	}
	stored.Login = login
	return secret.StoreOf(env.Settings).Update(func(all map[string]secret.Secret) error {
		all[name] = stored
		return nil
	})
}

type setSecret struct {
	contract.Unbounded
	secretName
	Origin string `required:"" placeholder:"HOST" help:"The host that may receive it, over HTTPS; write http://HOST to allow plain HTTP"`
}

func (c *setSecret) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	value, err := readPassword(env)
	if err == nil {
		err = storeSecret(env, c.Name, value, c.Origin, nil)
	}
	return output.DoneUnless(savedField{c.Name}, err)
}

type listSecrets struct{ contract.Offline }

func (listSecrets) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	all, err := secret.StoreOf(env.Settings).All()
	if err != nil {
		return output.Result{}, err
	}
	list, lines := []secretSummary{}, []string{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		list = append(list, secretSummary{Name: name, Origin: all[name].Host})
		lines = append(lines, name+"  "+all[name].Host)
	}
	return output.OwnListing(secretsField{list}, lines, "no secrets"), nil
}

type deleteSecret struct {
	contract.Offline
	secretName
}

func (c *deleteSecret) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(deletedField{c.Name}, secret.StoreOf(env.Settings).Update(func(all map[string]secret.Secret) error {
		if _, known := all[c.Name]; !known {
			return contract.NoSuchSecret(c.Name)
		}
		delete(all, c.Name)
		return nil
	}))
}
