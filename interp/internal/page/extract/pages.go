package extract

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// maxRepeats is how many pages in a row may repeat the one before, until --next is taken to lead nowhere.
const maxRepeats = 3

// pager reads a list by clicking for its next page, or for more of it.
type pager struct {
	watcher
	next  locator.Target
	state inpage.Pager
	// pages are those read. repeats are later ones that look like the last; they count only once --next reaches a new page or the end.
	pages, repeats [][]row
	// size is how many rows the first page had; grows says that a click adds to the rows instead of replacing them.
	size  int
	grows bool
	// redrawn says that the page has replaced its rows since the last click, if only by equal ones.
	redrawn bool
}

// TurnPages returns the rows of at most limit pages, clicking next between them; or an error and those that it has.
func (r Reader) TurnPages(ctx context.Context, next locator.Target, limit int) (found Found, err error) {
	p := pager{watcher: r.watch(), next: next}
	if err = p.awaitFirstRows(ctx, false, func() error { return p.read(ctx) }, p.rows); err != nil && p.now.Columns == nil {
		return found, err
	}
	found.Table, found.Pages = p.now.Table, 1
	p.pages, p.size = [][]row{p.now.rows}, len(p.now.rows)
	partial := p.checkDrawn(ctx)
	for clicks := 1; err == nil && p.state == inpage.PagerOn && clicks < limit; clicks++ {
		if err = p.turn(ctx, clicks+1 == limit); err == nil && len(p.repeats) == 0 {
			found.Pages, found.MultiMatched = clicks+1, append(found.MultiMatched, p.now.MultiMatched...)
		}
	}
	if found.Rows = cellsOf(slices.Concat(p.pages...)); err == nil {
		found.Pager, found.More = p.state, p.state == inpage.PagerOn
	}
	return found, cmp.Or(err, partial)
}

// checkDrawn fails for a page that is itself a virtual list, of which only a screen is read.
func (p *pager) checkDrawn(ctx context.Context) error {
	for _, gap := range p.Env.Actor().GapsOf(ctx, p.Target, true) {
		if gap.Kind == "rows" && gap.Estimated {
			return drivers.Errorf(codes.NoEffect, "the first page drew only %d of its about %d rows", gap.Shown, gap.Total).
				Try("extract --all on each page, and click for the next")
		}
	}
	return nil
}

func (p *pager) rows() []row { return p.now.rows }

func (p *pager) read(ctx context.Context) (err error) {
	// The page may turn between the two readings, and the state must be that of the rows.
	for {
		before := p.state
		readErr := p.refresh(ctx)
		p.redrawn = p.redrawn || p.now.redrawn
		if p.state, err = act.On(ctx, p.Env.Actor(), p.next, inpage.PagerState, nil); err != nil || readErr != nil || p.state == before {
			return cmp.Or(readErr, err)
		}
	}
}

// position is what the pager's numbers say, if it has any.
func (p *pager) position(ctx context.Context) string {
	numbers, _ := act.On(ctx, p.Env.Actor(), p.next, inpage.PageNumber, nil)
	return numbers
}

func (p *pager) click(ctx context.Context) (effects session.Consequences, err error) {
	mark, clicked := p.Env.Tab.Mark(), time.Now()
	if err := p.Env.Actor().Click(ctx, p.next, 1); err != nil {
		return effects, err
	}
	if effects, err = mark.Settle(ctx); err != nil {
		return effects, err
	}
	if err := p.Env.Scope.CheckSite(p.Env.Tab.URL()); err != nil {
		return effects, err
	}
	if p.batches.since = clicked; effects.NewDocument {
		// What the last document could do without, this one can.
		p.batches.markUnneeded(time.Time{}, clicked)
	}
	if effects.NewDocument && effects.Status >= http.StatusBadRequest {
		return effects, drivers.Errorf(codes.RequestFailed, "the next page was answered with HTTP %d", effects.Status).
			Try("snapshot to see what it says; reload, and extract from there")
	}
	p.awaitCalm(ctx)
	return effects, nil
}

// turn clicks on, and takes in the rows that come. last says that the limit allows no further click.
func (p *pager) turn(ctx context.Context, last bool) error {
	before, position := p.now.rows, p.position(ctx)
	p.redrawn = false
	effects, err := p.click(ctx)
	if err != nil {
		return err
	}
	if err := p.awaitPage(ctx, before, effects.NewDocument); err != nil {
		return err
	}
	now := p.now.rows
	switch added, kept := p.addedTo(before); {
	case added > 0 && kept > 0:
		list := &p.pages[len(p.pages)-1]
		*list, p.repeats, p.grows = slices.Concat((*list)[:len(*list)-kept], now), nil, true
	case added > 0:
		p.pages, p.repeats = append(append(p.pages, p.repeats...), now), nil
	default:
		renumbered := p.state != inpage.PagerMissing && p.position(ctx) != position
		return p.takeRepeat(effects.NewAddress || renumbered, last)
	}
	return nil
}

// addedTo counts the rows that a click has brought, and the earlier ones that are still there, as after "load more".
func (p *pager) addedTo(before []row) (added, kept int) {
	now := p.now.rows
	// A list that grows may drop its first rows.
	mayHaveGrown := p.grows || len(now) > len(before)
	firstRowChanged := min(len(before), len(now)) > 0 && !sameText(before[0], now[0])
	if mayHaveGrown && firstRowChanged {
		at, same := alignByText(before, now, &p.placeholders)
		if kept := len(before) - at; at > 0 && same > 1 && kept <= len(now) {
			return len(now) - kept, kept
		}
	}
	grewAgain := p.grows && len(now) > len(before)
	if len(now) >= len(before) && (grewAgain || mostRecur(before, now)) {
		return len(now) - len(before), len(before)
	}
	return len(now), 0
}

// awaitPage waits for the rows that a click brings, until they are a whole page or nothing more can be expected.
func (p *pager) awaitPage(ctx context.Context, before []row, newDocument bool) error {
	var added int
	read := func() error {
		err := p.read(ctx)
		added, _ = p.addedTo(before)
		return err
	}
	// A row or two of a new kind may only say that the page is loading.
	mayBeNotice := func() bool {
		if added == 0 {
			return true
		}
		return added < minRun && !newDocument && !p.placeholders.isFamiliar(p.now.rows[len(p.now.rows)-1])
	}
	isFull := func() bool {
		return added >= p.size && !mayBeNotice() && p.placeholders.worst(p.rows()) <= weak && !p.now.busy
	}
	expectsRows := func() bool { return mayBeNotice() && added < max(p.size, 1) }
	if _, err := p.await(ctx, expectsRows, func() (bool, error) {
		err := read()
		if err == nil && isFull() && p.placeholders.worst(p.rows()) == none && added > 1 {
			p.batches.markUnneeded(p.batches.since, time.Now())
		}
		arrived := isFull() && p.state == inpage.PagerOn && p.batches.state(time.Now(), 0).refused == nil
		addedPlaceholders := added > 0 && p.placeholders.worst(p.rows()) > weak
		return err == nil && (arrived || addedPlaceholders), err
	}); err != nil {
		return err
	}
	// The page's timers cannot be told from those of our click, so assume one is running if all the new rows have the same shape.
	if p.timerSet = (time.Time{}); added > 0 && !newDocument && p.now.rows[len(p.now.rows)-1].shapeRun >= added {
		p.timerSet = time.Now()
	}
	changed, err := p.awaitPlaceholders(ctx, read, p.rows)
	if err == nil && changed {
		return p.awaitPage(ctx, before, newDocument)
	}
	return cmp.Or(err, p.batches.refusal())
}

// takeRepeat judges a click after which the rows are none, or like those before. movedOn is a new address or page number.
func (p *pager) takeRepeat(movedOn, last bool) error {
	ended, empty := p.state != inpage.PagerOn, len(p.now.rows) == 0
	hasNoNextPage := p.grows || empty || p.state == inpage.PagerMissing
	turned := !p.grows && !empty && (p.redrawn || movedOn)
	switch {
	case turned && (ended || (last && movedOn)):
		p.pages, p.repeats = append(append(p.pages, p.repeats...), p.now.rows), nil
	case turned && !last && len(p.repeats) < maxRepeats:
		p.repeats = append(p.repeats, p.now.rows)
	case ended && len(p.repeats) == 0 && hasNoNextPage:
		// The click only found that there is no more.
	default:
		return drivers.Errorf(codes.NoEffect, "no new rows came after --next was clicked").
			Try("check --next, lower --pages, or raise --timeout")
	}
	return nil
}
