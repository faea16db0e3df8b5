package extract

import "slices"

// doubt is how likely a row is to be a placeholder. Its words, which may be in any language, do not tell.
type doubt int

const (
	none doubt = iota
	// faint is a run of rows that differ only in numbers, and strong a run of equal rows, or a blank one.
	faint
	strong
	// certain is a row with aria-busy, or with a text that has been seen to give way to real rows.
	certain
)

const (
	// minRun is how many like neighbours raise a doubt.
	minRun = 3
	// maxFalseAlarms is how often a level of doubt is wrong before such rows count as usual in the list.
	maxFalseAlarms = 3
	// maxUsualRun is the longest run of equal rows that a list can make usual.
	maxUsualRun = 8
)

// placeholders is what one list has shown of its placeholders.
type placeholders struct {
	// known are texts, and fleeting are shapes, that have turned into other rows.
	known, fleeting map[string]bool
	// trusted have stayed as they were for a whole wait.
	trusted     map[suspicion]bool
	falseAlarms [certain]int
	// usualRun is the longest run of equal rows that raises no doubt.
	usualRun int
}

// suspicion is what rows have in common that are doubted for the same reason.
type suspicion struct {
	doubt doubt
	text  string
	// inRun tells a skeleton from a lone blank row.
	inRun bool
}

func newPlaceholders() placeholders {
	return placeholders{known: map[string]bool{}, fleeting: map[string]bool{}, trusted: map[suspicion]bool{}, usualRun: minRun - 1}
}

func countRuns(rows []row) {
	count := func(same func(a, b row) bool, set func(*row, int)) {
		for start, end := 0, 0; start < len(rows); start = end {
			for end < len(rows) && same(rows[start], rows[end]) {
				end++
			}
			for i := start; i < end; i++ {
				set(&rows[i], end-start)
			}
		}
	}
	count(sameText, func(r *row, n int) { r.equals = n })
	count(func(a, b row) bool { return a.shape == b.shape }, func(r *row, n int) { r.alikes = n })
}

func (p *placeholders) suspect(r row) suspicion {
	switch {
	case r.Busy || p.known[r.text]:
		return suspicion{doubt: certain}
	case r.blank || r.equals > p.usualRun:
		return suspicion{strong, r.text, r.equals >= minRun}
	case p.fleeting[r.shape]:
		return suspicion{doubt: strong, text: r.shape}
	case r.alikes >= minRun && p.falseAlarms[faint] < maxFalseAlarms:
		return suspicion{doubt: faint, text: r.shape}
	}
	return suspicion{}
}

func (p *placeholders) doubt(r row) doubt {
	if suspicion := p.suspect(r); !p.trusted[suspicion] {
		return suspicion.doubt
	}
	return none
}

func (p *placeholders) worst(rows []row) (worst doubt) {
	for _, r := range rows {
		worst = max(worst, p.doubt(r))
	}
	return worst
}

// deserveWait says whether rows are worth more than a short wait. timer says that the page may have one running.
func (p *placeholders) deserveWait(rows []row, timer bool) bool {
	return slices.ContainsFunc(rows, func(r row) bool {
		doubt := p.doubt(r)
		return doubt == certain || doubt == strong && (r.blank || p.falseAlarms[strong] < maxFalseAlarms) || doubt == faint && timer
	})
}

// trust takes rows, none of them a certain placeholder, for real.
func (p *placeholders) trust(rows []row) {
	p.falseAlarms[p.worst(rows)]++
	for _, r := range rows {
		p.trusted[p.suspect(r)] = true
	}
	for _, r := range rows {
		if !r.blank && r.equals <= maxUsualRun {
			p.usualRun = max(p.usualRun, r.equals)
		}
	}
}

// trustFirst takes the shapes of the rows that a list begins with for those of real ones.
func (p *placeholders) trustFirst(rows []row) {
	for _, r := range rows {
		p.trusted[suspicion{doubt: faint, text: r.shape}] = true
	}
}

// isFamiliar is true of a row whose shape real rows have had.
func (p *placeholders) isFamiliar(r row) bool {
	return p.trusted[suspicion{doubt: faint, text: r.shape}]
}

// learn notes that one row has taken another's place.
func (p *placeholders) learn(old, now row) {
	switch {
	case old.shape == now.shape || old.blank || now.blank || p.doubt(now) > faint:
	case old.equals > 1:
		p.known[old.text] = true
	case p.doubt(old) == faint:
		p.fleeting[old.shape] = true
	}
}

// without returns the rows that are not likely to be placeholders.
func (p *placeholders) without(rows []row) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return p.doubt(r) > faint })
}
