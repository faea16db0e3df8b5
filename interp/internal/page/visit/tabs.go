package visit

import (
	"context"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// TabIdentity is how a result names a tab.
type TabIdentity struct {
	Label    *string `json:"label"`
	TabID    string  `json:"tabId"`
	TargetID string  `json:"targetId"`
}

// Identify names a tab.
func Identify(tab *session.Tab) TabIdentity {
	return TabIdentity{Label: output.OrNull(tab.Label), TabID: tab.ID, TargetID: tab.Page.ID()}
}

// OpenTab opens a tab, loads url in it if one is given, and moves to it. A tab whose page fails to load is closed again.
func OpenTab(ctx context.Context, env *contract.Env, url, label string, window bool) (output.Result, error) {
	if _, err := Address(env, url); url != "" && err != nil {
		return output.Result{}, err
	}
	if _, err := env.Session.FindTab(label); label != "" && err == nil {
		return output.Result{}, drivers.Errorf(codes.WrongState, "a tab has this label already").Try("tab %s", label)
	}
	previous := env.Tab
	tab, err := env.Session.NewTab(ctx, label, window)
	if err != nil {
		return output.Result{}, err
	}
	if env.Tab = tab; url != "" {
		page, done, _ := tab.Use(ctx)
		defer done()
		if err := session.IgnoreDialog(Load(page, env, url)); err != nil {
			cleaning, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
			defer cancel()
			_ = env.Session.CloseTab(cleaning, tab)
			env.Session.Activate(cleaning, previous)
			return output.Result{}, err
		}
	}
	return env.Viewer().WithPage(ctx, output.Success(Identify(tab), "Opened tab %s", tab.ID).With(totalField{len(env.Session.Tabs())}), tab)
}

type totalField struct {
	Total int `json:"total"`
}
