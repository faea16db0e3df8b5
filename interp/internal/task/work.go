package task

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/decide"
	"github.com/agentbrowser/agent-browser/interp/internal/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/senses"
	"github.com/agentbrowser/agent-browser/interp/internal/spelling"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// work is a form, or one control, that might do what the goal wants.
type work struct {
	// form is nil for a control that acts alone.
	form   *pageForm
	button *control
	// fields has, for each value that the form has a place for, the fields that could be meant.
	fields map[string][]candidate
	// within is the value that names the control's row.
	within string
	fit    float64
}

type candidate struct {
	*control
	fit float64
}

const (
	// sure is the fit at which a work is taken without looking further.
	sure = 0.9
	// exactly is the fit of a field that has a value's very name.
	exactly = 0.95
)

func (w *work) key() string {
	if w.form == nil {
		return fmt.Sprintf("%s %s", w.button, w.button.Row)
	}
	return "form " + w.form.fields[0].String()
}

func (w *work) String() string {
	if w.form == nil {
		return strings.TrimSuffix(fmt.Sprintf("%s in %.60s", w.button, strings.Join(w.button.Row, " | ")), " in ")
	}
	var names []string
	for _, c := range slices.Concat(w.form.fields[:min(3, len(w.form.fields))], w.form.buttons[:min(1, len(w.form.buttons))]) {
		names = append(names, fmt.Sprintf("%.25s", c.called()))
	}
	return "the form with " + strings.Join(names, ", ")
}

// worksOn lists what a page offers for the goal, the best first.
func (r *run) worksOn(p *page) (works []*work) {
	values := r.unplaced(p)
	for _, form := range p.forms {
		works = append(works, r.formWork(p, form, values))
	}
	if r.goal.intent == other || r.goal.intent == change && len(values) == 0 || r.Search.Anchored {
		for _, c := range p.controls {
			if !slices.ContainsFunc(works, func(w *work) bool {
				return w != nil && w.form != nil && w.fit >= sure && slices.Contains(w.form.buttons, c)
			}) {
				works = append(works, r.controlWork(p, c, values))
			}
		}
	}
	works = slices.DeleteFunc(works, func(w *work) bool {
		return w == nil || w.fit <= 0 || slices.Contains(r.Search.Seen, "not "+w.key())
	})
	slices.SortStableFunc(works, func(a, b *work) int { return cmp.Compare(b.fit, a.fit) })
	return works
}

var (
	nextWords = list("next continue proceed step")
	// finalWords end a form of several steps.
	finalWords = list("confirm submit finish pay place complete send book buy order purchase done")
)

func (c *control) isNext() bool {
	return len(c.name) > 0 && nextWords.has(c.name[0]) && len(c.name.verbs()) == 0
}

// controlWork is for a control that has the goal's verb, such as "Close issue", or that ends a form of several steps.
func (r *run) controlWork(p *page, c *control, values []Value) *work {
	g, name := r.goal, c.name.uncounted()
	if !c.isFree() || c.isField() || len(name) == 0 || c.Consent || c.hidden {
		return nil
	}
	if r.Search.Anchored {
		if c.Furniture || c.Address != "" || !c.isNext() && !finalWords.has(name[0]) && !g.verbs.has(name[0]) && name[0] != "yes" {
			return nil
		}
		return &work{button: c, fit: 0.6}
	}
	// "Book a table" may open the form that the values are for, and a plain link leads somewhere.
	if !name.has(g.verbs[0]) || len(name.verbs().without(g.verbs, g.nouns)) > 0 || c.Address != "" && r.isHarmless(c) ||
		slices.ContainsFunc(name.without(g.nouns), senses.Negates) {
		return nil
	}
	w := &work{button: c}
	for _, value := range values {
		if !g.identifies(value, len(values)) || !c.isInRowOf(value.Text) {
			return nil
		}
		w.within = value.Text
	}
	context := slices.Concat(name, p.about(), wordsOf(slices.Concat(c.Sections, c.Row, r.Search.Here.Used, []string{c.Menu})...))
	if w.fit = (0.55 + 0.45*g.head.shareIn(context)) * (0.6 + 0.4*name.shareIn(g.verbs, g.nouns)); w.within != "" {
		w.fit = max(w.fit, 0.95*name.shareIn(g.verbs, g.nouns))
	}
	return w
}

// formWork measures a form against the goal: by the values that it has a place for, and by whether it is about the same thing.
func (r *run) formWork(p *page, form *pageForm, values []Value) *work {
	g, w := r.goal, &work{form: form, fields: map[string][]candidate{}}
	var names words
	for _, value := range values {
		if found := r.fieldsFor(value, form, len(values)); len(found) > 0 {
			w.fields[value.Name], names = found, append(names, wordsOf(value.Name)...)
		}
	}
	own := wordsOf(r.Search.Here.Name)
	var verbs words
	for _, c := range slices.Concat(form.fields, form.buttons) {
		if own = append(own, wordsOf(append(slices.Clip(c.Sections), c.called())...)...); !c.isField() {
			verbs = append(verbs, c.name...)
		}
	}
	context := slices.Concat(own, p.about(), wordsOf(r.Search.Here.Used...))
	hasNext, hasVerb := slices.ContainsFunc(form.buttons, (*control).isNext), verbs.hasAny(g.verbs)
	hasPassword := slices.ContainsFunc(form.fields, func(c *control) bool { return c.Password })
	isSearch := !form.Posts && (form.Searches || slices.ContainsFunc(form.fields, (*control).isSearchBox) && len(form.fields) < 3)
	share := float64(len(w.fields)) / float64(max(len(values), 1))
	required := g.head.without(names)
	switch {
	case r.Search.Anchored && (share > 0 || hasNext || verbs.hasAny(finalWords) || hasVerb) && (!isSearch || g.intent == reach):
		w.fit = 0.65 + 0.35*share
		return w
	case g.intent == signIn && (hasPassword || hasNext && share > 0 && context.has("signin")):
		if w.fit = 0.5; context.has("signin") && !verbs.hasAny(list("signup new")) {
			w.fit = 1
		}
		return w
	case g.intent == signIn, isSearch && g.intent != reach, g.intent == change && verbs.has("new") && !hasVerb,
		hasPassword && context.has("signin") && !g.verbs.has("signup"):
		return w
	case g.intent == reach:
		// A list has words for much that it is not about.
		required, context = g.nouns.without(names), slices.Concat(p.about(), wordsOf(r.Search.Here.Name))
		for _, field := range slices.Concat(slices.Collect(maps.Values(w.fields))...) {
			context = append(context, field.name...)
		}
	case len(values) == 0 && hasVerb && g.intent != change && slices.ContainsFunc(form.fields, func(c *control) bool { return c.LacksValue }):
		share = 1
	case g.intent == change && names.hasAny(g.nouns):
		required = nil
	}
	if share == 0 {
		// Its labels may be other words for the values' names, which a model or the caller can tell.
		if len(values) > 0 && len(required) > 0 && required.within(verbs, p.about()) && !isSearch && hasVerb {
			w.fit = 0.3
		}
		return w
	}
	if hasNext || share >= 0.5 && len(required) > 0 && g.intent != reach && hasVerb {
		share = max(share, 0.95)
	}
	if w.fit = share * (0.55 + 0.45*required.shareIn(context)); g.intent == create && !context.hasAny(g.verbs) && !verbs.hasAny(g.nouns) {
		w.fit *= 0.7
	}
	if g.intent == other && !hasVerb && !hasNext && !verbs.hasAny(finalWords) {
		w.fit *= 0.55
	}
	if g.intent == reach && form.Posts && !verbs.hasAny(list("search filter show go")) {
		w.fit *= 0.4
	}
	return w
}

// fieldsFor returns the fields of a form that a value may be meant for.
func (r *run) fieldsFor(value Value, form *pageForm, values int) (found []candidate) {
	if value.Name == quotedName {
		return nil
	}
	items := make([]snapshot.Item, len(form.fields))
	for i, field := range form.fields {
		items[i] = field.Item
	}
	add := func(fit float64, wanted func(*control) bool) {
		for _, field := range form.fields {
			if len(found) < decide.MaxOptions && wanted(field) && (value.Secret != "" || !field.Password) {
				found = append(found, candidate{field, fit})
			}
		}
	}
	label := camelHumps().ReplaceAllString(value.Name, "$1 $2")
	match := describe.Find(items, label, describe.Field)
	// "delivery=pick up" may name a group and one of its boxes.
	if inGroup := describe.Find(items, label+" "+value.Text, describe.Toggle); inGroup.Winner != nil && value.Text != "" &&
		(match.Winner == nil || match.Winner.Role == "radio") {
		match = inGroup
	}
	if len(match.Tied) > 0 && len(r.goal.head) > 0 {
		if narrowed := describe.Find(items, strings.Join(r.goal.head, " ")+" "+label, describe.Field); narrowed.Winner != nil {
			match = narrowed
		}
	}
	_, isSwitch := spelling.Switch(value.Text)
	takesIt := func(c *control) bool {
		return !describe.IsToggle(&c.Item) || isSwitch || wordsOf(value.Text).within(wordsOf(c.called()))
	}
	if match.Winner != nil {
		match.Tied = []snapshot.Item{*match.Winner}
	}
	fit := 0.85
	if match.Exact {
		fit = exactly
	}
	add(fit, func(c *control) bool {
		return takesIt(c) && slices.ContainsFunc(match.Tied, func(item snapshot.Item) bool { return item.Element == c.Element })
	})
	switch name := wordsOf(value.Name); {
	case len(found) > 0:
	case r.goal.intent == reach && (name.hasAny(list("search q keyword term text word")) || r.goal.searches && values == 1):
		add(0.9, (*control).isSearchBox)
	case name.within(list("body content description text message comment note detail")):
		add(0.8, func(c *control) bool { return c.Multiline })
	case r.goal.intent == signIn && value.Secret == "":
		add(0.8, func(c *control) bool { return c.Role == "textbox" })
	}
	return found
}

// chooseWork returns the work to do here, or nil if the search should go on.
func (r *run) chooseWork(ctx context.Context, p *page, works []*work) (*work, error) {
	cameFor := r.Search.Here.Work
	if len(works) == 0 && r.Search.Anchored {
		return nil, &Question{Kind: askStuck, Text: "nothing here goes on with the form; its earlier steps have been sent",
			Quote: p.address}
	}
	if len(works) == 0 || works[0].fit < sure && !r.Search.Anchored && cameFor == "" {
		return nil, nil
	}
	begun := slices.IndexFunc(works, func(w *work) bool { return w.form != nil && w.key() == r.Search.Form })
	if r.Search.Anchored && begun >= 0 {
		return works[begun], nil
	}
	if r.Search.Anchored && (len(works) == 1 || works[0].fit > works[1].fit) {
		return works[0], nil
	}
	d := decision{topic: decide.Form, subject: r.goal.text, text: "which of these does what the goal wants?"}
	for _, w := range works {
		// Of two forms, the one whose labels are the very names of the values is meant.
		fit := w.fit
		for _, fields := range w.fields {
			fit -= (exactly - fields[0].fit) / float64(len(w.fields))
		}
		d.options = append(d.options, option{w.key(), w.String(), fit})
	}
	// A page often repeats a button above and below.
	if len(works) > 1 && works[0].form == nil && len(works[0].button.Row) == 0 && works[0].key() == works[1].key() {
		d.options[1].fit = 0
	}
	index, err := r.choose(ctx, p, d)
	if err != nil {
		return nil, err
	}
	return works[index], nil
}
