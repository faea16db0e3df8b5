package extract

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// ScrollTimeout is how long --all goes on scrolling.
const ScrollTimeout = 5 * time.Minute

func lingerFor(settings *config.Settings) time.Duration {
	return max(settle.Response, min(settings.ElementTimeout(), settle.MaxRowWait))
}

// BatchTimeout is the most time that one batch or page of rows takes: its request, and the waits before and after it.
func BatchTimeout(settings *config.Settings) time.Duration {
	return settings.Timeout + 4*lingerFor(settings)
}

// Found is what has been read, and how it ended.
type Found struct {
	Table
	// Pages is 0 if nothing could be read.
	Pages int
	// More says that a limit ended it.
	More bool
	// Pager is the state of --next on the last page, if that is known.
	Pager inpage.Pager
}

// watcher reads one list again and again, and waits for the rows that the page is getting.
type watcher struct {
	Reader
	now          screen
	batches      batches
	placeholders placeholders
	// timerSet is when the page was last seen to have set a timer.
	timerSet time.Time
	// lastRead and thisRead are the times of the last two readings.
	lastRead, thisRead time.Time
	// neverCalm says that the page has once failed to become calm in time.
	neverCalm bool
}

func (r Reader) watch() watcher {
	return watcher{Reader: r, batches: newBatches(), placeholders: newPlaceholders()}
}

func (w *watcher) refresh(ctx context.Context) error {
	now, err := w.readScreen(ctx)
	w.batches.update(w.Env.Session.Logs.Exchanges(false), w.Env.Tab.Page, w.Env.Tab.URL())
	w.batches.examine(ctx, w.Env.Tab.Page)
	if err != nil {
		return err
	}
	w.lastRead, w.thisRead = w.thisRead, time.Now()
	if w.now = now; now.timer {
		w.timerSet = time.Now()
	}
	return nil
}

// noteGrowth says that the last reading found the list longer.
func (w *watcher) noteGrowth() { w.batches.grewAfter, w.batches.grewBefore = w.lastRead, w.thisRead }

func (w *watcher) awaitCalm(ctx context.Context) {
	timeout := w.Env.Settings.ElementTimeout()
	if w.neverCalm {
		timeout = settle.InputShown // a page that never goes quiet, such as one with a clock, gets only time to draw
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	w.neverCalm = !w.Env.Tab.AwaitCalm(ctx) || w.neverCalm
}

// timerMayRun is true while a timer that the page has set could be what brings the rows.
func (w *watcher) timerMayRun() bool { return time.Since(w.timerSet) < lingerFor(w.Env.Settings) }

func never() bool { return false }

// await calls look, which reads the rows, until it reports that they have come or no more can be expected. expectsRows reports a sign
// of more rows other than a request, such as a timer. It fails if a batch is still loading at the timeout.
func (w *watcher) await(ctx context.Context, expectsRows func() bool, look func() (bool, error)) (came bool, err error) {
	began, timeout, linger := time.Now(), w.Env.Settings.Timeout, lingerFor(w.Env.Settings)
	var failure error
	err = act.Retry(ctx, timeout+2*linger, func() error {
		// A list may be gone while it loads.
		came, failure = look()
		if isFatal := failure != nil && drivers.CodeOf(failure) != codes.NotFound; came || isFatal {
			return nil
		}
		state, waited := w.batches.state(began, linger), time.Since(began)
		loading := state.open != nil || w.now.busy
		if loading && waited > timeout {
			failure = stillLoading(state.open)
			return nil
		}
		mayRepeat := state.refused != nil && time.Since(state.answered) < linger && waited < timeout
		mayCome := waited < linger && (state.unsure || expectsRows())
		mayStillDraw := min(waited, time.Since(state.answered)) < settle.Response
		if loading || mayRepeat || mayCome || mayStillDraw {
			return act.NotYet(stillLoading(state.open))
		}
		return nil
	})
	if _, ranOut := errors.AsType[inpage.Refusal](err); ranOut || drivers.CodeOf(failure) == codes.NotFound {
		return false, cmp.Or(w.batches.refusal(), failure, err)
	}
	return came, cmp.Or(err, failure)
}

func stillLoading(open *batch) *drivers.Error {
	failure := drivers.Errorf(codes.Timeout, "more rows were still loading").Try("reload, and extract again with a higher --timeout")
	if open != nil {
		return failure.Quoting(open.String())
	}
	return failure
}

// awaitPlaceholders calls read until none of rows looks like a placeholder. changed says that some were replaced by real rows.
func (w *watcher) awaitPlaceholders(ctx context.Context, read func() error, rows func() []row) (changed bool, err error) {
	p := &w.placeholders
	expectsRows := func() bool { return p.deserveWait(rows(), w.timerMayRun()) }
	if p.worst(rows()) == none {
		return false, nil
	}
	state := w.batches.state(time.Now(), 0)
	hasUnfinishedRequest := state.open != nil || state.refused != nil
	if p.worst(rows()) > weak || expectsRows() || hasUnfinishedRequest {
		settled := func() (bool, error) {
			err := read()
			return err == nil && p.worst(rows()) == none, err
		}
		if changed, err = w.await(ctx, expectsRows, settled); changed || err != nil {
			return changed, err
		}
		if err := w.batches.refusal(); err != nil {
			return false, err
		}
	}
	if p.worst(rows()) == certain {
		return false, drivers.Errorf(codes.Timeout, "some rows stayed placeholders, and are left out").
			Try("reload, and extract again with a higher --timeout")
	}
	p.trust(rows())
	return false, nil
}

// awaitFirstRows waits for the first rows, and then notes the requests that the page makes by itself as polls.
// With watchForPolls it waits even if the rows are there, to leave time for such requests.
func (w *watcher) awaitFirstRows(ctx context.Context, watchForPolls bool, read func() error, rows func() []row) error {
	w.Env.Tab.Mark() // older requests do not keep the page from being calm
	if err := read(); err != nil {
		return err
	}
	lastChange, count := time.Now(), len(w.now.rows)
	if watchForPolls || count == 0 || w.now.busy {
		if _, err := w.await(ctx, func() bool { return count == 0 }, func() (bool, error) {
			err := read()
			if len(w.now.rows) != count {
				lastChange, count = time.Now(), len(w.now.rows)
			}
			return false, err
		}); err != nil {
			return err
		}
	}
	if w.placeholders.worst(rows()) > weak {
		if slices.ContainsFunc(rows(), func(r row) bool { return r.equalRun >= minRun }) {
			w.batches.adoptLatest()
		}
		if changed, err := w.awaitPlaceholders(ctx, read, rows); err != nil {
			return err
		} else if changed {
			lastChange = time.Now()
		}
	}
	w.placeholders.trustFirst(rows())
	w.batches.begin(lastChange)
	return nil
}
