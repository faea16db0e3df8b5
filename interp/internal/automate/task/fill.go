package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/page/form"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
)

// placement says which field of a page each of some values would go into.
type placement struct {
	placed  []form.Field
	missing []stored.Value
	// tied are the fields that fit the first missing value equally well.
	tied []*control
	// byPart says that a value's name is only a part of its field's label.
	byPart bool
	// isChosenSearch says that the caller has put its one value into a search box.
	isChosenSearch bool
}

func valueIn(v stored.Value, field *control) form.Field {
	return form.Field{Label: v.Name, Value: v.Text, Secret: v.Secret, Item: field}
}

func isQuery(v stored.Value) bool {
	return strings.EqualFold(v.Name, "query") || describe.Show.Names(v.Name)
}

func (w *placement) isEmpty() bool { return len(w.placed) == 0 }

func (w *placement) isComplete() bool { return !w.isEmpty() && len(w.missing) == 0 }

func (w *placement) searches() bool {
	return len(w.placed) == 1 && describe.IsSearchBox(w.placed[0].Item)
}

func (w *placement) isSentBy(c *control) bool {
	if w.isEmpty() || c.Loads || !c.IsWith(w.placed[0].Item) {
		return false
	}
	opensSomething := !isField(c) && (c.Opens || c.HasPopup)
	isRowAction := len(c.Forms) == 0 && actsOnRecord(c)
	return !opensSomething && !isRowAction
}

// names are what the form calls itself: its headings and buttons.
func (w *placement) names(p *page) []string {
	names := slices.Clone(w.placed[0].Item.Sections)
	for _, c := range p.all(func(c *control) bool { return c.Role == "button" && w.isSentBy(c) }) {
		names = append(names, strings.Fields(c.Called())...)
	}
	return names
}

// freeFields are those that the first missing value could go into.
func (w *placement) freeFields(p *page) []option {
	fields := filter(optionsOf(p.all(isField)), func(o option) bool {
		if len(w.missing) == 0 || len(w.tied) > 0 {
			return slices.Contains(w.tied, o.control)
		}
		isTaken := slices.ContainsFunc(w.placed, func(field form.Field) bool { return field.Item == o.control })
		selectsRow := isPressable(o.control) && w.isEmpty()
		return !isTaken && !selectsRow && (w.isEmpty() || o.IsWith(w.placed[0].Item))
	})
	return fields[:min(len(fields), maxFields)]
}

// place finds the field of each value: where an answer has said, or else as form would. A query goes into the search box.
func (p *page) place(values ...stored.Value) *placement {
	var fields []form.Field
	for _, value := range values {
		fields = append(fields, valueIn(value, nil))
	}
	w, options := &placement{}, optionsOf(p.all(isField))
	for i, found := range form.Find(p.items, fields) {
		value, fitting := values[i], p.controlsOf(found.Tied...)
		switch chosen := picked(p.answers, stored.AskField, value.Name, options); {
		case chosen.control != nil:
			fitting, found.Whole = []*control{chosen.control}, true
		case found.Winner != nil:
			fitting = p.controlsOf(*found.Winner)
		case isQuery(value):
			fitting = ownFirst(p.all(describe.IsSearchBox))
		}
		if len(fitting) == 1 {
			w.placed, w.byPart = append(w.placed, valueIn(value, fitting[0])), w.byPart || !found.Whole
		} else if w.missing = append(w.missing, value); len(w.missing) == 1 {
			w.tied = fitting
		}
	}
	return w
}

// placePending places the pending values, less those that name a record.
func (r *run) placePending(p *page) *placement {
	_, by := r.namedRecords(p)
	named := filter(by, func(value stored.Value) bool { return r.goal().Has(value.Name) && !value.Set })
	rest := filter(r.pending(p), func(value stored.Value) bool { return !slices.Contains(named, value) })
	w := p.place(rest...)
	// A search comes before a form, but a value that is to be saved does not belong in a search box.
	for _, value := range rest {
		alone := p.place(value)
		if !alone.searches() {
			continue
		}
		alone.isChosenSearch = picked(p.answers, stored.AskField, value.Name, optionsOf(p.all(isField))).control != nil
		isNamed := isQuery(value) || describe.Same(value.Name, alone.placed[0].Item.Called())
		if alone.isChosenSearch || (isNamed && !r.onlyLooks()) {
			return alone
		}
	}
	if !r.onlyLooks() && slices.ContainsFunc(w.placed, func(field form.Field) bool { return describe.IsSearchBox(field.Item) }) {
		w = &placement{missing: rest}
	}
	w.missing = append(w.missing, named...)
	return w
}

// refusePasswords takes a parameter out of the task's file if its field is for a password.
func (r *run) refusePasswords(p *page) error {
	isPassword := func(c *control) bool { return c.Password }
	for _, value := range filter(r.Values, func(value stored.Value) bool { return value.Secret == "" && p.has(isPassword) }) {
		w := p.place(value)
		goesIntoPassword := !w.isEmpty() && w.placed[0].Item.Password
		if goesIntoPassword || slices.ContainsFunc(w.tied, isPassword) {
			return r.refusePassword(value)
		}
	}
	return nil
}

func (r *run) refusePassword(password stored.Value) error {
	r.Values = slices.DeleteFunc(r.Values, func(value stored.Value) bool { return value == password })
	r.Question = question(stored.AskValue, "a password field needs a secret").About(password.Name).Quoting(r.Search.Address)
	r.Question.Secret = true
	return drivers.Errorf(codes.Usage, "%s is for a password field, and a task keeps its parameters in a file", password.Name).
		Try("%s", r.SecretAdvice())
}

// complete fills in a form, and sends it: by the button that the goal begins with, by the evident one, or by Enter.
func (r *run) complete(ctx context.Context, p *page, w *placement) error {
	if filled, err := r.fill(ctx, p, w); filled || err != nil {
		return err
	}
	var found inpage.Buttons
	first, last := w.placed[0].Item, w.placed[len(w.placed)-1].Item
	if err := r.inPage(ctx, func(ctx context.Context, _ *contract.Env) (err error) {
		found, err = act.ButtonsFor(ctx, first.Element, form.OuterElement(last))
		return err
	}); err != nil {
		return err
	}
	is := func(c *control, b *inpage.Button) bool {
		return b != nil && c.Element.Key == b.Key && c.Element.Document == b.Document
	}
	buttons := p.all(func(c *control) bool {
		return slices.ContainsFunc(found.Buttons, func(b inpage.Button) bool { return is(c, &b) })
	})
	goal, evident := r.goal(), found.Pick(describe.SubmitButton)
	senders := slices.Concat(filter(buttons, func(c *control) bool { return goal.Starts(c.Called()) }),
		filter(buttons, func(c *control) bool { return is(c, evident) }))
	switch next := filter(buttons, func(c *control) bool { return describe.Next.Names(c.Called()) }); {
	case !w.isComplete() && len(next) == 1:
		return r.makeMove(ctx, p, w, move{next[0], byForm})
	case !w.isComplete():
		return r.askRoute(ctx, p, w, nil)
	case describe.TakesText(last) && (len(found.Buttons) == 0 || describe.IsSearchBox(last)):
		return r.makeMove(ctx, p, w, move{last, byForm})
	case len(senders) > 0:
		return r.makeMove(ctx, p, w, move{senders[0], byForm})
	case len(buttons) == 0:
		r.Sending = sendingOn(p)
		return nil
	}
	q := question(stored.AskButton, "which button sends the form?").About(r.Stages[0]).Quoting(p.String())
	chosen, err := r.choose(ctx, p, q, optionsOf(buttons))
	if err != nil {
		return err
	}
	return r.makeMove(ctx, p, w, move{chosen.control, byCaller})
}

// fill sets the fields that do not have their values yet, and reports whether there were any. Without approval it does so with writes
// refused, in case a field saves itself.
func (r *run) fill(ctx context.Context, p *page, w *placement) (filled bool, err error) {
	var names []string
	shown := p.String()
	unset := filter(w.placed, func(field form.Field) bool {
		isThere := field.IsHeld() && (describe.IsToggle(field.Item) || field.Item.Value == field.Value)
		return !isThere && !slices.ContainsFunc(r.Values, func(value stored.Value) bool { return value.Name == field.Label && value.Set })
	})
	for _, field := range w.placed {
		if host := hostOf(field.Item.Origin); !r.isOwnSite(host) && !r.HasYes(stored.AskSite, host) {
			return false, question(stored.AskSite, "the form is on another site, which would get the values").About(host).Quoting(host)
		}
		if shown += "\n" + strings.TrimRight(field.Item.Called(), " :") + ": " + cmp.Or(field.Value, "[secret]"); slices.Contains(unset, field) {
			names = append(names, field.Label)
		} else {
			r.markSet(field.Label)
		}
	}
	if len(unset) == 0 {
		return r.supplyRequired(p, w)
	}
	env := *r.env
	env.Settings, r.Search.TextBefore = r.settings, digest(p.Text)
	set := func(ctx context.Context) error {
		return r.noteStep("form "+strings.Join(names, ", "), (&form.Filler{Env: &env}).SetChosen(ctx, unset))
	}
	wantedToWrite, approval := false, digest(p.identity(), shown)
	repeats := slices.Contains(r.Sent, approval)
	if r.TakeYes(stored.AskConfirm, approval) || (!repeats && r.maySkipApproval(p, w, move{unset[0].Item, byForm})) {
		err = set(ctx)
		if r.Search.Autosaved = r.tab() != nil && r.tab().Tracker.Accepted() > p.accepted; r.Search.Autosaved {
			r.Sent = append(r.Sent, approval)
		}
	} else {
		wantedToWrite, err = r.withWritesRefused(ctx, set)
	}
	switch {
	case wantedToWrite:
		// Reload, as the page now shows a value that it could not save.
		if err = r.loadAgain(unrecorded(ctx), p.address); err == nil {
			text := "setting these fields sends something at once"
			if repeats {
				text += "; that was sent before, and may be done twice"
			}
			err = question(stored.AskConfirm, text).About(approval).Quoting(shown)
		}
	case isHeld(err):
		r.markSet(names[0])
	case err == nil:
		r.markSet(names...)
		r.noteReplaced(unset)
		r.Search.Pressed = true // choosing from a list may navigate
	case slices.Contains(rejections, drivers.CodeOf(err)):
		failure := contract.AsFailure(err)
		label, _ := drivers.DetailOf[form.FailedField](err)
		name := names[max(slices.Index(names, string(label)), 0)]
		r.Picks = filter(r.Picks, func(answer stored.Pick) bool { return answer.Topic != stored.AskField || answer.Subject != name })
		err = question(stored.AskStuck, failure.Message).About(name).Quoting(r.redact(failure.Quote))
	}
	return true, err
}

// noteReplaced keeps the old text of overwritten fields for the approval question: it may be all that shows whose record the form edits.
func (r *run) noteReplaced(fields []form.Field) {
	for _, field := range fields {
		line := r.redact(fmt.Sprintf("%s was: %q", strings.TrimRight(field.Item.Called(), " :"), shorten.To(field.Item.Value, 100)))
		if field.Item.Value != "" && field.Secret == "" && describe.TakesText(field.Item) && !slices.Contains(r.Search.Replaced, line) {
			r.Search.Replaced = append(r.Search.Replaced, line)
		}
	}
}

func (r *run) markSet(names ...string) {
	r.EachValue(func(value *stored.Value) { value.Set = value.Set || slices.Contains(names, value.Name) })
}

// spendSet marks the values that are in fields as used, after a search or a login was submitted.
func (r *run) spendSet() {
	r.EachValue(func(value *stored.Value) { value.Spent, value.Set = value.Spent || value.Set, false })
}

// supplyRequired finds a required field that is still empty, and gives it a remembered value or asks for one.
func (r *run) supplyRequired(p *page, w *placement) (supplied bool, err error) {
	for _, field := range p.all(func(c *control) bool { return c.LacksValue && w.isComplete() && c.IsWith(w.placed[0].Item) }) {
		name := strings.Trim(field.Called(), " *:")
		if field.Role == "radio" {
			name = cmp.Or(field.Lead, field.Sections[max(0, len(field.Sections)-2)], name)
		}
		remembered := filter(r.remembered, func(answer stored.Pick) bool { return answer.Topic == stored.AskValue && answer.Subject == name })
		switch {
		case slices.Contains(stored.NamesOf(r.Values), name) || r.HasYes("skip", name):
		case len(remembered) > 0 && !field.Password:
			return true, r.Give(stored.Value{Name: name, Text: remembered[0].Key})
		default:
			q := question(stored.AskValue, "the form needs a value for this field").About(name).Quoting(name)
			q.Secret = field.Password
			return false, q
		}
	}
	return false, nil
}
