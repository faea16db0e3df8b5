package task

import (
	"maps"
	"slices"

	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/page/form"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// goal is the current stage's text. The task does not understand it: it only checks which names occur in it.
func (r *run) goal() describe.Sentence { return describe.ReadSentence(r.Stages[0]) }

func (r *run) isLastStage() bool { return len(r.Stages) == 1 }

// onlyLooks is true of a goal that begins with "show" or the like. Nothing is submitted for such a goal without approval.
func (r *run) onlyLooks() bool { return r.goal().Starts(describe.Show.Words()...) }

// unmatchedWords returns the goal's words that are not in the page's title, the controls pressed so far, a value or the extra names.
// While there are any, the goal may be about something else.
func (r *run) unmatchedWords(p *page, more ...string) []string {
	showVerb := filter(describe.Show.Words(), func(verb string) bool { return r.goal().Starts(verb) })
	names := slices.Concat(p.titles(), r.Search.Names, more, showVerb)
	for _, value := range r.Values {
		names = append(names, value.Name, value.Text)
	}
	return r.goal().Without(names...)
}

// isAbout is true if only the goal's verb, which is its first word, may be unaccounted for.
func (r *run) isAbout(p *page, more ...string) bool {
	return len(r.unmatchedWords(p, append(more, r.goal().First())...)) == 0
}

// pending are the values that have yet to be sent or to name a record. A login waits for a page that asks for one.
func (r *run) pending(p *page) []stored.Value {
	login := r.login()
	if p.has(func(c *control) bool { return c.Password }) || r.wantsSignIn() {
		login = nil
	}
	return filter(r.Values, func(value stored.Value) bool {
		isInTitle := r.goal().Has(value.Name) && hasText(p.titles(), value.Text)
		namesPage := !value.Set && isInTitle && p.place(value).isEmpty()
		filtersList := r.Result != nil && p.hasColumn(value.Name) && p.place(value).isEmpty()
		isUsed := value.Spent || slices.Contains(r.Search.Used, value.Name)
		return !isUsed && !namesPage && !filtersList && !slices.Contains(login, value)
	})
}

// unset are the pending values that are in no field yet.
func (r *run) unset(p *page) []stored.Value {
	return filter(r.pending(p), func(value stored.Value) bool { return !value.Set })
}

func (p *page) hasColumn(name string) bool {
	return slices.ContainsFunc(p.records, func(record *snapshot.Record) bool {
		return hasText(slices.Collect(maps.Keys(record.Columns)), name)
	})
}

func hasText(texts []string, wanted string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return describe.Same(text, wanted) })
}

// namesRecord reports whether a value equals a record's text in the column of the value's name. Without such a column, it must
// equal the record's own name, and the goal must mention the value's name.
func (r *run) namesRecord(value stored.Value, record *snapshot.Record) bool {
	for header, texts := range record.Columns {
		if describe.Same(header, value.Name) {
			return hasText(texts, value.Text)
		}
	}
	return describe.Same(record.Name(), value.Text) && r.goal().Has(value.Name)
}

// namedRecords returns those that the goal or else a value names, and the values that took part. More than one record is a tie.
func (r *run) namedRecords(p *page) (named []*snapshot.Record, by []stored.Value) {
	named = filter(p.records, func(record *snapshot.Record) bool { return describe.ContainsWords(r.Stages[0], record.Name()) })
	named = withoutParts(named, (*snapshot.Record).Name)
	for i, value := range r.pending(p) {
		// A value may be a new one for a field. So once a record is named, it only settles a tie.
		among := named
		if len(named) == 0 && (i == 0 || r.goal().Has(value.Name)) {
			among = p.records
		} else if len(named) == 1 {
			break
		}
		if fitting := filter(among, func(record *snapshot.Record) bool { return r.namesRecord(value, record) }); len(fitting) > 0 {
			named, by = fitting, append(by, value)
		}
	}
	return named, by
}

// withoutParts drops each thing whose name is only a part of another's: "Acme" beside "Acme Ltd".
func withoutParts[T any](things []T, nameOf func(T) string) []T {
	return filter(things, func(one T) bool {
		return !slices.ContainsFunc(things, func(other T) bool {
			return describe.ContainsWords(nameOf(other), nameOf(one)) && !describe.Same(nameOf(one), nameOf(other))
		})
	})
}

// recordValues returns the values that name the record in which a move is made.
func (r *run) recordValues(p *page, m move) []stored.Value {
	_, by := r.namedRecords(p)
	return filter(r.pending(p), func(value stored.Value) bool {
		isInChosenRecord := m.isInformed() && m.Record != nil && hasText(m.Record.Texts, value.Text)
		mayName := slices.Contains(by, value) || (m.isInformed() && r.goal().Has(value.Name))
		return m.Record != nil && mayName && (isInChosenRecord || r.namesRecord(value, m.Record))
	})
}

// leftOut returns the names of the goal's values that a move has no use for.
func (r *run) leftOut(p *page, w *placement, m move) []string {
	used := r.recordValues(p, m)
	return stored.NamesOf(filter(r.pending(p), func(value stored.Value) bool {
		isPlaced := slices.ContainsFunc(w.placed, func(field form.Field) bool { return field.Label == value.Name })
		return r.isLastStage() && !isPlaced && !slices.Contains(used, value)
	}))
}

// isInUnnamedRecord is true of a move in a record that merely has the control, and that nobody has named or chosen.
func (r *run) isInUnnamedRecord(p *page, m move) bool {
	if !actsOnRecord(m.control) || m.isInformed() {
		return false
	}
	if m.by == byHint && describe.ContainsWords(r.Hints[0], m.Record.Name()) {
		return false
	}
	named, _ := r.namedRecords(p)
	return !slices.Equal(named, []*snapshot.Record{m.Record})
}

// actsOnRecord is true of a control that belongs to a record, and is neither its name nor the record itself.
func actsOnRecord(c *control) bool {
	return c.Record != nil && !hasText(shownNames(c), c.Record.Name()) && len(c.Cells) == 0
}
