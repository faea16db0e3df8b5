package debug

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/debugger"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
)

func hookCommands() cli.Table {
	return cli.AllWith(cli.Eval, cli.Table{
		{Name: "hook add", Command: &addHook{}, Summary: "Log each call of a function, with its arguments, result and callers",
			Details:  "PATH is fetch, xhr, crypto, or a path from window such as app.cart.total. It holds in this page and later ones.",
			Examples: []string{"hook add fetch", "hook add JSON.parse"}},
		{Name: "hook log", Command: &showHookLog{}, Summary: "Print the last calls; 500 are kept", Examples: []string{"hook log"}},
		{Name: "hook list", Command: &listHooks{}, Summary: "List the hooks", Examples: []string{"hook list"}},
		{Name: "hook remove", Command: &removeHook{}, Summary: "Remove a hook, or all", Examples: []string{"hook remove"}},
	})
}

type addHook struct {
	contract.InSession
	Path  string `arg:""`
	Later bool   `help:"Keep it although this page has no such function"`
}

func (c *addHook) Validate() error {
	if !regexp.MustCompile(`^[\w$]+(\.[\w$]+)*$`).MatchString(c.Path) {
		return errors.New("give fetch, xhr, crypto, or a path such as app.cart.total")
	}
	return nil
}

func (c *addHook) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	hooks := session.Extra[debugger.Hooks](env.Session)
	if index := slices.IndexFunc(hooks.List, func(hook debugger.Hook) bool { return hook.Path == c.Path }); index >= 0 {
		return output.Done(hooks.List[index]), nil
	}
	_, done, err := env.Tab.Use(ctx)
	if done(); err != nil {
		return output.Result{}, err
	}
	hook, found, err := hooks.Add(ctx, env, c.Path)
	if err == nil && !found && !c.Later {
		err = cmp.Or[error](hooks.Remove(ctx, env, hook),
			drivers.Errorf(codes.NotFound, "the page has no function at that path that can be replaced").
				Try("debug break --function NAME for one inside a bundle, or --later"))
	}
	return output.DoneUnless(hook, err)
}

type showHookLog struct {
	contract.InSession
	Grep  string `placeholder:"TEXT" help:"Only calls with this text"`
	Last  uint16 `default:"20" placeholder:"N" help:"So many calls (default 20)"`
	Clear bool   `help:"Forget them instead"`
	requests.Masking
}

const maxCallers = 3

func (c *showHookLog) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	calls, dropped := debugger.HookCalls(env, c.Clear)
	if c.Clear {
		return output.Done(clearedField{true}), nil
	}
	calls = slices.DeleteFunc(calls, func(call *debugger.HookCall) bool {
		for _, text := range []*string{&call.Args, &call.Result, &call.Threw} {
			*text = env.Redactor.Redact(c.Value(*text))
		}
		return !strings.Contains(strings.ToLower(call.Path+call.Args+call.Result+call.Threw), strings.ToLower(c.Grep))
	})
	earlier := max(0, len(calls)-int(c.Last))
	calls = append([]*debugger.HookCall{}, calls[earlier:]...)
	var lines []string
	for _, call := range calls {
		sites, callers := debugger.SitesOf(call.Stack), []string{}
		call.Callers = []debugger.Place{}
		for _, site := range sites[:min(len(sites), maxCallers)] {
			place := debugger.Locate(ctx, env, site)
			call.Callers, callers = append(call.Callers, place), append(callers, place.String())
		}
		outcome := cmp.Or(call.Result, "(under way)")
		if call.Threw != "" {
			outcome = "threw " + call.Threw
		}
		args := strings.TrimSuffix(strings.TrimPrefix(call.Args, "["), "]")
		line := fmt.Sprintf("%s(%s) → %s", call.Path, shorten.To(args, 500), shorten.To(outcome, 300))
		lines = append(lines, strings.TrimSuffix(line+"\n  from "+strings.Join(callers, " < "), "\n  from "))
	}
	result := output.Listing(hookLogResult{calls, dropped}, lines, "no calls")
	if earlier > 0 {
		result = result.Note("%d earlier; --last N", earlier)
	}
	if dropped > 0 {
		result = result.Warn("%d calls were dropped, as the log keeps 500, and 100 a second", dropped)
	}
	return result, nil
}

type listHooks struct{ contract.InSession }

func (listHooks) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	hooks, lines := append([]debugger.Hook{}, session.Extra[debugger.Hooks](env.Session).List...), []string{}
	for _, hook := range hooks {
		lines = append(lines, hook.Path)
	}
	return output.OwnListing(hooksField{hooks}, lines, "no hooks"), nil
}

type removeHook struct {
	contract.InSession
	Path string `arg:"" optional:""`
}

func (c *removeHook) Run(ctx context.Context, env *contract.Env) (_ output.Result, err error) {
	hooks, removed := session.Extra[debugger.Hooks](env.Session), 0
	for _, hook := range slices.Clone(hooks.List) {
		if c.Path == "" || c.Path == hook.Path {
			removed, err = removed+1, cmp.Or(err, hooks.Remove(ctx, env, hook))
		}
	}
	if removed == 0 && c.Path != "" {
		err = drivers.Errorf(codes.NoSuchName, "there is no such hook").Try("hook list")
	}
	return output.DoneUnless(removedField{removed}, err)
}
