package debug

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/snapshot"
)

func a11yCommands() cli.Table {
	return cli.Table{{Name: "a11y", Command: &audit{}, Effects: cli.Effects(cli.Read),
		Summary: "Audit the page's accessibility with axe-core, after loading a URL if one is given",
		Details: "It needs agent-browser install a11y.", Examples: []string{"a11y --tags wcag2a,wcag2aa"}}}
}

type audit struct {
	contract.Reading
	URL      string   `arg:"" optional:"" url:""`
	Tags     []string `help:"Only the rules with these tags"`
	Selector string   `short:"s" placeholder:"CSS" help:"Only this part of the page"`
}

var _ contract.Effectful = (*audit)(nil)

func (c *audit) MoreEffects() []cli.Effect { return cli.EffectIf(c.URL != "", cli.Navigate) }

const (
	maxAuditNodes = 10
	maxShownNodes = 3
)

func (c *audit) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if err := env.Need(drivers.Debugging); err != nil {
		return output.Result{}, err
	}
	library, err := files.Read(env.Settings.AxeScript(), 16<<20)
	if err != nil {
		return output.Result{}, drivers.Errorf(codes.Unsupported, "axe-core is not installed").Try("agent-browser install a11y")
	}
	if c.URL != "" {
		if err := visit.Load(ctx, env, c.URL); err != nil {
			return output.Result{}, err
		}
	}
	env.Tab.AwaitCalm(ctx)
	var scope any
	if c.Selector != "" {
		scope = c.Selector
	}
	parts, err := c.auditFrame(ctx, env.Tab.Top(), string(library), scope)
	var merged json.RawMessage
	if err == nil {
		merged, err = inpage.FinishAudit.Call(ctx, env.Tab.Top(), inpage.AuditParts{Parts: parts, Tags: c.Tags})
	}
	var found struct {
		TestEngine             struct{ Version string }
		Violations, Incomplete []auditRule
		Passes, Inapplicable   int
	}
	if err = cmp.Or(err, json.Unmarshal(merged, &found)); err != nil {
		return output.Result{}, err
	}
	var lines []string
	for kind, rules := range [][]auditRule{found.Violations, found.Incomplete} {
		for i := range rules {
			rule := &rules[i]
			rule.NodeCount, rule.Nodes = len(rule.Nodes), rule.Nodes[:min(len(rule.Nodes), maxAuditNodes)]
			lines = append(lines, fmt.Sprintf("[%s] %s: %s (%d)", []string{rule.Impact, "check by hand"}[kind], rule.ID, rule.Help, rule.NodeCount))
			for _, node := range rule.Nodes[:min(len(rule.Nodes), maxShownNodes)] {
				lines = append(lines, fmt.Sprintf("  %s", shorten.To(strings.Trim(fmt.Sprint(node.Target), "[]"), 150)))
			}
		}
	}
	result := output.Say(auditResult{
		URL: env.Tab.URL(), AxeVersion: found.TestEngine.Version, Violations: found.Violations, Incomplete: found.Incomplete,
		Counts: map[string]int{"violations": len(found.Violations), "incomplete": len(found.Incomplete), "passes": found.Passes,
			"inapplicable": found.Inapplicable},
	}, "%d violations, %d to check by hand, %d passes", len(found.Violations), len(found.Incomplete), found.Passes)
	if len(lines) > 0 {
		result = result.Quote(strings.Join(lines, "\n"))
	}
	return result, nil
}

// auditFrame returns a frame's part and then those of the frames in it. axe-core takes null for one that cannot be read.
func (c *audit) auditFrame(ctx context.Context, frame *session.Frame, library string, scope any) ([]json.RawMessage, error) {
	if err := frame.Frame.(drivers.DevToolsFrame).Extend(ctx, library); err != nil {
		return nil, err
	}
	own, err := inpage.AuditFrame.Call(ctx, frame, inpage.AuditScope{Scope: scope, Tags: c.Tags})
	if err != nil || own.Failure != "" {
		return nil, cmp.Or[error](err, drivers.Errorf(codes.BadValue, "axe-core cannot run so").Quoting(own.Failure).
			Try("check --tags and --selector"))
	}
	parts := []json.RawMessage{own.Part}
	for _, inner := range own.Frames {
		theirs := []json.RawMessage{json.RawMessage("null")}
		if child, err := frame.Enter(ctx, snapshot.Element{Frame: frame, Document: inner.Document, Key: inner.Key}); err == nil {
			if found, err := c.auditFrame(ctx, child.(*session.Frame), library, inner.Scope); err == nil {
				theirs = found
			}
		}
		parts = append(parts, theirs...)
	}
	return parts, nil
}
