package task

import (
	"maps"
	"slices"

	"github.com/agentbrowser/agent-browser/interp/internal/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/form"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// goal is the words of the stage that the task is at. It knows no more of them than which names stand in them.
func (t *Task) goal() describe.Sentence { return describe.ReadSentence(t.Stages[0]) }

func (t *Task) isLastStage() bool { return len(t.Stages) == 1 }

// onlyLooks is true of a goal that begins with "show" or the like. Nothing is sent for it unasked.
func (t *Task) onlyLooks() bool { return t.goal().Starts(describe.Show.Words()...) }

// unmet returns the goal's words that nothing accounts for: not the page's title, the way here, a value, or some more names.
// While there are any, the goal may be about something else.
func (t *Task) unmet(p *page, more ...string) []string {
	showVerb := only(describe.Show.Words(), func(verb string) bool { return t.goal().Starts(verb) })
	names := slices.Concat(p.titles(), t.Search.Names, more, showVerb)
	for _, value := range t.Values {
		names = append(names, value.Name, value.Text)
	}
	return t.goal().Without(names...)
}

// isAbout is true if only the goal's verb, which is its first word, may be unaccounted for.
func (t *Task) isAbout(p *page, more ...string) bool {
	return len(t.unmet(p, append(more, t.goal().First())...)) == 0
}

// pending are the values that have yet to be sent or to name a record. A login waits for a page that asks for one.
func (t *Task) pending(p *page) []Value {
	login := t.login()
	if p.has(func(c *control) bool { return c.Password }) || t.wantsSignIn() {
		login = nil
	}
	return only(t.Values, func(value Value) bool {
		namesPage := !value.Set && t.goal().Has(value.Name) && hasText(p.titles(), value.Text) && p.place(value).isEmpty()
		filtersList := t.Result != nil && p.hasColumn(value.Name) && p.place(value).isEmpty()
		return !value.Spent && !namesPage && !filtersList && !slices.Contains(t.Search.Used, value.Name) && !slices.Contains(login, value)
	})
}

func (p *page) hasColumn(name string) bool {
	return slices.ContainsFunc(p.records, func(record *snapshot.Record) bool {
		return hasText(slices.Collect(maps.Keys(record.Columns)), name)
	})
}

func hasText(texts []string, wanted string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return describe.Same(text, wanted) })
}

// names reports whether a value is all of a record's text in the column of its name. Without such a column, it must be the record's
// own name, and the goal must speak of such a thing.
func (t *Task) names(value Value, record *snapshot.Record) bool {
	for header, texts := range record.Columns {
		if describe.Same(header, value.Name) {
			return hasText(texts, value.Text)
		}
	}
	return describe.Same(record.Name(), value.Text) && t.goal().Has(value.Name)
}

// namedRecords returns those that the goal or else a value names, and the values that took part. More than one record is a tie.
func (t *Task) namedRecords(p *page) (named []*snapshot.Record, by []Value) {
	named = only(p.records, func(record *snapshot.Record) bool { return describe.Holds(t.Stages[0], record.Name()) })
	named = withoutParts(named, (*snapshot.Record).Name)
	for i, value := range t.pending(p) {
		// A value may be a new one for a field. So once a record is named, it only settles a tie.
		among := named
		if len(named) == 0 && (i == 0 || t.goal().Has(value.Name)) {
			among = p.records
		} else if len(named) == 1 {
			break
		}
		if fitting := only(among, func(record *snapshot.Record) bool { return t.names(value, record) }); len(fitting) > 0 {
			named, by = fitting, append(by, value)
		}
	}
	return named, by
}

// withoutParts drops each thing whose name is only a part of another's: "Acme" beside "Acme Ltd".
func withoutParts[T any](things []T, nameOf func(T) string) []T {
	return only(things, func(one T) bool {
		return !slices.ContainsFunc(things, func(other T) bool {
			return describe.Holds(nameOf(other), nameOf(one)) && !describe.Same(nameOf(one), nameOf(other))
		})
	})
}

// recordValues returns the values that name the record in which a move is made.
func (t *Task) recordValues(p *page, m move) []Value {
	_, by := t.namedRecords(p)
	return only(t.pending(p), func(value Value) bool {
		mayName := slices.Contains(by, value) || m.wasSeen() && t.goal().Has(value.Name)
		return m.Record != nil && mayName && (t.names(value, m.Record) || m.wasSeen() && hasText(m.Record.Texts, value.Text))
	})
}

// leftOut returns the names of the goal's values that a move has no use for.
func (t *Task) leftOut(p *page, w *work, m move) []string {
	used := t.recordValues(p, m)
	return namesOf(only(t.pending(p), func(value Value) bool {
		isPlaced := slices.ContainsFunc(w.placed, func(field form.Field) bool { return field.Label == value.Name })
		return t.isLastStage() && !isPlaced && !slices.Contains(used, value)
	}))
}

// isInUnnamedRecord is true of a move in a record that merely has the control, and that nobody has named or chosen.
func (t *Task) isInUnnamedRecord(p *page, m move) bool {
	if !actsOnRecord(m.control) || m.wasSeen() || m.by == byHint && describe.Holds(t.Hints[0], m.Record.Name()) {
		return false
	}
	named, _ := t.namedRecords(p)
	return !slices.Equal(named, []*snapshot.Record{m.Record})
}

// actsOnRecord is true of a control that belongs to a record, and is neither its name nor the record itself.
func actsOnRecord(c *control) bool {
	return c.Record != nil && !hasText(shownNames(c), c.Record.Name()) && len(c.Cells) == 0
}
