package interact

import (
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func clipboardCommands() cli.Table {
	return cli.AllWith(cli.Interact, cli.Table{
		{Name: "clipboard read", Command: &clipboardText{}, Summary: "Print the session's clipboard", Examples: []string{"clipboard read"}},
		{Name: "clipboard write", Command: &clipboardWrite{}, Summary: "Put text on the clipboard",
			Examples: []string{"clipboard write 'green tea'"}},
		{Name: "clipboard copy", Command: &clipboardCopy{}, Summary: "Copy the selection", Examples: []string{"clipboard copy"}},
		{Name: "clipboard paste", Command: &clipboardPaste{}, Categories: []string{"fill"},
			Summary: "Paste wherever the focus is", Examples: []string{"clipboard paste"}},
	})
}

// writeInBrowser fills the browser's own clipboard, from which a paste is a real one. It works from a page of ours,
// so that no site is given access.
func writeInBrowser(ctx context.Context, env *contract.Env, text string) error {
	const origin = "https://clipboard.invalid"
	setter, err := contract.BrowserAs[drivers.PermissionSetter](env, drivers.Permissions)
	if err != nil {
		return err
	}
	for _, permission := range []string{"clipboard-read", "clipboard-write"} {
		if err := setter.SetPermission(ctx, origin, permission, true); err != nil {
			return err
		}
	}
	page, err := env.Session.Browser().ScratchPage(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = page.Close(ctx) }()
	if err = page.Navigate(ctx, origin); err == nil {
		_, err = inpage.WriteClipboard.Call(ctx, page.MainFrame(), inpage.Words{Text: text})
	}
	return err
}

type clipboardText struct{ contract.InSession }

func (clipboardText) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if err := env.Need(drivers.Permissions); err != nil {
		return output.Result{}, err
	}
	env.Actor().SyncClipboard(ctx)
	text := env.Session.Copied()
	return output.Quote(textField{text}, text), nil
}

type clipboardWrite struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
	Text string `arg:"" typed:""`
}

func (c *clipboardWrite) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	err := writeInBrowser(ctx, env, c.Text)
	if err == nil {
		env.Session.Copy(c.Text)
	}
	return output.DoneUnless(writtenField{c.Text}, err)
}

func pressShortcut(ctx context.Context, env *contract.Env, letter string) error {
	var chord act.Chord
	_ = chord.UnmarshalText([]byte("ControlOrMeta+" + letter))
	return env.Actor().Press(ctx, chord, true, true)
}

type clipboardCopy struct{ contract.Action }

func (c *clipboardCopy) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(copiedField{true}, pressShortcut(ctx, env, "c"))
}

type clipboardPaste struct{ contract.Action }

func (c *clipboardPaste) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(pastedField{true}, pressShortcut(ctx, env, "v"))
}
