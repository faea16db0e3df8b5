package extract

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/act"
	"github.com/agentbrowser/agent-browser/interp/internal/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/locator"
	"github.com/agentbrowser/agent-browser/interp/internal/session"
)

// maxRepeats is how many pages in a row may repeat the one before, until --next is taken to lead nowhere.
const maxRepeats = 3

// pager reads a list by clicking for its next page, or for more of it.
type pager struct {
	watcher
	next  locator.Target
	state inpage.Pager
	// pages are those read, and repeats those since that look like the last. They count once --next proves to lead on, or ends.
	pages, repeats [][]row
	// size is how many rows the first page had; grows says that a click adds to the rows instead of replacing them.
	size  int
	grows bool
}

// TurnPages returns the rows of at most limit pages, clicking next between them; or an error and those that it has.
func (r Reader) TurnPages(ctx context.Context, next locator.Target, limit int) (found Found, err error) {
	p := pager{watcher: r.watch(), next: next}
	if err := p.listen(ctx, false, func() error { return p.read(ctx) }, p.rows); err != nil {
		return found, err
	}
	found.Table, found.Pages = p.now.Table, 1
	p.pages, p.size = [][]row{p.now.rows}, len(p.now.rows)
	for clicks := 1; err == nil && p.state == inpage.PagerOn && clicks < limit; clicks++ {
		if err = p.turn(ctx, clicks+1 == limit); err == nil && len(p.repeats) == 0 {
			found.Pages, found.Crowded = clicks+1, append(found.Crowded, p.now.Crowded...)
		}
	}
	if found.Rows = cellsOf(slices.Concat(p.pages...)); err == nil {
		found.Pager, found.More = p.state, p.state == inpage.PagerOn
	}
	return found, err
}

func (p *pager) rows() []row { return p.now.rows }

func (p *pager) read(ctx context.Context) (err error) {
	// The state comes first: were it read last, "off" could be paired with the rows of the page before.
	p.state, err = act.On(ctx, p.Env.Actor(), p.next, inpage.PagerState, nil)
	return cmp.Or(err, p.refresh(ctx))
}

// position is what the pager's numbers say, if it has any.
func (p *pager) position(ctx context.Context) string {
	numbers, _ := act.On(ctx, p.Env.Actor(), p.next, inpage.PageNumber, nil)
	return numbers
}

func (p *pager) click(ctx context.Context) (effects session.Aftermath, err error) {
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
		p.batches.excuse(time.Time{}, clicked)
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
	effects, err := p.click(ctx)
	if err != nil {
		return err
	}
	redrawn, err := p.awaitPage(ctx, before, effects.NewDocument)
	if err != nil {
		return err
	}
	now := p.now.rows
	switch added, keeps := addedTo(before, now); {
	case added > 0 && keeps:
		p.pages[len(p.pages)-1], p.repeats, p.grows = now, nil, true
	case added > 0:
		p.pages, p.repeats = append(append(p.pages, p.repeats...), now), nil
	default:
		renumbered := p.state != inpage.PagerMissing && p.position(ctx) != position
		return p.takeRepeat(redrawn, effects.NewAddress || renumbered, last)
	}
	return nil
}

// addedTo counts the rows that a click has brought. keeps says that the earlier ones are still there, as after "load more".
func addedTo(before, now []row) (added int, keeps bool) {
	if len(now) >= len(before) && recur(before, now) {
		return len(now) - len(before), true
	}
	return len(now), false
}

// awaitPage waits for the rows that a click brings, until they are a whole page or nothing more can be expected.
func (p *pager) awaitPage(ctx context.Context, before []row, newDocument bool) (redrawn bool, err error) {
	var added int
	read := func() error {
		err := p.read(ctx)
		added, _ = addedTo(before, p.now.rows)
		redrawn = redrawn || p.now.redrawn
		return err
	}
	isFull := func() bool { return added >= max(p.size, 1) && p.placeholders.worst(p.rows()) <= faint && !p.now.busy }
	// A row or two may be a notice that the page is loading.
	lingers := func() bool { return added == 0 || added < min(minRun, p.size) && !newDocument }
	if _, err = p.await(ctx, lingers, func() (bool, error) {
		err := read()
		if err == nil && isFull() && p.placeholders.worst(p.rows()) == none && added > 1 {
			p.batches.excuse(p.batches.since, time.Now())
		}
		arrived := isFull() && p.state == inpage.PagerOn && p.batches.state(time.Now(), 0).refused == nil
		return err == nil && (arrived || added > 0 && p.placeholders.worst(p.rows()) > faint), err
	}); err != nil {
		return false, err
	}
	p.timerSet = time.Now() // those that the click set cannot be told from ours
	changed, err := p.awaitPlaceholders(ctx, read, p.rows)
	if err == nil && changed {
		return p.awaitPage(ctx, before, newDocument)
	}
	return redrawn, cmp.Or(err, p.batches.refusal())
}

// takeRepeat judges a click after which the rows are none, or like those before. movedOn says that the address or the page's number changed.
func (p *pager) takeRepeat(redrawn, movedOn, last bool) error {
	ended, empty := p.state != inpage.PagerOn, len(p.now.rows) == 0
	turned := !p.grows && !empty && (redrawn || movedOn)
	switch {
	case turned && (ended || last && movedOn):
		p.pages, p.repeats = append(append(p.pages, p.repeats...), p.now.rows), nil
	case turned && !last && len(p.repeats) < maxRepeats:
		p.repeats = append(p.repeats, p.now.rows)
	case ended && len(p.repeats) == 0 && (p.grows || empty || p.state == inpage.PagerMissing):
		// The click only found that there is no more.
	default:
		return drivers.Errorf(codes.NoEffect, "no new rows came after --next was clicked").
			Try("check --next, lower --pages, or raise --timeout")
	}
	return nil
}
