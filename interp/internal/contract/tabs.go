package contract

import (
	"context"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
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
func (e *Env) OpenTab(ctx context.Context, url, label string, window bool) (output.Result, error) {
	if _, err := e.Address(url); url != "" && err != nil {
		return output.Result{}, err
	}
	if _, err := e.Session.FindTab(label); label != "" && err == nil {
		return output.Result{}, drivers.Errorf(codes.WrongState, "a tab has this label already").Try("tab %s", label)
	}
	previous := e.Tab
	tab, err := e.Session.NewTab(ctx, label, window)
	if err != nil {
		return output.Result{}, err
	}
	if e.Tab = tab; url != "" {
		page, done, _ := tab.Use(ctx)
		defer done()
		if err := session.IgnoreDialog(e.Load(page, url)); err != nil {
			cleaning, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
			defer cancel()
			_ = e.Session.CloseTab(cleaning, tab)
			e.Session.Activate(cleaning, previous)
			return output.Result{}, err
		}
	}
	return e.WithPage(ctx, output.Say(Identify(tab), "✓ Opened tab %s", tab.ID).With(totalField{len(e.Session.Tabs())}), tab)
}
