package interact

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func keyboardCommands() cli.Table {
	return cli.AllWith(cli.Interact, cli.Table{
		{Name: "press", Aliases: []string{"key"}, Command: &press{},
			Summary:  "Press a key or combination, wherever the focus is",
			Details:  "ControlOrMeta is Meta if the browser runs on macOS, and Control elsewhere.",
			Examples: []string{"press Tab", "press ControlOrMeta+a", "press ArrowDown --times 3"}},
		{Name: "selecttext", Command: &selectText{}, Summary: "Select some words, or all, in a page, a field or an editor",
			Examples: []string{"selecttext h1", "selecttext h1 Sign"}},
		{Name: "keydown", Command: &keyDown{}, Summary: "Hold a key down", Examples: []string{"keydown Shift"}},
		{Name: "keyup", Command: &keyUp{}, Summary: "Release a key", Examples: []string{"keyup Shift"}},
		{Name: "keyboard type", Command: &typeKeys{}, Categories: []string{"fill"},
			Summary: "Type wherever the focus is", Examples: []string{"keyboard type 'hello there'"}},
		{Name: "keyboard inserttext", Aliases: []string{"keyboard insertText"}, Command: &insertText{}, Categories: []string{"fill"},
			Summary: "Insert text into the focused field without key events", Examples: []string{`'focus #email && keyboard inserttext ada'`}},
	})
}

// chord is the argument of a command on one key or combination.
type chord struct {
	contract.Action
	Key act.Chord `arg:"" literal:""`
}

type press struct {
	chord
	Times int `default:"1" placeholder:"N" help:"Press it this often"`
}

func (c *press) Validate() error {
	if c.Times < 1 || c.Times > 1000 {
		return errors.New("--times takes 1 to 1000")
	}
	return nil
}

func (c *press) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	result, err := output.DoneUnless(pressedField{c.Key.String()}, env.Actor().PressTimes(ctx, c.Key, c.Times))
	if err == nil && env.Actor().MissesShortcut(c.Key) {
		result = result.Warn("The browser runs on macOS; for the usual shortcut, write ControlOrMeta in place of Control")
	}
	return result, err
}

func (c *press) Export(w *export.Writer) []string {
	return slices.Repeat(export.Await("page.keyboard.press(%s)", w.Text(c.Key.Canonical())), c.Times)
}

type keyDown struct {
	chord
	contract.PartialInput
}

func (c *keyDown) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(keydownField{c.Key.String()}, env.Actor().Press(ctx, c.Key, true, false))
}

func (c *keyDown) Export(w *export.Writer) []string {
	return export.Await("page.keyboard.down(%s)", w.Text(c.Key.Canonical()))
}

type keyUp struct{ chord }

func (c *keyUp) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(keyupField{c.Key.String()}, env.Actor().Press(ctx, c.Key, false, true))
}

func (c *keyUp) Export(w *export.Writer) []string {
	return export.Await("page.keyboard.up(%s)", w.Text(c.Key.Canonical()))
}

type typeKeys struct {
	contract.Action
	contract.PartialInput
	Text string `arg:"" typed:""`
}

func (c *typeKeys) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	// One key is likely meant as a shortcut.
	missesField := utf8.RuneCountInString(c.Text) > 1 && !env.Actor().AwaitEditing(ctx)
	result, err := output.DoneUnless(typedField{c.Text}, env.Actor().TypeKeys(ctx, c.Text))
	if missesField && err == nil {
		result = result.Routine(output.Success(nil, "Done")).
			Warn("No text field had the focus, so the page may have taken the keys for shortcuts; try fill TARGET TEXT")
	}
	return result, err
}

func (c *typeKeys) Export(w *export.Writer) []string {
	return export.Await("page.keyboard.type(%s)", w.Text(c.Text))
}

type insertText struct {
	contract.Action
	contract.PartialInput
	Text string `arg:"" typed:""`
}

func (c *insertText) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(insertedField{true}, env.Actor().InsertText(ctx, c.Text))
}

func (c *insertText) Export(w *export.Writer) []string {
	return export.Await("page.keyboard.insertText(%s)", w.Text(c.Text))
}

type selectText struct {
	targeted
	Text string `arg:"" optional:""`
	Nth  *int   `placeholder:"N" help:"Which time that the words occur, from 0"`
}

func (c *selectText) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	selected, err := act.On(ctx, env.Actor(), c.Target, inpage.SelectText, inpage.Passage{Text: strings.TrimSpace(c.Text), Nth: c.Nth})
	return output.DoneUnless(selectTextResult{Selected: true, Length: utf8.RuneCountInString(selected)}, err)
}

func (c *selectText) Export(w *export.Writer) []string {
	if c.Text != "" {
		return nil
	}
	return export.Await("%s.selectText()", w.One(c.Target))
}
