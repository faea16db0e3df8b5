package tabs

import (
	"cmp"
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func dialogCommands() cli.Table {
	interacts := cli.Effects(cli.Interact)
	return cli.Table{
		{Name: "dialog status", Aliases: []string{"dialog"}, Command: &dialogStatus{}, Effects: cli.Effects(cli.Read),
			Summary: "Show the open dialog, if any",
			Details: "Alerts are accepted for you; a confirm or prompt waits for an answer.", Examples: []string{"dialog status"}},
		{Name: "dialog accept", Command: &answerDialog{accept: true}, Effects: interacts, Summary: "Accept the dialog, with text for a prompt",
			Examples: []string{`'eval "prompt()" && dialog accept Receipts'`}},
		{Name: "dialog dismiss", Command: &answerDialog{}, Effects: interacts, Summary: "Dismiss the dialog",
			Examples: []string{`'eval "confirm()" && dialog dismiss'`}},
	}
}

type dialogStatus struct {
	contract.InSession
	contract.KeepsToSites
}

func (dialogStatus) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	if err := env.Scope.CheckSite(env.Tab.URL()); err != nil {
		return output.Result{}, err
	}
	dialog, _ := env.Tab.Dialog()
	if dialog == nil {
		return output.Say(hasDialogField{false}, "(no dialog)"), nil
	}
	return output.Say(dialogStatusResult{HasDialog: true, Type: dialog.Type, Message: dialog.Message, DefaultPrompt: dialog.DefaultPrompt},
		"A %s dialog is open", dialog.Type).Quote(dialog.Message), nil
}

type answerDialog struct {
	contract.Answer
	Text   *string `arg:"" optional:"" typed:""`
	accept bool
}

func (c *answerDialog) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	dialog, _ := env.Tab.Dialog()
	if dialog == nil {
		return output.Result{}, drivers.Errorf(codes.WrongState, "no dialog is open").
			Try("snapshot -i; a dialog drawn by the page has buttons to click")
	}
	if c.Text != nil && (dialog.Type != "prompt" || !c.accept) {
		return output.Result{}, drivers.Errorf(codes.WrongState, "only accepting a prompt takes text").Try("leave the text out")
	}
	if err := env.Tab.AnswerDialog(ctx, c.accept, *cmp.Or(c.Text, &dialog.DefaultPrompt)); err != nil {
		return output.Result{}, err
	}
	page, done, err := env.Tab.Use(ctx)
	defer done()
	if err == nil {
		err = env.Actor().Flush(page)
	}
	return output.DoneUnless(answerDialogResult{Handled: true, Accepted: c.accept}, act.Delivered(err))
}

// Export has nothing to add, as the answer was set up before the step that opened the dialog.
func (c *answerDialog) Export(*export.Writer) []string { return []string{} }

func (c *answerDialog) ExportAnswer(w *export.Writer) string {
	switch {
	case !c.accept:
		return "dismiss()"
	case c.Text == nil:
		return "accept(dialog.defaultValue())"
	}
	return "accept(" + w.Text(*c.Text) + ")"
}
