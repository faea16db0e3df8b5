package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/decide"
	"github.com/agentbrowser/agent-browser/state"
)

const (
	// maxBlind is how many ways are tried that nothing speaks for, before the caller is asked.
	maxBlind    = 14
	maxFrontier = 150
)

// search is the progress of one stage.
type search struct {
	// Start is where it began, and Address and Document what was last seen.
	Start, Address, Document string
	Here                     route
	// Frontier are the ways that are yet to be tried, and Seen the keys of those that have been.
	Frontier []route
	Seen     []string
	Blind    int
	// Lost says that the tab is not where Here leads.
	Lost bool
	// Anchored says that the goal's form has been found, so that the page must not be left.
	Anchored bool
	// Doubtful says that it fitted only in part, and Refilled that a field has been set twice.
	Doubtful, Refilled bool
	// SavedItself is set if the last field did.
	SavedItself *sending
	// Form is its key, and Last the field that was set last.
	Form string
	Last mark
	// ReturnTo is where the next stage starts, after a login on the way.
	ReturnTo string
}

// explore takes the likeliest way that has not been tried, from this page or an earlier one.
func (r *run) explore(ctx context.Context, p *page, works []*work) error {
	s := &r.Search
	s.Seen = append(s.Seen, s.Here.key())
	if len(s.Here.Clicks) == 0 {
		s.Seen = append(s.Seen, route{Address: withoutAnchor(p.address)}.key())
	}
	found := r.routesFrom(p)
	for _, w := range works {
		back := s.Here
		back.Work, back.Label, back.Fit, back.Rank = w.key(), w.String()+" on "+fmt.Sprintf("%.50q", p.titles()[0]), w.fit, w.fit*0.7
		found = append(found, back)
	}
	s.add(found)
	d := decision{topic: decide.Route, subject: r.goal.text, text: "which way leads to the goal?"}
	for _, one := range s.Frontier {
		d.options = append(d.options, option{one.key(), one.Label, min(one.Rank, 1.2) / 1.2})
	}
	picked := r.picked(d)
	if picked < 0 && (len(s.Frontier) == 0 || s.Frontier[0].Fit < blind && s.Blind >= maxBlind) {
		if len(r.pending()) == 0 && r.goal.intent == reach && r.goal.nouns.within(p.about()) {
			return &Question{Kind: string(decide.Done), Text: "is this the page?", Quote: p.title + "\n" + p.address}
		}
		return d.giveUp()
	}
	index, err := r.choose(ctx, p, d)
	if err != nil {
		return err
	}
	next := s.Frontier[index]
	if next.Work != "" && picked == index {
		r.Picks = append(r.Picks, pick{string(decide.Form), r.goal.text, next.Work})
	}
	if next.Writes && !r.takeYes(askConfirm, next.key()) {
		return &Question{Kind: askConfirm, Subject: next.key(), Text: "the way on sends something to the site", Quote: next.Label}
	}
	if s.Frontier, s.Seen = slices.Delete(s.Frontier, index, index+1), append(s.Seen, next.key()); next.Fit < blind {
		s.Blind++
	}
	return r.follow(ctx, p, next)
}

// giveUp asks without consulting a decider.
func (d decision) giveUp() *Question {
	asked := &Question{Kind: string(d.topic), Subject: d.subject, Text: "it has not found the way"}
	for _, one := range d.options[:min(len(d.options), maxChoices)] {
		asked.Choices = append(asked.Choices, Choice{Label: one.label, Key: one.key})
	}
	return asked
}

// add puts routes on the frontier, the best first. Of two to one place, the better stays.
func (s *search) add(routes []route) {
	all, taken := slices.Concat(s.Frontier, routes), map[string]bool{}
	slices.SortStableFunc(all, func(a, b route) int { return cmp.Compare(b.Rank, a.Rank) })
	for _, key := range s.Seen {
		taken[key] = true
	}
	s.Frontier = nil
	for _, one := range all {
		if key := one.key(); !taken[key] && len(s.Frontier) < maxFrontier {
			taken[key], s.Frontier = true, append(s.Frontier, one)
		}
	}
}

// follow goes where a route leads. Unless it goes on from here, whatever was tried is undone by loading its address anew.
func (r *run) follow(ctx context.Context, p *page, next route) (err error) {
	here, clicks := r.Search.Here, next.Clicks
	done := min(len(here.Clicks), len(clicks))
	if !r.Search.Lost && next.Address == here.Address && slices.Equal(clicks[:done], here.Clicks) {
		clicks = clicks[done:]
	} else {
		r.Recording, p = r.Base.Clone(), nil
		err = r.arrive(ctx, next.Address)
	}
	for i := 0; i < len(clicks) && err == nil; i++ {
		if p == nil {
			p, err = r.observe(ctx)
		}
		if err == nil {
			err = r.clickOnTheWay(ctx, p, next, clicks[i])
		}
		p = nil
	}
	r.Search.Here = next
	// A way that the page does not take is only one of many.
	if code := drivers.CodeOf(err); slices.Contains(ofThePage, code) || code == codes.NavigationFailed || code == codes.DownloadFailed ||
		code == codes.DomainBlocked {
		r.Search.Here, r.Search.Lost = here, true
		return nil
	}
	return err
}

func (r *run) clickOnTheWay(ctx context.Context, p *page, way route, click mark) error {
	c := p.marked(click)
	if c == nil {
		return drivers.Errorf(codes.NotFound, "the way is gone")
	}
	r.Search.Seen = append(r.Search.Seen, clickKey(p, c))
	if way.Writes && click == way.Clicks[len(way.Clicks)-1] {
		_, err := r.click(ctx, c)
		return err
	}
	wantedToWrite, err := r.try(ctx, c, "click", c.target())
	switch {
	case err == nil && !wantedToWrite:
		return nil
	case c.Address != "" && !isHeld(err):
		_, err = r.step(ctx, nil, "open", "--force", "--", c.Address)
		return err
	case err != nil:
		return err
	}
	// Many sites report each click. If the page has shown something new all the same, nothing needed sending.
	after, err := r.observe(ctx)
	if err == nil && state.OriginOf(after.address) != "" && len(after.controls) > len(p.controls) && len(after.messages) <= len(p.messages) {
		return nil
	}
	if way.Writes = true; way.Fit >= promising {
		r.Search.Seen = slices.DeleteFunc(r.Search.Seen, func(key string) bool { return key == way.key() })
		r.Search.add([]route{way})
	}
	return drivers.Errorf(codes.NoEffect, "it would send something")
}
