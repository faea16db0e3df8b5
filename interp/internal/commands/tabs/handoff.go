package tabs

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/inbox"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/condition"
)

func handoffCommands() cli.Table {
	return cli.Table{{
		Name: "handoff", Command: &handoff{}, Effects: cli.Effects(cli.Interact),
		Summary:  "Ask the person to do something in the tab, and wait until they press Done",
		Details:  "For a browser that they cannot see, it prints a link to the dashboard. It waits 5 minutes unless --timeout is given.",
		Examples: []string{"handoff 'Please solve the CAPTCHA' --until-url '**/account'"},
	}}
}

type handoff struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
	Message  string `arg:""`
	UntilURL string `name:"until-url" placeholder:"GLOB" help:"Also finish when the address matches"`
}

func (c *handoff) Validate() error {
	if strings.TrimSpace(c.Message) == "" {
		return errors.New("say what the person should do")
	}
	return nil
}

func (*handoff) Waits(settings *config.Settings) time.Duration {
	if settings.Flagged(&settings.Timeout) {
		return settings.Timeout
	}
	return 5 * time.Minute
}

func (c *handoff) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	s := env.Session
	answers := make(chan string, 1)
	item := inbox.Item{
		ID: rand.Text(), Session: s.Name, Kind: inbox.Handoff, Text: env.Redactor.Redact(c.Message),
		Expires: time.Now().Add(c.Waits(env.Settings)), Choices: []inbox.Choice{{ID: "done", Label: "Done"}, {ID: "no", Label: "I can't"}},
		Answer: func(_ context.Context, choice, _ string) error {
			answers <- choice
			return nil
		},
	}
	env.Inbox.Post(item)
	defer env.Inbox.Withdraw(item.ID)
	where, err := c.invite(ctx, env)
	if err != nil {
		return output.Result{}, err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = showOnPage(ctx, env, "")
	}()

	var reason string
	err = act.Retry(ctx, c.Waits(env.Settings), func() error {
		done, err := showOnPage(ctx, env, c.Message)
		switch {
		case len(answers) > 0:
			reason = <-answers
		case done:
			reason = "done"
		case c.UntilURL != "" && condition.AllHold(ctx, env.Actor(), condition.AddressMatches(c.UntilURL)):
			reason = "url"
		case err != nil && drivers.CodeOf(err) != codes.DialogOpen:
			return err
		default:
			return act.NotYet(drivers.Errorf(codes.Timeout, "the person did not press Done in time").Try("ask them%s, then handoff again", where))
		}
		return nil
	})
	if err != nil {
		return output.Result{}, err
	}
	s.HandBack(ctx)
	s.Retract(session.PersonActed)
	if reason == "no" {
		return output.Result{}, drivers.Errorf(codes.Cancelled, "the person says that they cannot do it").Try("ask them what to do instead")
	}
	return env.Viewer().WithPage(ctx, output.Success(reasonField{reason}, "The person has finished"), env.Tab)
}

// isOnScreen reports whether the person can see the browser, and our banner can run in an isolated world, safe from the page.
func isOnScreen(s *session.Session) bool {
	return s.Can(drivers.IsolatedWorld) && (s.Options.Headed || !s.Can(drivers.Launching))
}

// invite brings the tab to the front or, if the person may not see it, prints the dashboard's link at once. where is a phrase
// with that link, for the timeout's hint.
func (c *handoff) invite(ctx context.Context, env *contract.Env) (where string, err error) {
	s := env.Session
	if isOnScreen(s) {
		if err := env.Tab.Page.BringToFront(ctx); err != nil || !s.Options.Remote() {
			return "", err
		}
	}
	link, err := env.Dashboard.Start(env, contract.DashboardOptions{Temporary: true})
	if err != nil {
		return "", err
	}
	if env.Guarded() {
		link = "the link that `agent-browser dashboard start` prints"
	}
	env.Runner.Renderer(env.Settings).Warn("Waiting for the person, who should open " + link)
	return " to open " + link, nil
}

// showOnPage puts a bar with the message in the page, or for "" removes it, and tells whether its button was pressed.
func showOnPage(ctx context.Context, env *contract.Env, message string) (done bool, err error) {
	page, release, err := env.Tab.Use(ctx)
	defer release()
	if err == nil && isOnScreen(env.Session) {
		done, err = inpage.Handoff.Call(page, env.Tab.Top(), inpage.Banner{Message: message})
	}
	return done, err
}
