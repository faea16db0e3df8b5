package task

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/writes"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/state"
)

// chooser is who chose a control.
type chooser string

const (
	byGoal    chooser = "the goal"
	byForm    chooser = "the form"
	byHint    chooser = "a hint"
	byMemory  chooser = "a remembered answer"
	byCaller  chooser = "the caller"
	byDecider chooser = "the decider"
)

// move is a control that is to be pressed.
type move struct {
	*control
	by chooser
}

// wasSeen is true if whoever chose the control had the page before them.
func (m move) wasSeen() bool { return m.by == byCaller || m.by == byDecider }

// goOn does the first of these that the page allows.
func (r *run) goOn(ctx context.Context, p *page) error {
	w, told := r.workOn(p), r.callersMove(p)
	named := only(r.goalsControls(p), func(c *control) bool {
		if w.isSentBy(c) {
			return !c.Submits && !w.isWhole()
		}
		return !c.Submits || len(r.leftOut(p, w, move{c, byGoal})) == 0
	})
	login := r.loginOn(p, len(named) == 0 && !w.isWhole())
	switch link := r.linkToLogin(p); {
	case login == nil && link != nil && told.by != byCaller:
		return r.take(ctx, p, &work{}, move{link, byGoal})
	case told.by == byHint && told.Submits && w.isEmpty() && len(r.leftOut(p, w, told)) > 0 && len(p.fieldsWith(told.control)) > 0:
		return r.askWay(ctx, p, w, nil) // the values are for that form
	case told.control != nil && (login == nil || !login.isSentBy(told.control)):
		return r.take(ctx, p, w, told)
	case login != nil:
		return r.signIn(ctx, p, login)
	case w.isWhole() && (r.isAbout(p, w.names(p)...) || w.isChosenSearch):
		return r.complete(ctx, p, w)
	case r.endIfReached(ctx, p, len(named) == 0):
		return nil
	case len(named) == 1:
		return r.take(ctx, p, w, move{named[0], byGoal})
	case len(named) == 0 && !w.isEmpty() && r.isLastStage() && (!r.onlyLooks() || r.Search.Led):
		return r.complete(ctx, p, w)
	}
	return r.askWay(ctx, p, w, named)
}

// callersMove returns the control that an answer, the next hint or a remembered answer names, if any.
func (r *run) callersMove(p *page) move {
	ways := optionsOf(p.all(isWay))
	if one := picked(r.Picks, stored.AskRoute, r.Stages[0], ways); one.control != nil {
		return move{one.control, byCaller}
	}
	if len(r.Hints) > 0 {
		if found := r.hinted(p); len(found) == 1 {
			return move{found[0], byHint}
		}
		return move{}
	}
	// Which record is meant differs from task to task.
	ways = only(ways, func(o option) bool { return !r.hasTaken(p, o.control) && (o.Record == nil || len(o.Record.Texts) < 2) })
	return move{picked(r.kept, stored.AskRoute, r.Stages[0], ways).control, byMemory}
}

// hinted finds the next hint as ~ does: in the record that is named, then on the page, then in a closed menu. More than one is a tie.
func (r *run) hinted(p *page) []*control {
	named, by := r.namedRecords(p)
	for _, isAmong := range []func(*control) bool{
		func(c *control) bool { return len(named) == 1 && c.Record == named[0] },
		func(c *control) bool { return !isHidden(c) && (by == nil || !actsOnRecord(c)) },
		isHidden,
	} {
		if found := describe.Find(itemsOf(only(p.all(isWay), isAmong)), r.Hints[0], describe.Click); found.Winner != nil {
			return p.controlsOf(*found.Winner)
		} else if found.IsThere() {
			return p.controlsOf(found.Tied...)
		}
	}
	return nil
}

// goalsControls returns the controls whose whole name stands in the goal: those of a record that is named, else what opens such a
// record, else the page's own. More than one is a tie. While hints are left, they alone are the way.
func (r *run) goalsControls(p *page) []*control {
	if len(r.Hints) > 0 {
		return nil
	}
	goal, onlyLooks := r.goal(), r.onlyLooks()
	records, by := r.namedRecords(p)
	fresh := withoutRepeats(p.all(func(c *control) bool {
		return !isField(c) && !isHidden(c) && !r.hasTaken(p, c) && (!c.Loads || r.isAtHome(c.URL) && c.URL != p.address)
	}))
	named := only(fresh, func(c *control) bool {
		return slices.ContainsFunc(shownNames(c), goal.Has) && (!onlyLooks || !describe.Show.Names(c.Called()))
	})
	if acting := only(named, func(c *control) bool { return actsOnRecord(c) && slices.Contains(records, c.Record) }); len(acting) > 0 {
		return acting
	}
	opensRecord := func(c *control) bool {
		return slices.Contains(records, c.Record) && (!actsOnRecord(c) || hasText(shownNames(c), by[0].Text))
	}
	if by != nil && goal.Has(by[0].Name) {
		return only(fresh, opensRecord)
	}
	// The goal's verb must wait for the record that a value may name.
	lacksRecord := slices.ContainsFunc(r.pending(p), func(value stored.Value) bool { return goal.Has(value.Name) })
	named = only(named, func(c *control) bool {
		isUsed := c.Loads && slices.ContainsFunc(r.Search.Names, func(name string) bool { return describe.Alike(name, c.Called()) })
		return !actsOnRecord(c) && !isUsed && (!lacksRecord || !goal.Starts(shownNames(c)...))
	})
	return withoutParts(ownFirst(named), (*control).Called)
}

// ownFirst leaves out the controls of the site's menu if the page has some of its own, as ~ does.
func ownFirst(controls []*control) []*control {
	if own := only(controls, func(c *control) bool { return !c.InSiteChrome }); len(own) > 0 {
		return own
	}
	return controls
}

// withoutRepeats keeps the first of a control that is there twice, and of the links to one place. The actions of two records may
// have one address, and still differ.
func withoutRepeats(controls []*control) []*control {
	seen := map[any]bool{}
	return only(controls, func(c *control) bool {
		isNew := !seen[c] && (!c.Loads || !seen[c.URL] || actsOnRecord(c))
		seen[c], seen[c.URL] = true, true
		return isNew
	})
}

func takenKey(p *page, c *control) string {
	return cmp.Or(addressOf(c), pathOf(p.address)+" "+labelOf(c))
}

func (r *run) hasTaken(p *page, c *control) bool {
	return slices.Contains(r.Search.Taken, takenKey(p, c))
}

// sends reports whether a move may be what the goal is for, and so needs approval. Any other only leads on.
func (r *run) sends(p *page, w *work, m move) bool {
	hintsLeft := len(r.Hints) > 1 || len(r.Hints) == 1 && m.by != byHint
	switch {
	case r.onlyLooks() || w.searches() || describe.SignIn.Names(m.Called()):
		return m.Submits && m.Posts
	case m.Submits || w.isWhole():
		return true
	case len(r.leftOut(p, w, m)) > 0 || hintsLeft || m.HasPopup || m.Opens || len(m.Cells) > 0 || isField(m.control):
		return false
	case actsOnRecord(m.control):
		return true
	case m.Loads:
		return r.isLastStage() && r.goal().Starts(shownNames(m.control)...)
	}
	return m.Role == "button" || !m.wasSeen()
}

// take fills in the form that a control belongs to, and presses the control. One that only leads on is pressed while writes are
// refused. If the page wants to send one, a link is loaded instead, and anything else is a submit after all.
func (r *run) take(ctx context.Context, p *page, w *work, m move) (err error) {
	if !w.isSentBy(m.control) {
		w = &work{}
	} else if filled, err := r.fill(ctx, p, w); filled || err != nil {
		return err
	}
	linkActs := m.Loads && writes.IsWrite(drivers.Request{Method: http.MethodGet, URL: m.URL})
	if linkActs || r.sends(p, w, m) || r.Search.Writer == takenKey(p, m.control) {
		return r.send(ctx, p, w, m)
	}
	var wantedToWrite bool
	if !isHidden(m.control) {
		wantedToWrite, err = r.tryPress(ctx, m.control)
	}
	switch {
	case m.Loads && (isHidden(m.control) || slices.Contains(outOfReach, drivers.CodeOf(err)) || wantedToWrite && !actsOnRecord(m.control)):
		err = r.open(ctx, m.URL)
	case wantedToWrite:
		// What the page shows now may only be what it hoped to save.
		r.Search.Writer, r.Search.Unmet = takenKey(p, m.control), false
		return r.send(ctx, p, w, m)
	}
	if err != nil && !isHeld(err) {
		return err
	}
	if r.noteMove(p, m); w.isWhole() {
		r.Sending = &stored.Sending{Address: p.address, Document: p.document, Searches: true}
	}
	return err
}

// noteMove keeps what a press has used up.
func (r *run) noteMove(p *page, m move) {
	s, used := &r.Search, r.recordValues(p, m)
	s.Doubt = s.Doubt && !m.wasSeen() || r.isInUnnamedRecord(p, m)
	if len(used) > 0 || actsOnRecord(m.control) || m.Record != nil && s.Record != nil {
		s.Record, s.Names, s.Used = m.Record.Texts, append(s.Names, m.Record.Name()), append(s.Used, stored.NamesOf(used)...)
	}
	if m.by == byHint {
		r.Hints = r.Hints[1:]
	}
	s.Taken, s.Names = append(s.Taken, takenKey(p, m.control)), append(s.Names, m.Called())
	s.Opened, s.Led, s.Pressed = cmp.Or(addressOf(m.control), s.Opened), m.by != byGoal, true
	r.Forget(stored.AskRoute, stored.AskButton)
	chosen := []stored.Choice{{Label: labelOf(m.control), Probability: 1}}
	r.noteDecision(stored.Entry{Kind: stored.AskRoute, Text: "what is pressed next?", By: string(m.by), Options: chosen})
}

// A question lists so many of a page's own controls, of those in its records, and of its fields.
const maxWays, maxRecordWays, maxFields = 60, 12, 20

// askWay leaves the next step to the decider or the caller: a field for a value, or a control. The goal names those that are tied.
func (r *run) askWay(ctx context.Context, p *page, w *work, tied []*control) error {
	if err := r.checkCaptcha(p); err != nil {
		return err
	}
	q := question(stored.AskRoute, "which way leads to the goal?").Quoting(p.String())
	if len(r.Hints) > 0 {
		tied = r.hinted(p)
		if len(tied) != 1 {
			q.Text = fmt.Sprintf("%d controls here are called %q; %s", len(tied), shorten.To(r.Hints[0], 60), q.Text)
		}
		tied = append(tied, p.controlsOf(describe.Nearest(itemsOf(p.all(isWay)), r.Hints[0], describe.Click, 3)...)...)
	} else if len(tied) > 1 {
		q.Text = fmt.Sprintf("the goal fits the first %d ways alike; which is meant?", len(tied))
	}
	if r.before != nil {
		q.Text, q.Quote = "it has sent nothing yet; "+q.Text, q.Quote+"\n"+r.news(p)
	} else if r.onlyLooks() && len(r.Hints) == 0 && len(r.Search.Taken) > 0 {
		q.Quote += "\n" + r.news(p) // this may be the goal
	}
	fields := w.freeFields(p)
	ways := only(r.waysOn(p, tied), func(way option) bool { return !slices.Contains(fields, way) })
	if q.Ways = len(ways); len(w.missing) > 0 {
		q.Subject = w.missing[0].Name
		q.Text += " Or which field takes the first of these, which have no place yet: " + strings.Join(stored.NamesOf(w.missing), ", ")
		if len(w.placed)+len(w.tied) > 0 {
			q.Kind = stored.AskField
		}
	}
	chosen, err := r.choose(ctx, p, q, append(fields, ways...))
	if err != nil {
		return err
	} else if slices.Contains(fields, chosen) {
		r.Picks = append(r.Picks, stored.Pick{Topic: stored.AskField, Subject: q.Subject, Key: chosen.key})
		return nil
	}
	return r.take(ctx, p, w, move{chosen.control, byDecider})
}

// waysOn lists some first controls, then the page's own, then those of the records that are nearest to the goal's words.
func (r *run) waysOn(p *page, first []*control) (listed []option) {
	words := strings.Join(r.Hints, " ") + " " + r.Stages[0]
	for _, value := range r.pending(p) {
		words += " " + value.Text
	}
	all := p.all(isWay)
	ways := only(all, func(c *control) bool { return addressOf(c) != p.address && (c.Called() != "" || isField(c)) })
	isInList := func(c *control) bool { return c.Record != nil && len(c.Record.Texts) > 1 || actsOnRecord(c) }
	own := withoutRepeats(only(ways, func(c *control) bool { return !isInList(c) }))
	room := max(maxRecordWays, maxWays/2-len(own))
	nearest := p.controlsOf(describe.Likeliest(itemsOf(only(ways, isInList)), words, describe.Click, room)...)
	options, chosen := optionsOf(all), withoutRepeats(slices.Concat(first, own[:min(len(own), maxWays)], nearest))
	for _, c := range chosen {
		one := options[slices.Index(all, c)]
		if slices.ContainsFunc(chosen, func(other *control) bool { return other != c && labelOf(other) == one.label }) && c.Loads {
			one.label += " " + shorten.To(strings.TrimPrefix(c.URL, state.OriginOf(p.address)), 60)
		}
		listed = append(listed, one)
	}
	return listed
}
