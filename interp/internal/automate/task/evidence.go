package task

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/page/condition"
	"github.com/agentbrowser/agent-browser/interp/internal/page/form"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// judge checks the outcome of a submit. The stage ends if there is evidence, and goes on if there is more to do. Else the caller is asked.
func (r *run) judge(ctx context.Context, p *page) error {
	s := r.Sending
	sawRequest := p.accepted > s.Accepted || (s.Loads && p.document != s.Document)
	if r.Search.Autosaved || (sawRequest && !s.BrowserLost) {
		s.Requested = true
	}
	isNewButton := func(c *control) bool { return c.Role == "button" && !slices.Contains(s.Names, c.Called()) }
	asksToConfirm := !s.Requested && p.hasDialog && p.has(isNewButton)
	valuesLeft := r.isLastStage() && len(r.unset(p)) > 0
	switch {
	case s.Failed != "":
		r.Sending = nil
		return question(stored.AskRejected, "it was not accepted: "+s.Failed).Quoting(s.Complaint)
	case s.BrowserLost:
		return r.askIfDone(p, "the browser was lost as it was being sent, so it may or may not have arrived")
	case s.SignsIn:
		return r.judgeSignIn(ctx, p)
	case s.Searches || r.onlyLooks():
		return r.judgeSearch(p)
	case len(r.Hints) > 0 && len(r.hinted(p)) > 0, valuesLeft, asksToConfirm:
		if asksToConfirm && !valuesLeft && len(r.Hints) == 0 {
			r.Hints, r.Search.NeedsApproval = p.evidentAnswer(), true
		}
		if r.Sending = nil; s.Requested {
			r.before = nil
		}
		return nil
	}
	if evidence := r.findEvidence(ctx, p); evidence.Reason != "" {
		r.EndStage(evidence)
		return nil
	}
	mayHaveWritten := s.Posts || p.accepted > s.Accepted || r.Search.Autosaved
	if s.Requested && !mayHaveWritten {
		return r.askIfDone(p, "it has led to another page, by a request that may only have read")
	} else if s.Requested {
		return r.askIfDone(p, "it was sent, and nothing shows for certain that it worked")
	}
	return r.askIfDone(p, "it has acted in the page, and no request was seen to go to the site")
}

// evidentAnswer returns a hint for the button that agrees to a dialog, if one evidently does.
func (p *page) evidentAnswer() []string {
	var buttons []describe.Button
	for _, c := range p.all(func(c *control) bool { return c.Role == "button" && c.Name != "" && !describe.Same(c.Name, "close") }) {
		buttons = append(buttons, describe.Button{Name: c.Name, Submits: c.Submits})
	}
	if index := describe.SubmitButton(buttons, p.controls[0].Language); index >= 0 {
		return []string{describe.Escape(buttons[index].Name)}
	}
	return nil
}

func (r *run) askIfDone(p *page, text string) error {
	if !r.isLastStage() {
		text = fmt.Sprintf("on the way, at %q: %s", shorten.To(r.Stages[0], 60), text)
	}
	return question(stored.AskDone, text+". Is it done?").Quoting(strings.TrimSpace(p.String() + "\n" + r.newLines(p)))
}

// judgeSearch goes on if a search has changed the page, and its values are in their fields or the address.
func (r *run) judgeSearch(p *page) error {
	address, _ := url.QueryUnescape(p.address)
	isLost := func(value stored.Value) bool { return !p.holds(value) && !strings.Contains(address, value.Text) }
	isUnchanged := p.address == r.Sending.Address && digest(p.Text) == r.Search.TextBefore
	if isUnchanged || slices.ContainsFunc(r.entered(), isLost) {
		return r.askIfDone(p, "the page does not show that it has searched")
	}
	r.spendSet()
	r.Sending, r.before = nil, nil
	return nil
}

// entered are the values that this stage has put in fields, less the secrets.
func (r *run) entered() []stored.Value {
	return filter(r.Values, func(value stored.Value) bool { return value.Set && value.Secret == "" })
}

func (r *run) findEvidence(ctx context.Context, p *page) stored.Evidence {
	s := r.Sending
	if r.hasDoneWhen() {
		if (r.Search.CheckFailed || s.Requested) && r.doneWhenHolds(ctx) {
			return stored.Evidence{Reason: "--done-when holds"}
		}
		return stored.Evidence{}
	}
	addresses := []string{s.Address}
	// Reloading a page that a GET form led to would submit that form again.
	if isSafe := s.Posts || p.document == s.Document; isSafe && p.address != s.Address && r.quoteEntered(p) != "" {
		addresses = []string{p.address, s.Address}
	}
	for i := 0; i < len(addresses) && len(r.entered()) > 0 && !p.asksForMore(s); i++ {
		reloaded := r.peek(ctx, addresses[i])
		if reloaded == nil {
			continue
		}
		if quote := r.quoteEntered(reloaded); quote != "" && !r.isDraft(ctx, reloaded) {
			return stored.Evidence{Reason: "a reload shows the values", Quote: quote, Address: reloaded.address}
		}
	}
	if s.Requested && r.deciderSaysYes(ctx, p, "It has been sent. Does the page show that the goal has been reached?") {
		return stored.Evidence{Reason: "the decider takes the page to say so", Quote: p.Title}
	}
	return stored.Evidence{}
}

// asksForMore is true of a page that has a new form, as a wizard's next step does. One that searches or acts on a list does not count.
func (p *page) asksForMore(s *stored.Sending) bool {
	isOfList := func(field *control) bool {
		selectsRow := isPressable(field) && len(field.Record.Columns) > 0
		return selectsRow || describe.IsSearchBox(field)
	}
	return p.has(func(c *control) bool {
		isNew := c.Submits && !c.InSiteChrome && !actsOnRecord(c) && !slices.Contains(s.Names, c.Called())
		return isNew && !slices.ContainsFunc(p.fieldsWith(c), isOfList)
	})
}

// isDraft is true if the values are in a page's fields and in the browser's own storage, from which it may have put them back.
func (r *run) isDraft(ctx context.Context, p *page) (found bool) {
	var args inpage.StoredArgs
	for _, field := range filter(p.place(r.entered()...).placed, func(field form.Field) bool { return describe.TakesText(field.Item) }) {
		if field.IsHeld() && field.Value != "" {
			args.Texts = append(args.Texts, field.Value)
		}
	}
	if len(args.Texts) == 0 {
		return false
	}
	err := r.inPage(ctx, func(ctx context.Context, env *contract.Env) (err error) {
		found, err = inpage.AreStored.Call(ctx, env.Tab.Top(), args)
		return err
	})
	return err != nil || found
}

// quoteEntered quotes the place where a page shows all the entered values: its fields, or the record that they or the task name.
// It returns "" if there is no such place, or if the page showed every one of the values before the submit too.
func (r *run) quoteEntered(p *page) string {
	entered := r.entered()
	if !slices.ContainsFunc(entered, func(value stored.Value) bool { return slices.Contains(r.Search.Absent, absenceKey(p, value)) }) {
		return ""
	}
	if w := p.place(entered...); w.isComplete() && len(filter(w.placed, form.Field.IsHeld)) == len(entered) {
		return p.Title + ": " + strings.Join(stored.NamesOf(entered), ", ")
	}
	for _, record := range p.records {
		held := filter(entered, func(value stored.Value) bool { return valueIn(value, nil).IsAmong(record.Texts) })
		isNamed := slices.ContainsFunc(held, func(value stored.Value) bool { return describe.Same(value.Text, record.Name()) })
		if len(held) == len(entered) && (isNamed || slices.Index(r.Search.Record, record.Name()) == 0) {
			return record.String()
		}
	}
	return ""
}

func (p *page) holds(value stored.Value) bool {
	w := p.place(value)
	return !w.isEmpty() && w.placed[0].IsHeld()
}

func absenceKey(p *page, value stored.Value) string { return digest(pathOf(p.address), value.Text) }

// noteAbsentValues remembers which values a page does not show yet. Only a value that was absent before can be evidence later.
func (r *run) noteAbsentValues(p *page) {
	for _, value := range filter(r.Values, func(value stored.Value) bool { return !value.Set && !value.Spent && value.Secret == "" }) {
		inRecord := slices.ContainsFunc(p.records, func(record *snapshot.Record) bool { return valueIn(value, nil).IsAmong(record.Texts) })
		if lack := absenceKey(p, value); !inRecord && !p.holds(value) && !slices.Contains(r.Search.Absent, lack) {
			r.Search.Absent = append(r.Search.Absent, lack)
		}
	}
}

// newLines returns the lines that a page has gained since the last submit or, if that was in an earlier run, its first lines.
func (r *run) newLines(p *page) string {
	linesOf := func(p *page) []string { return strings.FieldsFunc(p.Text, func(r rune) bool { return r == '\n' }) }
	lines := linesOf(p)
	if r.before != nil {
		old := linesOf(r.before)
		lines = filter(lines, func(line string) bool { return strings.TrimSpace(line) != "" && !slices.Contains(old, line) })
	}
	return shorten.To(strings.Join(lines, "\n"), 700)
}

// endIfReached ends a stage whose goal is only to be on this page. isAtEnd says that the goal names no control here.
func (r *run) endIfReached(ctx context.Context, p *page, isAtEnd bool) bool {
	evidence := stored.Evidence{Quote: p.Title}
	followedLinks := isAtEnd && len(r.Search.Taken) > 0
	isNamed := len(r.unmatchedWords(p)) == 0 && p.status < 400
	switch {
	case r.isLastStage() && len(r.pending(p)) > 0: // there are values left to enter
	case r.hasDoneWhen():
		// For a goal that changes something, the check counts only if it was seen to fail before.
		checkCounts := r.onlyLooks() || (isAtEnd && r.Search.CheckFailed)
		if checkCounts && r.doneWhenHolds(ctx) {
			evidence.Reason = "--done-when holds"
		}
	case r.onlyLooks() && isNamed && slices.ContainsFunc(p.titles(), r.goal().Has):
		evidence.Reason = "the page has the name that the goal gives"
	case !r.isLastStage() && isNamed && followedLinks && r.Search.Opened != r.Search.Start:
		evidence.Reason = "it has followed the links that the milestone names"
	case r.onlyLooks() && followedLinks && r.deciderSaysYes(ctx, p, "Is this the page that the goal asks for?"):
		evidence.Reason = "the decider takes it for the page that was asked for"
	}
	if evidence.Reason != "" {
		r.EndStage(evidence)
	}
	return evidence.Reason != ""
}

func (r *run) hasDoneWhen() bool { return r.isLastStage() && r.DoneWhen != "" }

// doneWhenHolds runs the check of --done-when, without waiting.
func (r *run) doneWhenHolds(ctx context.Context) (holds bool) {
	_ = r.inPage(ctx, func(ctx context.Context, env *contract.Env) error {
		holds = condition.AllHold(ctx, env.Actor(), parseCheck(r.DoneWhen))
		return nil
	})
	return holds
}

// parseCheck reads --done-when: url=PATTERN, a locator, or else a text that the page shows.
func parseCheck(check string) condition.Condition {
	kind, rest, _ := strings.Cut(check, "=")
	if kind == "url" {
		return condition.AddressMatches(rest)
	}
	if target, err := locator.Parse(check); err == nil && (slices.Contains(locator.Kinds, kind) || target.Description() != "") {
		return condition.Visible(target, true)
	}
	return condition.PageShows(check)
}
