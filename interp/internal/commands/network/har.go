package network

import (
	"context"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/har"
)

func harCommands() cli.Table {
	return cli.Table{
		{Name: "network har start", Command: &startHAR{}, Effects: cli.Effects(cli.Read), Summary: "Start recording requests",
			Examples: []string{"network har start"}},
		{Name: "network har stop", Command: &stopHAR{}, Effects: cli.Effects(cli.File, cli.Secret),
			Summary:  "Save them as HAR 1.2, cookies and tokens included",
			Examples: []string{"'network har start && reload && network har stop page.har'"}},
		{Name: "network har diff", Command: &diffHAR{}, Effects: cli.Effects(cli.File, cli.Read),
			Summary:  "Compare two HAR files: their requests, statuses and shapes of JSON",
			Examples: []string{"network har diff good.har bad.har"}},
		{Name: "network har assert", Command: &assertHAR{}, Effects: cli.Effects(cli.File, cli.Read),
			Summary:  "Check that a HAR file has a request, or has none",
			Examples: []string{"network har assert good.har /api/cart --status 200 --contains total"}},
		{Name: "network har serve", Command: &serveHAR{}, Effects: cli.Effects(cli.File, cli.Eval),
			Summary:  "Answer the session's requests from a HAR file, until network unroute",
			Examples: []string{"network har serve good.har --filter '**/api/*'"}},
	}
}

// harSlot holds the session's recording, if one is running.
type harSlot struct{ *har.Recording }

// CloseWith implements session.Closer.
func (slot *harSlot) CloseWith(context.Context, *session.Session) error {
	if slot.Recording != nil {
		slot.Stop()
	}
	return nil
}

type startHAR struct {
	contract.InSession
	Content string `default:"text" enum:"text,all,none" placeholder:"text|all|none" help:"Which bodies to keep (default text)"`
}

func (c *startHAR) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	slot := session.Extra[harSlot](env.Session)
	if slot.Recording != nil {
		return output.Result{}, contract.AlreadyRunning("network har stop")
	}
	slot.Recording = har.Record(&env.Session.Logs.Finished, har.Bodies(c.Content))
	return output.Done(startedField{true}), nil
}

type stopHAR struct {
	contract.InSession
	Path string `arg:"" optional:""`
}

func (c *stopHAR) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	slot := session.Extra[harSlot](env.Session)
	if slot.Recording == nil {
		return output.Result{}, contract.NotRunning("network har start")
	}
	data, kept, dropped := slot.File(env.Redactor)
	result, err := env.Files().SaveOutput(c.Path, "network", ".har", func() ([]byte, error) { return data, nil })
	// After a failure the recording goes on, so that another path can be tried.
	if err != nil {
		return result, err
	}
	slot.Stop()
	if slot.Recording = nil; dropped > 0 {
		result = result.Warn("%d requests after the first %d were left out", dropped, kept)
	}
	return result.With(requestCountField{kept}), nil
}
