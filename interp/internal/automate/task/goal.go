package task

import (
	"maps"
	"slices"

	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/page/form"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// goal is the words of the stage that the task is at. It knows no more of them than which names stand in them.
func (r *run) goal() describe.Sentence { return describe.ReadSentence(r.Stages[0]) }

func (r *run) isLastStage() bool { return len(r.Stages) == 1 }

// onlyLooks is true of a goal that begins with "show" or the like. Nothing is sent for it unasked.
func (r *run) onlyLooks() bool { return r.goal().Starts(describe.Show.Words()...) }

// unmet returns the goal's words that nothing accounts for: not the page's title, the way here, a value, or some more names.
// While there are any, the goal may be about something else.
func (r *run) unmet(p *page, more ...string) []string {
	showVerb := only(describe.Show.Words(), func(verb string) bool { return r.goal().Starts(verb) })
	names := slices.Concat(p.titles(), r.Search.Names, more, showVerb)
	for _, value := range r.Values {
		names = append(names, value.Name, value.Text)
	}
	return r.goal().Without(names...)
}

// isAbout is true if only the goal's verb, which is its first word, may be unaccounted for.
func (r *run) isAbout(p *page, more ...string) bool {
	return len(r.unmet(p, append(more, r.goal().First())...)) == 0
}

// pending are the values that have yet to be sent or to name a record. A login waits for a page that asks for one.
func (r *run) pending(p *page) []stored.Value {
	login := r.login()
	if p.has(func(c *control) bool { return c.Password }) || r.wantsSignIn() {
		login = nil
	}
	return only(r.Values, func(value stored.Value) bool {
		namesPage := !value.Set && r.goal().Has(value.Name) && hasText(p.titles(), value.Text) && p.place(value).isEmpty()
		filtersList := r.Result != nil && p.hasColumn(value.Name) && p.place(value).isEmpty()
		return !value.Spent && !namesPage && !filtersList && !slices.Contains(r.Search.Used, value.Name) && !slices.Contains(login, value)
	})
}

// unset are the pending values that are in no field yet.
func (r *run) unset(p *page) []stored.Value {
	return only(r.pending(p), func(value stored.Value) bool { return !value.Set })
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
func (r *run) names(value stored.Value, record *snapshot.Record) bool {
	for header, texts := range record.Columns {
		if describe.Same(header, value.Name) {
			return hasText(texts, value.Text)
		}
	}
	return describe.Same(record.Name(), value.Text) && r.goal().Has(value.Name)
}

// namedRecords returns those that the goal or else a value names, and the values that took part. More than one record is a tie.
func (r *run) namedRecords(p *page) (named []*snapshot.Record, by []stored.Value) {
	named = only(p.records, func(record *snapshot.Record) bool { return describe.Holds(r.Stages[0], record.Name()) })
	named = withoutParts(named, (*snapshot.Record).Name)
	for i, value := range r.pending(p) {
		// A value may be a new one for a field. So once a record is named, it only settles a tie.
		among := named
		if len(named) == 0 && (i == 0 || r.goal().Has(value.Name)) {
			among = p.records
		} else if len(named) == 1 {
			break
		}
		if fitting := only(among, func(record *snapshot.Record) bool { return r.names(value, record) }); len(fitting) > 0 {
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
func (r *run) recordValues(p *page, m move) []stored.Value {
	_, by := r.namedRecords(p)
	return only(r.pending(p), func(value stored.Value) bool {
		mayName := slices.Contains(by, value) || m.wasSeen() && r.goal().Has(value.Name)
		return m.Record != nil && mayName && (r.names(value, m.Record) || m.wasSeen() && hasText(m.Record.Texts, value.Text))
	})
}

// leftOut returns the names of the goal's values that a move has no use for.
func (r *run) leftOut(p *page, w *work, m move) []string {
	used := r.recordValues(p, m)
	return stored.NamesOf(only(r.pending(p), func(value stored.Value) bool {
		isPlaced := slices.ContainsFunc(w.placed, func(field form.Field) bool { return field.Label == value.Name })
		return r.isLastStage() && !isPlaced && !slices.Contains(used, value)
	}))
}

// isInUnnamedRecord is true of a move in a record that merely has the control, and that nobody has named or chosen.
func (r *run) isInUnnamedRecord(p *page, m move) bool {
	if !actsOnRecord(m.control) || m.wasSeen() || m.by == byHint && describe.Holds(r.Hints[0], m.Record.Name()) {
		return false
	}
	named, _ := r.namedRecords(p)
	return !slices.Equal(named, []*snapshot.Record{m.Record})
}

// actsOnRecord is true of a control that belongs to a record, and is neither its name nor the record itself.
func actsOnRecord(c *control) bool {
	return c.Record != nil && !hasText(shownNames(c), c.Record.Name()) && len(c.Cells) == 0
}
