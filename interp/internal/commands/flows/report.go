package flows

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
	"github.com/agentbrowser/agent-browser/interp/internal/person/report"
)

func reportCommands() cli.Table {
	return cli.Table{{
		Name: "report", Command: &writeReport{}, Effects: cli.Effects(cli.File),
		Summary:  "Write the steps kept under --report DIR as one HTML page",
		Examples: []string{"--report run1 'open example.com && report'"},
	}}
}

type writeReport struct {
	contract.Holding
	Path string `arg:"" optional:"" help:"report.html in that folder unless given"`
}

func (c *writeReport) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	dir, err := report.Folder(env)
	if err == nil && dir == "" {
		err = drivers.Errorf(codes.WrongState, "no steps have been kept").Try("run them with --report DIR, or name that folder here")
	}
	if err != nil {
		return output.Result{}, err
	}
	page, err := report.Read(env, dir)
	if err != nil {
		return output.Result{}, err
	}
	path, err := env.Files().Path(cmp.Or(c.Path, filepath.Join(dir, "report.html")))
	if err != nil {
		return output.Result{}, err
	}
	html, err := page.HTML()
	if err == nil {
		// Read has redacted the steps. Redacting the HTML again could corrupt a picture whose base64 matches a short secret.
		err = workspace.WriteFile(path, 0o600, html)
	}
	if err != nil {
		return output.Result{}, err
	}
	return output.Saved(path).With(writeReportResult{Steps: len(page.Steps), Failures: len(page.Failures)}), nil
}
