package session

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
)

// downloads are those of a session.
type downloads struct {
	logs.Ring[*Download]
	// expected counts the steps that are waiting for one.
	expected int
}

// Download is a download that has begun.
type Download struct {
	drivers.Download
	// Saving says that it goes to the session's download folder.
	Saving bool
	// SavedTo is where it went, or Err why it did not, once Saved is closed.
	SavedTo string
	Err     error
	Saved   chan struct{}
	taken   atomic.Bool
}

// Taken reports whether a step has claimed the download.
func (d *Download) Taken() bool { return d.taken.Load() }

func (s *Session) addDownload(begun drivers.Download) {
	download := &Download{Download: begun}
	s.downloads.Add(download)
	if save := s.preferences.SaveDownload; save != nil && s.downloads.expected == 0 {
		download.Saving, download.Saved = true, make(chan struct{})
		go func() {
			defer close(download.Saved)
			download.SavedTo, download.Err = save(s.life.ctx, begun)
		}()
	}
}

// TakeDownload runs trigger, if there is one, and returns the download that follows. Without a trigger,
// the newest download that no step has taken will do.
func (s *Session) TakeDownload(ctx context.Context, tab *Tab, trigger func() error) (download *Download, err error) {
	after, blocks := 0, 0
	s.update(func() {
		s.downloads.expected++
		if blocks = tab.blocks; trigger != nil {
			after = s.downloads.Total()
		}
	})
	defer s.update(func() { s.downloads.expected-- })
	if trigger != nil {
		if err := trigger(); err != nil {
			return nil, err
		}
	}
	err = s.await(ctx, func() (bool, time.Duration) {
		for _, candidate := range slices.Backward(s.downloads.Since(after)) {
			if !candidate.taken.Swap(true) {
				download = candidate
				break
			}
		}
		return download != nil || tab.blocks > blocks, 0
	})
	return download, cmp.Or(err, Mark{tab: tab, blocks: blocks, cancelledLeaves: math.MaxInt}.Refusal())
}

// AddDownload counts a file that was got in another way as a download of the session's.
func (m Mark) AddDownload(file drivers.Download) {
	m.tab.session.update(func() { m.tab.session.addDownload(file) })
}

// AwaitDownloadOrPage returns nil once a download has begun or was blocked since the mark, or else a tab that shows a new
// document. seen keeps count of those that it has returned.
func (m Mark) AwaitDownloadOrPage(ctx context.Context, seen map[*Tab]int) (shown *Tab, err error) {
	s := m.tab.session
	err = s.await(ctx, func() (bool, time.Duration) {
		if s.downloads.Total() > m.downloaded || m.tab.blocks > m.blocks {
			return true, 0
		}
		for _, tab := range s.tabs {
			hasNavigated, isLoadedPopup := tab == m.tab && tab.commits > m.commits, tab.number > m.lastTab && tab.url != "about:blank"
			isNew := hasNavigated || isLoadedPopup
			if last, known := seen[tab]; isNew && (!known || last != tab.commits) {
				shown, seen[tab] = tab, tab.commits
				return true, 0
			}
		}
		return false, 0
	})
	return shown, err
}

// Leave closes a tab that has opened since the mark, or takes the mark's own tab back.
func (m Mark) Leave(ctx context.Context, tab *Tab) error {
	if tab != m.tab {
		return tab.session.CloseTab(ctx, tab)
	}
	return tab.Mark().Traverse(ctx, -1)
}
