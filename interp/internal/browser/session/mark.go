package session

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// Mark is the state of a tab before an action.
type Mark struct {
	tab                         *Tab
	url                         string
	commits, moves, ends        int
	blocks, lastTab, downloaded int
	cancelledLeaves             int
}

// Mark records the tab's state, to tell afterwards what a navigation caused. It also restarts the network-idle clock.
func (t *Tab) Mark() Mark {
	t.Tracker.Touch()
	s := t.session
	s.mu.Lock()
	defer s.mu.Unlock()
	s.popupsDue, s.alerts, t.leaving.leftUnsaved = 0, nil, false
	return Mark{tab: t, url: t.url, commits: t.commits, moves: t.moves, ends: t.ends, blocks: t.blocks, lastTab: s.lastTab,
		downloaded: s.downloads.Total(), cancelledLeaves: t.leaving.cancelledLeaves}
}

// Consequences are what an action caused.
type Consequences struct {
	// Moved says that the tab navigated, which may have left its address and its document as they were.
	Moved, NewAddress, NewDocument bool
	Status                         int
	Popups                         []*Tab
	Dialog                         *drivers.Dialog
	Alerts                         []string
	Downloads                      []*Download
	TabClosed                      bool
	// Challenge says that the new document is a demand for HTTP authentication.
	Challenge bool
	// Abandoned says that the tab began to navigate, and nothing came of it.
	Abandoned bool
	// LeftUnsaved says that the page was left although it said that it had unsaved changes.
	LeftUnsaved bool
}

// IsNothing reports whether the action has caused none of this.
func (a Consequences) IsNothing() bool {
	return !a.Moved && !a.TabClosed && !a.Abandoned && a.Dialog == nil && len(a.Popups)+len(a.Alerts)+len(a.Downloads) == 0
}

// AwaitNavigation waits until a navigation that is known to have been started has come to something.
func (m Mark) AwaitNavigation(ctx context.Context) error {
	tab := m.tab
	var abandonedAt time.Time
	var failure error
	err := tab.session.await(ctx, func() (bool, time.Duration) {
		wasStopped := tab.blocks > m.blocks || tab.leaving.cancelledLeaves > m.cancelledLeaves || tab.hasRefusedNavigation()
		if wasStopped || tab.moves > m.moves || tab.session.downloads.Total() > m.downloaded {
			return true, 0
		}
		if underWay, left := tab.navigating(true); underWay || tab.ends == m.ends {
			return false, left
		}
		// A download is announced just after the navigation that it came from has ended.
		abandonedAt = cmp.Or(abandonedAt, time.Now())
		left := settle.NavigationStart - time.Since(abandonedAt)
		if left <= 0 {
			failure = drivers.Errorf(codes.NavigationFailed, "the navigation ended without a page").Try("get url to see where the tab is")
		}
		return left <= 0, left
	})
	return cmp.Or(err, failure)
}

func (m Mark) hasOnlyAbandoned() bool {
	m.tab.session.mu.Lock()
	defer m.tab.session.mu.Unlock()
	return m.tab.ends > m.ends && m.tab.moves == m.moves && m.tab.obstacle() == nil
}

// Refusal returns an error if the allowlist, the gate, or a page with unsaved changes, has stopped a navigation since the mark.
func (m Mark) Refusal() error {
	m.tab.session.mu.Lock()
	defer m.tab.session.mu.Unlock()
	return m.refusal()
}

func (m Mark) refusal() error {
	if m.tab.blocks > m.blocks {
		return BlockedError(m.tab.blockedHost)
	}
	if m.tab.leaving.cancelledLeaves > m.cancelledLeaves {
		return UnsavedError()
	}
	if m.tab.hasRefusedNavigation() {
		return drivers.Errorf(codes.GuardRefused, "the page would have been left by a request that writes")
	}
	return nil
}

// Settle waits for the navigations and popups that began since the mark. It fails if a navigation did.
func (m Mark) Settle(ctx context.Context) (effects Consequences, err error) {
	tab, s := m.tab, m.tab.session
	began := time.Now()
	settled := func() (bool, time.Duration) {
		if tab.leaving.cancelledLeaves > m.cancelledLeaves || tab.hasRefusedNavigation() {
			return true, 0
		}
		if left := settle.NavigationStart - time.Since(began); s.popupsDue > 0 && left > 0 && tab.obstacle() == nil {
			return false, left
		}
		effects.Popups = slices.DeleteFunc(slices.Clone(s.tabs), func(t *Tab) bool { return t.number <= m.lastTab || t.requested })
		for _, popup := range effects.Popups {
			// A popup may stay blank, and one that is slow to load is no reason to fail its opener's click.
			underWay, _ := popup.navigating(true)
			hasNotNavigated := popup.ends+popup.blocks == 0 && !underWay && popup.url == "about:blank"
			if left := settle.NavigationStart/3 - time.Since(popup.openedAt); hasNotNavigated && left > 0 {
				return false, left
			}
			if done, _ := popup.settled(true); !done && time.Since(began) < settle.FrameLoad {
				return false, 100 * time.Millisecond
			}
		}
		if underWay, _ := tab.navigating(false); !underWay && tab.commits == m.commits {
			return true, 0
		}
		return tab.settled(false)
	}
	if err = s.await(ctx, settled); err == nil && tab.hasLateNavigation(began) {
		// A browser under load may only be late. Once the page has answered, the navigation has begun if it ever will.
		_ = tab.Probe(ctx, settle.FrameLoad)
		err = s.await(ctx, settled)
	}
	if err == nil && m.hasOnlyAbandoned() {
		// The event for a download or a crash comes just after the end of the navigation.
		err = m.AwaitNavigation(ctx)
		if effects.Abandoned = drivers.CodeOf(err) == codes.NavigationFailed; effects.Abandoned {
			_ = tab.Probe(ctx, settle.FrameLoad)
			err = nil
		} else if err == nil {
			// Firefox abandons a navigation in the old process as it commits it in a new one.
			err = s.await(ctx, settled)
		}
	}

	s.update(func() {
		effects.Moved, effects.NewDocument, effects.Status = tab.moves > m.moves, tab.commits > m.commits, tab.document.Response.Status
		effects.NewAddress, effects.LeftUnsaved = tab.url != m.url, tab.leaving.leftUnsaved
		effects.Challenge = effects.Status == http.StatusUnauthorized && logs.Header(tab.document.Response.Headers, "WWW-Authenticate") != ""
		effects.Alerts, effects.TabClosed, effects.Downloads = s.alerts, tab.closed, s.downloads.Since(m.downloaded)
		if holder := tab.dialogHolder(); holder != nil {
			effects.Dialog = holder.dialog
		}
		switch {
		case err != nil:
		case s.lost != nil || tab.broken != nil:
			err = tab.obstacle()
		case m.refusal() != nil:
			err = m.refusal()
		case effects.NewDocument && tab.failure != "":
			err = withRemedy(drivers.LoadFailed(tab.failure).Quoting(tab.url).Try("back, or reload"))
		case effects.NewDocument && tab.cutShort():
			err = drivers.Errorf(codes.NavigationFailed, "only a part of the page came: %s", tab.document.Done.Failure).
				Quoting(tab.url).Try("reload; snapshot shows that part")
		}
	})
	for _, popup := range effects.Popups {
		if refusal := (Mark{tab: popup}).Refusal(); refusal != nil && popup.URL() == "about:blank" {
			_ = s.CloseTab(ctx, popup)
			return effects, refusal
		}
	}
	return effects, err
}
