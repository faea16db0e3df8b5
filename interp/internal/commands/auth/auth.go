package auth

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/form"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/state"
)

func authCommands() cli.Table {
	secrets := cli.Effects(cli.Secret)
	return cli.Table{
		{Name: "auth save", Command: &saveLogin{}, Outside: true, Effects: secrets,
			Summary:  "Store a sign-in page, user name and password as a secret",
			Examples: []string{"auth save shop --url https://shop.example.com/login --username ada --password-stdin"}},
		{Name: "auth login", Command: &logIn{}, Effects: cli.Effects(cli.Secret, cli.Navigate, cli.Interact),
			Summary: "Open the sign-in page, fill it and submit it",
			Details: "It fails if the site refuses the request, or the page answers with an error.", Examples: []string{"auth login shop"}},
		{Name: "auth list", Command: &listLogins{}, Effects: secrets, Summary: "List the stored logins", Examples: []string{"auth list"}},
		{Name: "auth show", Command: &showLogin{}, Effects: secrets, Summary: "Show a login, less its password",
			Examples: []string{"auth show shop"}},
		{Name: "auth delete", Command: &deleteSecret{}, Outside: true, Effects: secrets, Summary: "Delete a login",
			Examples: []string{"auth delete shop"}},
	}
}

type loginSelectors struct {
	UsernameSelector string `placeholder:"TARGET" help:"The user name's field, if it is not found by itself"`
	PasswordSelector string `placeholder:"TARGET" help:"The password's field"`
	SubmitSelector   string `placeholder:"TARGET" help:"The button"`
}

type saveLogin struct {
	contract.Unbounded
	secretName
	URL           string `name:"url" required:"" url:"" help:"The sign-in page"`
	Username      string `required:"" help:"The user name"`
	Password      string `typed:"" help:"Other programs can see this; prefer --password-stdin"`
	PasswordStdin bool   `help:"Read the password from standard input"`
	loginSelectors
}

func (c *saveLogin) Validate() error {
	if !cli.ExactlyOne(c.Password != "", c.PasswordStdin) {
		return errors.New("give --password-stdin or --password")
	}
	return c.secretName.Validate()
}

func (c *saveLogin) Run(_ context.Context, env *contract.Env) (result output.Result, err error) {
	if c.PasswordStdin {
		if c.Password, err = readPassword(env); err != nil {
			return result, err
		}
	}
	address := visit.CompleteURL(c.URL)
	return output.DoneUnless(savedField{c.Name}, storeSecret(env, c.Name, c.Password, state.OriginOf(address), &secret.Login{
		URL: address, Username: c.Username, UsernameSelector: c.UsernameSelector, PasswordSelector: c.PasswordSelector,
		SubmitSelector: c.SubmitSelector,
	}))
}

func findLogin(env *contract.Env, name string) (secret.Secret, error) {
	stored, err := contract.FindSecret(env.Settings, name)
	if err == nil && stored.Login == nil {
		err = drivers.Errorf(codes.NoSuchName, "%s is a bare secret, with no page or user name", name).Try("fill TARGET --secret %s", name)
	}
	return stored, err
}

type logIn struct {
	contract.Action
	secretName
	URL        string `name:"url" url:"" help:"Another page of the same host"`
	NoNavigate bool   `help:"Use the page that is open"`
	loginSelectors
}

// usernameFields are tried in turn, the most specific first.
var usernameFields = []string{"input[autocomplete~=username]", "input[type=email]",
	"input[name*=user i], input[name*=email i], input[name*=login i]",
	"form:has(input[type=password]) input:is([type=text], [type=tel], :not([type]))", "input:is([type=text], :not([type]))"}

func (c *logIn) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	stored, err := findLogin(env, c.Name)
	if err == nil && !c.NoNavigate {
		err = visit.Load(ctx, env, cmp.Or(c.URL, stored.Login.URL))
	}
	if err != nil {
		return output.Result{}, err
	}
	if !stored.Fits(state.OriginOf(env.Tab.URL())) {
		return output.Result{}, drivers.Errorf(codes.SecretRefused, "the login is for %s, and the page is elsewhere", stored.Host).
			Quoting(env.Tab.URL()).Try("auth save it with the page's real address")
	}
	return output.DoneUnless(logInResult{LoggedIn: true, Name: c.Name}, c.submit(ctx, env, stored))
}

func (c *logIn) submit(ctx context.Context, env *contract.Env, stored secret.Secret) error {
	login, candidates := stored.Login, usernameFields
	if chosen := cmp.Or(c.UsernameSelector, login.UsernameSelector); chosen != "" {
		candidates = []string{chosen}
	}
	var username locator.Target
	err := env.Retry(ctx, func() (err error) {
		for _, selector := range candidates {
			if username, err = locator.Parse(selector); err != nil {
				return err
			}
			if count, err := env.Actor().Count(ctx, username); err != nil || count.Visible == 1 {
				return err
			}
		}
		return act.NotYet(drivers.Errorf(codes.NotFound, "no one field looks like the user name's").Try("--username-selector TARGET"))
	})
	password, invalid := locator.Parse(cmp.Or(c.PasswordSelector, login.PasswordSelector, "input[type=password]"))
	if err = cmp.Or(err, invalid); err != nil {
		return err
	}
	send := func() error {
		// Loading the sign-in page ended the step's first action, so begin a new one for the submit.
		judge.Begin(ctx, env, settle.Input{Typed: []string{login.Username}})
		if selector := cmp.Or(c.SubmitSelector, login.SubmitSelector); selector != "" {
			button, err := locator.Parse(selector)
			if err != nil {
				return err
			}
			return env.Actor().Click(ctx, button, 1)
		}
		button, _ := locator.Parse("form:focus-within :is([type=submit], button:not([type]))")
		if count, _ := env.Actor().Count(ctx, button); count.Visible == 1 {
			return env.Actor().Click(ctx, button, 1)
		}
		return env.Actor().TypeKeys(ctx, "\n")
	}
	if _, err := env.Actor().Fill(ctx, username, login.Username, ""); err != nil {
		return err
	}
	// Some sites ask for the password only after the user name is sent.
	if count, _ := env.Actor().Count(ctx, password); count.Visible == 0 {
		if err := send(); err != nil {
			return err
		}
	}
	if err := form.FillSecret(ctx, env, password, stored); err != nil {
		return err
	}
	return send()
}

type listLogins struct{ contract.Offline }

func (listLogins) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	all, err := secret.StoreOf(env.Settings).All()
	if err != nil {
		return output.Result{}, err
	}
	list, lines := []loginSummary{}, []string{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if login := all[name].Login; login != nil {
			list = append(list, loginSummary{Name: name, URL: login.URL, Username: login.Username})
			lines = append(lines, name+"  "+login.Username+"  "+login.URL)
		}
	}
	return output.OwnListing(profilesField{list}, lines, "no logins"), nil
}

type showLogin struct {
	contract.Offline
	secretName
}

func (c *showLogin) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	stored, err := findLogin(env, c.Name)
	if err != nil {
		return output.Result{}, err
	}
	login := stored.Login
	profile := loginProfile{
		loginSummary:     loginSummary{Name: c.Name, URL: login.URL, Username: login.Username},
		UsernameSelector: output.OrNull(login.UsernameSelector),
		PasswordSelector: output.OrNull(login.PasswordSelector),
		SubmitSelector:   output.OrNull(login.SubmitSelector),
	}
	return output.Say(profileField{profile}, "%s  %s  %s", c.Name, login.Username, login.URL), nil
}
