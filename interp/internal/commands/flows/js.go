package flows

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/scripting"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func jsCommands() cli.Table {
	return cli.Table{{
		Name: "js", Command: &runJS{}, Summary: "Run JavaScript that calls these commands, and print its last value",
		Details:  "It runs outside the page, with top-level await. Its variables last as long as the session. See help js.",
		Examples: []string{`js 'const {title} = await page.getTitle(); title.length'`, "js --reset"},
	}}
}

// timeLimit is the flag of whatever runs JavaScript.
type timeLimit struct {
	TimeLimit uint16 `placeholder:"SECONDS" help:"Stop JavaScript after this long (default 120)"`
}

func (t timeLimit) duration() time.Duration { return time.Duration(t.TimeLimit) * time.Second }

// runJS has no KeepsToSites, as the variables hold what other sites have shown.
type runJS struct {
	contract.Holding
	contract.Audited
	Code  []string `arg:"" optional:"" typed:""`
	Stdin bool     `help:"Read the code from standard input"`
	File  string   `placeholder:"FILE" help:"Read the code from a file"`
	Reset bool     `help:"First forget every variable"`
	timeLimit
}

func (c *runJS) Validate() error {
	hasCode := len(c.Code) > 0 || c.Stdin || c.File != ""
	onlyResets := c.Reset && !hasCode
	if !onlyResets && !cli.ExactlyOne(len(c.Code) > 0, c.Stdin, c.File != "") {
		return errors.New("give code, --stdin or --file FILE")
	}
	return nil
}

// Waits implements contract.Waiter. The script has a limit of its own.
func (*runJS) Waits(*config.Settings) time.Duration { return 0 }

var _ contract.Effectful = (*runJS)(nil)

func (c *runJS) MoreEffects() []cli.Effect { return cli.EffectIf(c.File != "", cli.File) }

func (c *runJS) source(env *contract.Env) (string, error) {
	switch {
	case c.Stdin:
		return env.Files().ReadStdin()
	case c.File != "":
		data, err := env.Files().ReadFile(c.File, chain.MaxLength)
		return files.Text(data), err
	}
	return strings.Join(c.Code, " "), nil
}

func (c *runJS) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	source, err := c.source(env)
	if err == nil && strings.TrimSpace(source) == "" && !c.Reset {
		err = drivers.Errorf(codes.Usage, "the script is empty").Try("help js")
	}
	ctx, tooDeep := contract.Nest(ctx)
	if err = cmp.Or(err, tooDeep); err != nil {
		return output.Result{}, err
	}
	var started *session.Session
	if err := contract.WithSession(ctx, env.Runner, env.Settings, "js", func(_ context.Context, s *session.Session) error {
		started = s
		return nil
	}); err != nil {
		return output.Result{}, err
	}
	ctx, unbind := started.Bind(ctx)
	defer unbind()
	script := scripting.Script{Source: source, Runner: env.Runner, Settings: env.Settings, TimeLimit: c.duration(),
		HasFlow: flow.Exists(env.Settings)}
	return session.Extra[scripting.Workspace](started).Run(ctx, script, c.Reset)
}
