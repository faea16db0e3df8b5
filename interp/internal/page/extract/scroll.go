package extract

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

const (
	maxScrolledRows = 10_000
	// veryTop is above any list. That of a reversed column is below 0.
	veryTop = -math.MaxInt32
)

// scroller reads a list from its start, a screen at a time.
type scroller struct {
	watcher
	began, readingDownBegan time.Time
	// rows are those read so far, from the top down. most is the most that there have been.
	rows []row
	most int
	// reversed says that the document has them from the bottom up.
	reversed bool
	found    Found
}

// ScrollThrough returns every row of a list that scrolls, or an error and those that it has.
func (r Reader) ScrollThrough(ctx context.Context) (Found, error) {
	s := scroller{watcher: r.watch(), began: time.Now()}
	err := s.readWholeList(ctx)
	if err != nil && !s.found.More {
		s.rows = s.placeholders.without(s.rows)
	}
	err = cmp.Or(err, s.checkEnding())
	s.found.Rows = cellsOf(s.rows[:min(len(s.rows), maxScrolledRows)])
	if s.reversed {
		slices.Reverse(s.found.Rows)
	}
	return s.found, err
}

// readWholeList scrolls to the start of the list, and reads from there to its end.
func (s *scroller) readWholeList(ctx context.Context) error {
	if err := s.awaitFirstRows(ctx, true, func() error { return s.replaceRows(ctx) }, s.inView); err != nil {
		return err
	}
	s.batches.adoptSeries()
	// A list that was left at its end, or put back there by a reload, has asked for more already.
	if view := s.now.view; view.Top > 0 && (view.AtEnd || !s.fillsView()) {
		s.batches.adoptLatest()
	}
	err := s.scrollToStart(ctx)
	// If a limit kept it from reaching the start, the rest is still worth having.
	if hitLimit := s.found.More || drivers.CodeOf(err) == codes.Timeout; err != nil && !hitLimit {
		return err
	}
	return cmp.Or(err, s.readToEnd(ctx))
}

// checkEnding fails if the list ends in a long run of equal rows, which is how placeholders that never load look.
// With --field, rows may well be equal, so only blank ones count.
func (s *scroller) checkEnding() error {
	if len(s.rows) == 0 {
		return nil
	}
	last := s.rows[len(s.rows)-1]
	mayWellBeEqual := len(s.Fields) > 0 && !last.blank
	if last.equalRun <= maxUsualRun || last.equalRun == len(s.rows) || mayWellBeEqual {
		return nil
	}
	return drivers.Errorf(codes.NoEffect, "the last %d rows are all the same, and may be placeholders that never loaded", last.equalRun).
		Quoting(last.text).Try("a higher --timeout; if they are real, every row has been given")
}

// readInOrder reads the screen, and returns its rows from the top down.
func (s *scroller) readInOrder(ctx context.Context) ([]row, error) {
	if err := s.refresh(ctx); err != nil {
		return nil, err
	}
	rows, crowded := s.now.rows, s.found.MultiMatched
	if len(rows) > 0 || s.found.Pages == 0 {
		s.found.Table, s.found.Pages = s.now.Table, 1
		s.found.MultiMatched = slices.Compact(slices.Sorted(slices.Values(append(crowded, s.now.MultiMatched...))))
	}
	if len(rows) > 1 {
		s.reversed = rows[0].Top > rows[len(rows)-1].Top && slices.IsSortedFunc(rows, func(a, b row) int { return cmp.Compare(b.Top, a.Top) })
	}
	if s.reversed {
		slices.Reverse(rows)
	}
	if len(rows) > 0 {
		rows[0].firstOnScreen = true
	}
	return withoutStrays(rows, s.now.view), nil
}

// withoutStrays drops a last row that lies far off: a grid keeps its focused row drawn wherever it is scrolled to.
// One that does belong there is read when it is in view.
func withoutStrays(rows []row, view inpage.RowView) []row {
	apart := func(a, b row) bool { return b.Top-a.Bottom > (a.Bottom-a.Top)/2 }
	last := len(rows) - 1
	if last <= 1 || view.AtEnd {
		return rows
	}
	if isBelowView := rows[last].Top > view.Top+view.Height; isBelowView && apart(rows[last-1], rows[last]) {
		return rows[:last]
	}
	return rows
}

// replaceRows reads the screen, and keeps only its rows.
func (s *scroller) replaceRows(ctx context.Context) error {
	before := s.now.view
	rows, err := s.readInOrder(ctx)
	if err != nil {
		return err
	}
	// Scrolling alone may draw more of a virtual list.
	if view := s.now.view; len(rows) > len(s.rows) && (view.Top == before.Top || view.Length > before.Length) {
		s.noteGrowth()
	}
	s.rows, s.most = rows, len(rows)
	return nil
}

// appendRows adds the screen to the rows read so far.
func (s *scroller) appendRows(ctx context.Context) error {
	rows, err := s.readInOrder(ctx)
	if err != nil {
		return err
	}
	joined, fits := join(s.rows, rows, &s.placeholders)
	if !fits {
		return cmp.Or(s.batches.refusal(), error(drivers.Errorf(codes.NoEffect, "the list was replaced while it was read").
			Try("snapshot to see what it shows now, and extract again when it is still")))
	}
	// Count growth only if the whole list is drawn, as a virtual list may show rows that it had all along, and only by more than one
	// row, as a single one may be an error message.
	if len(joined) == len(s.now.rows) && len(s.placeholders.without(joined[min(s.most, len(joined)):])) > 1 {
		s.noteGrowth()
		s.batches.markUnneeded(s.readingDownBegan, time.Now())
	}
	s.rows, s.most = joined, max(s.most, len(joined))
	return nil
}

func (s *scroller) scrollTo(ctx context.Context, top float64) (moved bool, err error) {
	if moved, err = act.On(ctx, s.Env.Actor(), s.Target, inpage.ScrollRows, inpage.ScrollTop{Top: top}); moved {
		s.awaitCalm(ctx)
	}
	return moved, err
}

// nudge scrolls away and back, as a page that loads on scrolling asks for nothing while the list rests at its edge.
func (s *scroller) nudge(ctx context.Context, by, back float64) error {
	if _, err := act.On(ctx, s.Env.Actor(), s.Target, inpage.ScrollRows, inpage.ScrollTop{Top: s.now.view.Top + by}); err != nil {
		return err
	}
	_, err := s.scrollTo(ctx, back)
	return err
}

func (s *scroller) checkLimits(timeout time.Duration) error {
	var limit *drivers.Error
	switch {
	case len(s.rows) > maxScrolledRows:
		limit = drivers.Errorf(codes.TooLarge, "stopped at 10,000 rows, and there are more")
	case time.Since(s.began) > timeout:
		limit = drivers.Errorf(codes.Timeout, "ran out of time before the list ended")
	default:
		return nil
	}
	s.found.More = true
	return limit.Try("narrow the list with the page's filters, or find its source with network requests")
}

// scrollToStart goes to the start of the list, and again for as long as that brings older rows.
func (s *scroller) scrollToStart(ctx context.Context) error {
	// If the list was at its start all along, a timer there is only for drawing, and is not waited for.
	seen, by, expectsRows := map[string]bool{}, 2.0, never
	for retried := false; ; {
		moved, err := s.scrollTo(ctx, veryTop)
		if moved || len(seen) > 0 {
			by, expectsRows = s.now.view.Height, s.timerMayRun
		}
		if err == nil && !moved {
			err = s.nudge(ctx, by, veryTop)
		}
		if err != nil {
			return err
		}
		grew, err := s.awaitOlder(ctx, seen, expectsRows)
		refused := s.batches.refusal() != nil
		mayRetry := refused && !retried
		if err != nil || (!grew && !mayRetry) {
			return err
		}
		// The page may ask again at the next scroll.
		retried = refused && (retried || !grew)
		// The other half of the time is for the way down.
		if err := s.checkLimits(ScrollTimeout / 2); err != nil {
			return err
		}
	}
}

// awaitOlder waits for the start of the list to change to a state that is not among those seen.
func (s *scroller) awaitOlder(ctx context.Context, seen map[string]bool, expectsRows func() bool) (grew bool, err error) {
	began, length, count := time.Now(), s.now.view.Length, len(s.rows)
	// Rows that take the place of placeholders need no more room.
	loading := s.placeholders.worst(s.rows[:min(count, minRun)]) > weak
	seen[s.startSignature()] = true
	grew, err = s.await(ctx, expectsRows, func() (bool, error) {
		moved, err := s.scrollTo(ctx, veryTop)
		err = cmp.Or(err, s.replaceRows(ctx))
		mayHaveGrown := moved || loading || s.now.view.Length != length
		return err == nil && mayHaveGrown && !seen[s.startSignature()], err
	})
	if grew && len(s.placeholders.without(s.rows)) > count+1 && s.now.view.Length > length {
		s.batches.markUnneeded(time.Time{}, began)
	}
	return grew, err
}

// startSignature identifies the state of the list's start, so that a spinner that comes and goes does not count as a change each time.
func (s *scroller) startSignature() string {
	return fmt.Sprint(s.now.view.Length, cellsOf(s.rows[:min(len(s.rows), minRun)]))
}

// readToEnd reads on to the end of the list.
func (s *scroller) readToEnd(ctx context.Context) error {
	s.readingDownBegan = time.Now()
	read := func() error { return s.appendRows(ctx) }
	if _, err := s.awaitPlaceholders(ctx, read, s.inView); err != nil {
		return err
	}
	// Beyond the rows, as in a page's footer, only the first screen and the last are waited on.
	var gotRows, pastRows, retried bool
	for {
		if err := s.checkLimits(ScrollTimeout); err != nil {
			return err
		}
		moved, changed, err := s.step(ctx, gotRows)
		if err != nil {
			return err
		}
		atEnd := !moved || s.now.view.AtEnd
		justPastRows := !pastRows && !s.fillsView()
		if gotRows = changed; !gotRows && (atEnd || justPastRows) {
			most := s.most
			if gotRows, err = s.await(ctx, s.timerMayRun, func() (bool, error) { err := read(); return s.most > most, err }); err != nil {
				return err
			}
			pastRows, atEnd = true, !moved || s.now.view.AtEnd
		}
		switch {
		case gotRows:
			pastRows, retried = false, retried && s.batches.refusal() != nil
		case !atEnd:
		case retried || s.batches.refusal() == nil:
			return s.batches.refusal()
		default:
			// The page may ask again at the next scroll.
			gotRows, retried = true, true
		}
	}
}

// step scrolls on and reads the next screen. With insist, the page gets a scroll event even if the list is at its end.
func (s *scroller) step(ctx context.Context, insist bool) (moved, gotRows bool, err error) {
	most, top := s.most, s.nextTop()
	if moved, err = s.scrollTo(ctx, top); err == nil && !moved && insist {
		err = s.nudge(ctx, -s.now.view.Height, top)
	}
	read := func() error { return s.appendRows(ctx) }
	if err = cmp.Or(err, read()); err != nil {
		return false, false, err
	}
	changed, err := s.awaitPlaceholders(ctx, read, s.inView)
	return moved, changed || s.most > most, err
}

// nextTop brings the first row that is in doubt, or else the last row, near the top. A sticky header may hide the very top.
func (s *scroller) nextTop() float64 {
	view := s.now.view
	for _, r := range s.rows {
		doubt := s.placeholders.doubt(r)
		// A placeholder may have been passed before it was known for one.
		if doubt == certain || (doubt > none && r.Top > view.Top) {
			return r.Top - view.Height/4
		}
	}
	top := view.Top + view.Height/2
	if len(s.rows) > 0 {
		top = max(top, s.rows[len(s.rows)-1].Top-view.Height/4)
	}
	return top
}

// inView are the rows that the page must have loaded by now; those at the bottom of the view it may not have.
func (s *scroller) inView() []row {
	view := s.now.view
	return slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool {
		isAbove, isNearBottom := r.Bottom <= view.Top, r.Top > view.Top+view.Height*3/4
		return isAbove || (isNearBottom && !view.AtEnd)
	})
}

func (s *scroller) fillsView() bool {
	return len(s.rows) > 0 && s.rows[len(s.rows)-1].Bottom >= s.now.view.Top+s.now.view.Height
}
