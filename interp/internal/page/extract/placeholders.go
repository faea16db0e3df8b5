package extract

import "slices"

// doubt is how likely a row is to be a placeholder. It is judged by repetition, as the words may be in any language.
type doubt int

const (
	none doubt = iota
	// weak is for a run of rows that differ only in numbers, and strong for a run of equal rows, or a blank one.
	weak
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
	// knownTexts and knownShapes are those of rows that were replaced by other rows, and so were placeholders.
	knownTexts, knownShapes map[string]bool
	// trusted are suspicions that proved wrong: their rows stayed the same for a whole wait.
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
	return placeholders{knownTexts: map[string]bool{}, knownShapes: map[string]bool{}, trusted: map[suspicion]bool{}, usualRun: minRun - 1}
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
	count(sameText, func(r *row, n int) { r.equalRun = n })
	count(func(a, b row) bool { return a.shape == b.shape }, func(r *row, n int) { r.shapeRun = n })
}

func (p *placeholders) suspect(r row) suspicion {
	switch {
	case r.Busy || p.knownTexts[r.text]:
		return suspicion{doubt: certain}
	case r.blank || r.equalRun > p.usualRun:
		return suspicion{strong, r.text, r.equalRun >= minRun}
	case p.knownShapes[r.shape]:
		return suspicion{doubt: strong, text: r.shape}
	case r.shapeRun >= minRun && p.falseAlarms[weak] < maxFalseAlarms:
		return suspicion{doubt: weak, text: r.shape}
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
		isStrongAndCredible := doubt == strong && (r.blank || p.falseAlarms[strong] < maxFalseAlarms)
		isWeakWithTimer := doubt == weak && timer
		return doubt == certain || isStrongAndCredible || isWeakWithTimer
	})
}

// trust accepts rows as real, and counts a false alarm. None of them may be a certain placeholder.
func (p *placeholders) trust(rows []row) {
	p.falseAlarms[p.worst(rows)]++
	for _, r := range rows {
		p.trusted[p.suspect(r)] = true
	}
	for _, r := range rows {
		if !r.blank && r.equalRun <= maxUsualRun {
			p.usualRun = max(p.usualRun, r.equalRun)
		}
	}
}

// trustFirst accepts the shapes of a list's first rows as those of real rows.
func (p *placeholders) trustFirst(rows []row) {
	for _, r := range rows {
		p.trusted[suspicion{doubt: weak, text: r.shape}] = true
	}
}

// isFamiliar is true of a row whose shape real rows have had.
func (p *placeholders) isFamiliar(r row) bool {
	return p.trusted[suspicion{doubt: weak, text: r.shape}]
}

// learn notes that one row has taken another's place.
func (p *placeholders) learn(old, now row) {
	switch {
	case old.shape == now.shape || old.blank || now.blank || p.doubt(now) > weak:
	case old.equalRun > 1:
		p.knownTexts[old.text] = true
	case p.doubt(old) == weak:
		p.knownShapes[old.shape] = true
	}
}

// without returns the rows that are not likely to be placeholders.
func (p *placeholders) without(rows []row) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return p.doubt(r) > weak })
}
