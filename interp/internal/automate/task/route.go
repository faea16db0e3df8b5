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

// isInformed is true if the caller or the decider chose the control while looking at this page.
func (m move) isInformed() bool { return m.by == byCaller || m.by == byDecider }

// takeNextStep does the first of these that applies: sign in, follow the caller's choice, submit a form, end the stage, press the
// control that the goal names, or ask.
func (r *run) takeNextStep(ctx context.Context, p *page) error {
	w, chosenByCaller := r.placePending(p), r.callersMove(p)
	named := filter(r.controlsNamedByGoal(p), func(c *control) bool {
		if w.isSentBy(c) {
			return !c.Submits && !w.isComplete()
		}
		return !c.Submits || len(r.leftOut(p, w, move{c, byGoal})) == 0
	})
	login := r.loginOn(p, len(named) == 0 && !w.isComplete())
	hintSubmitsEmptyForm := chosenByCaller.by == byHint && chosenByCaller.Submits && w.isEmpty()
	valuesAreForThisPage := !w.isEmpty() && r.isLastStage() && (!r.onlyLooks() || r.Search.CallerChose)
	switch link := r.linkToLogin(p); {
	case login == nil && link != nil && chosenByCaller.by != byCaller:
		return r.makeMove(ctx, p, &placement{}, move{link, byGoal})
	case hintSubmitsEmptyForm && len(r.leftOut(p, w, chosenByCaller)) > 0 && len(p.fieldsWith(chosenByCaller.control)) > 0:
		return r.askRoute(ctx, p, w, nil) // the values are for that form
	case chosenByCaller.control != nil && (login == nil || !login.isSentBy(chosenByCaller.control)):
		return r.makeMove(ctx, p, w, chosenByCaller)
	case login != nil:
		return r.signIn(ctx, p, login)
	case w.isComplete() && (r.isAbout(p, w.names(p)...) || w.isChosenSearch):
		return r.complete(ctx, p, w)
	case r.endIfReached(ctx, p, len(named) == 0):
		return nil
	case len(named) == 1:
		return r.makeMove(ctx, p, w, move{named[0], byGoal})
	case len(named) == 0 && valuesAreForThisPage:
		return r.complete(ctx, p, w)
	}
	return r.askRoute(ctx, p, w, named)
}

// callersMove returns the control that an answer, the next hint or a remembered answer names, if any.
func (r *run) callersMove(p *page) move {
	routes := optionsOf(p.all(isPressable))
	if one := picked(r.Picks, stored.AskRoute, r.Stages[0], routes); one.control != nil {
		return move{one.control, byCaller}
	}
	if len(r.Hints) > 0 {
		if found := r.hinted(p); len(found) == 1 {
			return move{found[0], byHint}
		}
		return move{}
	}
	// A remembered answer never picks a record, as the right one differs from task to task.
	routes = filter(routes, func(o option) bool { return !r.hasTaken(p, o.control) && (o.Record == nil || len(o.Record.Texts) < 2) })
	return move{picked(r.remembered, stored.AskRoute, r.Stages[0], routes).control, byMemory}
}

// hinted finds the next hint as ~ does: in the record that is named, then on the page, then in a closed menu. More than one is a tie.
func (r *run) hinted(p *page) []*control {
	named, by := r.namedRecords(p)
	for _, isAmong := range []func(*control) bool{
		func(c *control) bool { return len(named) == 1 && c.Record == named[0] },
		func(c *control) bool { return !isHidden(c) && (by == nil || !actsOnRecord(c)) },
		isHidden,
	} {
		if found := describe.Find(itemsOf(filter(p.all(isPressable), isAmong)), r.Hints[0], describe.Click); found.Winner != nil {
			return p.controlsOf(*found.Winner)
		} else if found.IsThere() {
			return p.controlsOf(found.Tied...)
		}
	}
	return nil
}

// controlsNamedByGoal returns the controls whose whole name is in the goal: those of a named record, else those that open such a
// record, else the page's own. More than one is a tie. It returns none while hints are left, as they come first.
func (r *run) controlsNamedByGoal(p *page) []*control {
	if len(r.Hints) > 0 {
		return nil
	}
	goal, onlyLooks := r.goal(), r.onlyLooks()
	records, by := r.namedRecords(p)
	fresh := withoutRepeats(p.all(func(c *control) bool {
		leadsNowhereUseful := c.Loads && (!r.isOwnSite(c.URL) || c.URL == p.address)
		return !isField(c) && !isHidden(c) && !r.hasTaken(p, c) && !leadsNowhereUseful
	}))
	named := filter(fresh, func(c *control) bool {
		return slices.ContainsFunc(shownNames(c), goal.Has) && (!onlyLooks || !describe.Show.Names(c.Called()))
	})
	if acting := filter(named, func(c *control) bool { return actsOnRecord(c) && slices.Contains(records, c.Record) }); len(acting) > 0 {
		return acting
	}
	opensRecord := func(c *control) bool {
		return slices.Contains(records, c.Record) && (!actsOnRecord(c) || hasText(shownNames(c), by[0].Text))
	}
	if by != nil && goal.Has(by[0].Name) {
		return filter(fresh, opensRecord)
	}
	// Do not press the goal's verb, such as "Delete", while a pending value may still name the record to act on.
	lacksRecord := slices.ContainsFunc(r.pending(p), func(value stored.Value) bool { return goal.Has(value.Name) })
	named = filter(named, func(c *control) bool {
		isUsed := c.Loads && slices.ContainsFunc(r.Search.Names, func(name string) bool { return describe.Alike(name, c.Called()) })
		isTooEarly := lacksRecord && goal.Starts(shownNames(c)...)
		return !actsOnRecord(c) && !isUsed && !isTooEarly
	})
	return withoutParts(ownFirst(named), (*control).Called)
}

// ownFirst leaves out the controls of the site's menu if the page has some of its own, as ~ does.
func ownFirst(controls []*control) []*control {
	if own := filter(controls, func(c *control) bool { return !c.InSiteChrome }); len(own) > 0 {
		return own
	}
	return controls
}

// withoutRepeats drops repeated controls, and all but the first link to an address. It keeps the actions of records, which may
// share an address and still differ.
func withoutRepeats(controls []*control) []*control {
	seen := map[any]bool{}
	return filter(controls, func(c *control) bool {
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

// needsApproval reports whether a move may be the change that the goal asks for. Any other move only navigates.
func (r *run) needsApproval(p *page, w *placement, m move) bool {
	hintsLeft := len(r.Hints) > 1 || (len(r.Hints) == 1 && m.by != byHint)
	opensOrSelects := m.HasPopup || m.Opens || len(m.Cells) > 0 || isField(m.control)
	switch {
	case r.onlyLooks() || w.searches() || describe.SignIn.Names(m.Called()):
		return m.Submits && m.Posts
	case m.Submits || w.isComplete():
		return true
	case len(r.leftOut(p, w, m)) > 0 || hintsLeft || opensOrSelects:
		return false
	case actsOnRecord(m.control):
		return true
	case m.Loads:
		return r.isLastStage() && r.goal().Starts(shownNames(m.control)...)
	}
	return m.Role == "button" || !m.isInformed()
}

// makeMove fills in the form that a control belongs to, and presses the control. One that should only navigate is pressed with writes
// refused. If the page then tries to write, a link's address is opened instead, and any other control is treated as a submit.
func (r *run) makeMove(ctx context.Context, p *page, w *placement, m move) (err error) {
	if !w.isSentBy(m.control) {
		w = &placement{}
	} else if filled, err := r.fill(ctx, p, w); filled || err != nil {
		return err
	}
	linkActs := m.Loads && writes.IsWrite(drivers.Request{Method: http.MethodGet, URL: m.URL})
	if linkActs || r.needsApproval(p, w, m) || r.Search.TriedToWrite == takenKey(p, m.control) {
		return r.send(ctx, p, w, m)
	}
	var wantedToWrite bool
	if !isHidden(m.control) {
		wantedToWrite, err = r.tryPress(ctx, m.control)
	}
	couldNotPress := isHidden(m.control) || slices.Contains(notPressed, drivers.CodeOf(err))
	writeIsIncidental := wantedToWrite && !actsOnRecord(m.control)
	switch {
	case m.Loads && (couldNotPress || writeIsIncidental):
		err = r.open(ctx, m.URL)
	case wantedToWrite:
		// The page may now show the refused change as if it were saved, so --done-when must be seen to fail again.
		r.Search.TriedToWrite, r.Search.CheckFailed = takenKey(p, m.control), false
		return r.send(ctx, p, w, m)
	}
	if err != nil && !isHeld(err) {
		return err
	}
	if r.noteMove(p, m); w.isComplete() {
		r.Sending = &stored.Sending{Address: p.address, Document: p.document, Searches: true}
	}
	return err
}

// noteMove records a press: its control and record, and the hint, values and answers that it has used up.
func (r *run) noteMove(p *page, m move) {
	s, used := &r.Search, r.recordValues(p, m)
	stillInDoubt := s.NeedsApproval && !m.isInformed()
	s.NeedsApproval = stillInDoubt || r.isInUnnamedRecord(p, m)
	changesRecord := m.Record != nil && s.Record != nil
	if len(used) > 0 || actsOnRecord(m.control) || changesRecord {
		s.Record, s.Names, s.Used = m.Record.Texts, append(s.Names, m.Record.Name()), append(s.Used, stored.NamesOf(used)...)
	}
	if m.by == byHint {
		r.Hints = r.Hints[1:]
	}
	s.Taken, s.Names = append(s.Taken, takenKey(p, m.control)), append(s.Names, m.Called())
	s.Opened, s.CallerChose, s.Pressed = cmp.Or(addressOf(m.control), s.Opened), m.by != byGoal, true
	r.Forget(stored.AskRoute, stored.AskButton)
	chosen := []stored.Choice{{Label: labelOf(m.control), Probability: 1}}
	r.noteDecision(stored.Entry{Kind: stored.AskRoute, Text: "what is pressed next?", By: string(m.by), Options: chosen})
}

// A question lists at most this many of a page's own controls, of those in its records, and of its fields.
const maxRoutes, maxRecordRoutes, maxFields = 60, 12, 20

// askRoute asks the decider or the caller for the next step: a control, or a field for a value. The goal fits those in tied equally.
func (r *run) askRoute(ctx context.Context, p *page, w *placement, tied []*control) error {
	if err := r.checkCaptcha(p); err != nil {
		return err
	}
	q := question(stored.AskRoute, "which way leads to the goal?").Quoting(p.String())
	if len(r.Hints) > 0 {
		tied = r.hinted(p)
		if len(tied) != 1 {
			q.Text = fmt.Sprintf("%d controls here are called %q; %s", len(tied), shorten.To(r.Hints[0], 60), q.Text)
		}
		tied = append(tied, p.controlsOf(describe.Nearest(itemsOf(p.all(isPressable)), r.Hints[0], describe.Click, 3)...)...)
	} else if len(tied) > 1 {
		q.Text = fmt.Sprintf("the goal fits the first %d ways alike; which is meant?", len(tied))
	}
	if r.before != nil {
		q.Text, q.Quote = "it has sent nothing yet; "+q.Text, q.Quote+"\n"+r.newLines(p)
	} else if r.onlyLooks() && len(r.Hints) == 0 && len(r.Search.Taken) > 0 {
		q.Quote += "\n" + r.newLines(p) // this may be the goal
	}
	fields := w.freeFields(p)
	routes := filter(r.routeOptions(p, tied), func(way option) bool { return !slices.Contains(fields, way) })
	if q.Ways = len(routes); len(w.missing) > 0 {
		q.Subject = w.missing[0].Name
		q.Text += " Or which field takes the first of these, which have no place yet: " + strings.Join(stored.NamesOf(w.missing), ", ")
		if len(w.placed)+len(w.tied) > 0 {
			q.Kind = stored.AskField
		}
	}
	chosen, err := r.choose(ctx, p, q, append(fields, routes...))
	if err != nil {
		return err
	} else if slices.Contains(fields, chosen) {
		r.Picks = append(r.Picks, stored.Pick{Topic: stored.AskField, Subject: q.Subject, Key: chosen.key})
		return nil
	}
	return r.makeMove(ctx, p, w, move{chosen.control, byDecider})
}

// routeOptions lists the controls in first, then the page's own, then those of the records that best match the goal's words.
func (r *run) routeOptions(p *page, first []*control) (listed []option) {
	words := strings.Join(r.Hints, " ") + " " + r.Stages[0]
	for _, value := range r.pending(p) {
		words += " " + value.Text
	}
	all := p.all(isPressable)
	routes := filter(all, func(c *control) bool { return addressOf(c) != p.address && (c.Called() != "" || isField(c)) })
	isInList := func(c *control) bool { return actsOnRecord(c) || (c.Record != nil && len(c.Record.Texts) > 1) }
	own := withoutRepeats(filter(routes, func(c *control) bool { return !isInList(c) }))
	room := max(maxRecordRoutes, maxRoutes/2-len(own))
	nearest := p.controlsOf(describe.Likeliest(itemsOf(filter(routes, isInList)), words, describe.Click, room)...)
	options, chosen := optionsOf(all), withoutRepeats(slices.Concat(first, own[:min(len(own), maxRoutes)], nearest))
	for _, c := range chosen {
		one := options[slices.Index(all, c)]
		if slices.ContainsFunc(chosen, func(other *control) bool { return other != c && labelOf(other) == one.label }) && c.Loads {
			one.label += " " + shorten.To(strings.TrimPrefix(c.URL, state.OriginOf(p.address)), 60)
		}
		listed = append(listed, one)
	}
	return listed
}
