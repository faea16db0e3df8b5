package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

func tabCommands() cli.Table {
	reads, navigates := cli.Effects(cli.Read), cli.Effects(cli.Navigate)
	return cli.Table{
		{Name: "tab", Command: &switchTab{}, Effects: reads, Summary: "List the tabs, or move to one by id or label",
			Examples: []string{"tab", "tab t1"}},
		{Name: "tab list", Command: &listTabs{}, Effects: reads, Summary: "List the tabs", Examples: []string{"tab list"}},
		{Name: "tab new", Command: &newTab{}, Effects: navigates, Summary: "Open a tab and move to it",
			Examples: []string{"tab new example.com --label docs"}},
		{Name: "tab close", Command: &closeTab{}, Effects: navigates, Summary: "Close a tab, the current one unless named",
			Examples: []string{"'tab new && tab close'"}},
		{Name: "tab show", Command: &showTab{}, Effects: cli.Effects(cli.Interact), Summary: "Bring a tab to the front, for the person to see",
			Examples: []string{"tab show"}},
		{Name: "tab claim", Command: &claimTab{}, Effects: navigates, Summary: "Borrow a tab that the person has shared",
			Examples: []string{"--driver extension tab claim 412"}},
		{Name: "tab release", Command: &closeTab{borrowed: true}, Effects: navigates, Summary: "Give a borrowed tab back",
			Examples: []string{"--driver extension tab release"}},
		{Name: "window new", Command: &newTab{window: true}, Effects: navigates, Summary: "Open a tab in a new window",
			Examples: []string{"window new"}},
		{Name: "frame", Command: &selectFrame{}, Effects: reads, Summary: "Point selectors and eval at a frame, or back at main",
			Details: "Refs need no frame: they reach into all of them.", Examples: []string{"frame main"}},
	}
}

// namedTab is the argument of a command on one tab.
type namedTab struct {
	contract.InSession
	contract.KeepsToSites
	Tab string `arg:"" optional:""`
}

func (n namedTab) find(env *contract.Env) (*session.Tab, error) {
	return env.Session.FindTab(cmp.Or(n.Tab, env.Tab.ID))
}

type listTabs struct {
	contract.InSession
	contract.KeepsToSites
	All bool `help:"Also the tabs that the person has shared, on the extension driver"`
}

func (c *listTabs) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	tabs := slices.DeleteFunc(slices.Clone(env.Session.Tabs()), func(tab *session.Tab) bool { return !env.Scope.Reaches(tab.URL()) })
	titles := make([]string, len(tabs))
	var asking sync.WaitGroup
	for i, tab := range tabs {
		asking.Go(func() { titles[i], _ = env.Viewer().Title(ctx, tab) }) // a crashed tab is still listed
	}
	asking.Wait()

	data, lines := tabList{Tabs: []listedTab{}}, []string{}
	for i, tab := range tabs {
		if tab.Closed() {
			continue
		}
		entry := listedTab{TabIdentity: visit.Identify(tab), Title: titles[i], URL: tab.URL(),
			Active: tab == env.Session.Active(), Type: "page"}
		marker, name := " ", tab.ID+" "+tab.Label
		if entry.Active {
			marker = "→"
		}
		if tab.Borrowed {
			name += " borrowed"
		}
		data.Tabs = append(data.Tabs, entry)
		lines = append(lines, fmt.Sprintf("%s [%s] %s - %s", marker, strings.TrimSpace(name), entry.Title, entry.URL))
	}
	if c.All {
		lender, err := contract.BrowserAs[drivers.Lender](env, drivers.SharedTabs)
		if err != nil {
			return output.Result{}, err
		}
		shared, err := lender.SharedTabs(ctx)
		if err != nil {
			return output.Result{}, err
		}
		shared = slices.DeleteFunc(shared, func(tab drivers.SharedTab) bool {
			_, allowed := env.Session.Allowlist().Check(tab.URL)
			return !allowed || !env.Scope.Reaches(tab.URL)
		})
		for _, tab := range shared {
			lines = append(lines, fmt.Sprintf("  [shared %s] %s - %s", tab.ID, tab.Title, tab.URL))
		}
		data.Shared = &shared
	}
	return output.Listing(data, lines, "no tabs"), nil
}

type switchTab struct {
	namedTab
	contract.Replayed
}

func (c *switchTab) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if c.Tab == "" {
		return new(listTabs).Run(ctx, env)
	}
	tab, err := c.find(env)
	if err != nil {
		return output.Result{}, err
	}
	env.Session.Activate(ctx, tab)
	if env.Tab = tab; !env.Scope.Reaches(tab.URL()) {
		return output.Done(visit.Identify(tab)), nil
	}
	return env.Viewer().WithPage(ctx, output.Done(visit.Identify(tab)), tab)
}

type newTab struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
	URL    string `arg:"" optional:"" url:""`
	Label  string `help:"A name to use in place of the id"`
	window bool
}

func (c *newTab) Validate() error {
	if c.Label == "" {
		return nil
	}
	isWellFormed := regexp.MustCompile(`^[A-Za-z][\w-]*$`).MatchString(c.Label)
	isID := regexp.MustCompile(`^[tT]\d+$`).MatchString(c.Label)
	isSubcommand := slices.Contains(tabCommands().Next([]string{"tab"}), c.Label)
	if !isWellFormed || isID || isSubcommand {
		return errors.New("a label starts with a letter, has only letters, digits, - and _, and is neither an id nor a subcommand")
	}
	return nil
}

func (c *newTab) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return visit.OpenTab(ctx, env, c.URL, c.Label, c.window)
}

type closeTab struct {
	namedTab
	contract.Replayed
	borrowed bool
}

func (c *closeTab) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	tab, err := c.find(env)
	if err == nil {
		err = env.Scope.CheckSite(tab.URL())
	}
	switch {
	case err != nil:
		return output.Result{}, err
	case tab.Borrowed && !c.borrowed:
		return output.Result{}, drivers.Errorf(codes.WrongState, "the tab is the person's").Try("tab release")
	case c.borrowed && !tab.Borrowed:
		return output.Result{}, drivers.Errorf(codes.WrongState, "the tab is not borrowed").Try("tab close")
	case len(env.Session.Tabs()) == 1 && !c.borrowed:
		return output.Result{}, drivers.Errorf(codes.WrongState, "it is the last tab").Try("close, to end the session")
	}
	last, refused := judge.BeforeClosing(ctx, env, tab)
	if err := env.Session.CloseTab(ctx, tab); err != nil {
		return output.Result{}, err
	}
	data := closeResult{TabIdentity: visit.Identify(tab), Closed: !c.borrowed, Released: c.borrowed}
	return output.Success(data, "Done; now on %s", env.Session.Active().ID).Then(last), refused
}

type showTab struct{ namedTab }

func (c *showTab) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	tab, err := c.find(env)
	if err != nil {
		return output.Result{}, err
	}
	return output.DoneUnless(visit.Identify(tab), tab.Page.BringToFront(ctx))
}

type claimTab struct {
	contract.InSession
	contract.KeepsToSites
	ID string `arg:"" name:"id" help:"From tab list --all"`
}

func (c *claimTab) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	lender, err := contract.BrowserAs[drivers.Lender](env, drivers.SharedTabs)
	if err != nil {
		return output.Result{}, err
	}
	page, err := lender.Claim(ctx, c.ID)
	if err != nil {
		return output.Result{}, err
	}
	tab, err := env.Session.Adopt(page, "")
	if err != nil {
		return output.Result{}, err
	}
	if host, allowed := env.Session.Allowlist().Check(tab.URL()); !allowed {
		return output.Result{}, cmp.Or(env.Session.CloseTab(ctx, tab), session.BlockedError(host))
	}
	if err := env.Scope.CheckSite(tab.URL()); err != nil {
		return output.Result{}, cmp.Or(env.Session.CloseTab(ctx, tab), err)
	}
	tab.Borrowed = true
	env.Tab = tab
	env.Actor().SyncClipboard(ctx) // its page was loaded without our scripts
	return env.Viewer().WithPage(ctx, output.Success(visit.Identify(tab), "Borrowed as %s; tab release gives it back", tab.ID), tab)
}

type selectFrame struct {
	contract.Reading
	contract.Replayed
	Target locator.Target `arg:"" help:"An iframe in the current frame, or main"`
}

func (c *selectFrame) Run(ctx context.Context, env *contract.Env) (result output.Result, err error) {
	frame := env.Tab.Top()
	if c.Target.String() != "main" {
		if frame, err = env.Actor().Frame(ctx, c.Target); err != nil {
			return result, err
		}
	}
	env.Tab.SelectFrame(frame)
	return output.Done(frameField{c.Target.String()}), nil
}

func (c *selectFrame) Export(w *export.Writer) []string {
	if c.Target.String() == "main" {
		w.Root = export.TopFrame
	} else {
		w.Root = w.Locator(c.Target) + ".contentFrame()"
	}
	return []string{}
}
