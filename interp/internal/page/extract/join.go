package extract

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"sync"
	"unicode"
)

// join merges a screen into the rows read so far, whose last ones it repeats and may correct. ok is false if it fits nowhere.
func join(all, screen []row, p *placeholders) (joined []row, ok bool) {
	if len(screen) == 0 {
		return all, true
	}
	at, ok := align(all, screen, p)
	if !ok {
		return all, false
	}
	joined = append(slices.Clone(all[:max(0, at)]), screen...)
	pinned := true
	for i := max(0, at); i < min(len(all), at+len(screen)); i++ {
		old, now := all[i], &joined[i-min(0, at)]
		// A pinned row or a group's title is drawn again ahead of each screen.
		pinned = pinned && old.text != now.text && slices.ContainsFunc(all[:i], func(r row) bool { return r.text == now.text })
		if p.doubt(old) <= weak && (pinned || isUnloaded(*now, p)) {
			old.Top, old.Bottom = now.Top, now.Bottom
			*now = old
		} else {
			p.learn(old, *now)
		}
	}
	countRuns(joined)
	return joined, true
}

// isUnloaded is true of what a list may put back in the place of a row that has left the view.
func isUnloaded(r row, p *placeholders) bool { return r.blank || p.doubt(r) == certain }

// align returns the index in all of a screen's first row, which is below 0 if rows were added above.
// Places alone do not tell, as a list shifts its rows when it measures them; nor do texts, as rows may be equal or change.
func align(all, screen []row, p *placeholders) (at int, ok bool) {
	if at, ok := alignByElement(all, screen, p); ok {
		return at, true
	}
	byPlace := len(all)
	for byPlace > 0 && all[byPlace-1].Top >= screen[0].Top-(screen[0].Bottom-screen[0].Top)/2 {
		byPlace--
	}
	overlapsByPlace := byPlace < len(all)
	if _, differ := p.compare(overlap(all, screen, byPlace)); len(all) == 0 || (differ == 0 && overlapsByPlace) {
		return byPlace, true
	}
	// One equal row is too little to go against places that do not overlap at all.
	if at, same := alignByText(all, screen, p); same > 1 || (same == 1 && overlapsByPlace) {
		return at, true
	}
	// The texts do not match anywhere, so go by position, provided that the rows there could be the same ones.
	old, now := overlap(all, screen, byPlace)
	mismatches := 0
	for i := range old {
		mayHaveLoaded := old[i].equalRun > 1 || p.doubt(old[i]) > none
		if old[i].shape != now[i].shape && !mayHaveLoaded && !isUnloaded(now[i], p) {
			mismatches++
		}
	}
	// A last row that says "Loading…" never matches the one that takes its place.
	replacesLastRow := byPlace == len(all)-1 && len(screen) > 1
	fits := mismatches*2 <= len(old) || replacesLastRow || mostRecur(all[byPlace:], screen)
	return byPlace, fits
}

// alignByElement is for a list that keeps one element per row. It fails for a list that recycles elements, which shows in that the
// screen's last row has an element that was seen before.
func alignByElement(all, screen []row, p *placeholders) (at int, ok bool) {
	elements := map[int]int{}
	for i, r := range all {
		elements[r.Element] = i
	}
	at, ok = elements[screen[0].Element]
	if _, reused := elements[screen[len(screen)-1].Element]; !ok || reused {
		return 0, false
	}
	old, now := overlap(all, screen, at)
	_, differ := p.compare(old, now)
	// The first element of a pool that has only grown is still the first.
	dropsSome := !all[at].firstOnScreen
	return at, dropsSome && differ == 0 && slices.EqualFunc(old, now, func(a, b row) bool { return a.Element == b.Element })
}

// alignByText returns the offset at which the largest share of rows, at least half, are the same; of several, the nearest.
func alignByText(all, screen []row, p *placeholders) (at, same int) {
	bestShare, bestShift := 0.5, math.Inf(1)
	for _, offer := range offsets(all, screen) {
		old, now := overlap(all, screen, offer)
		equal, differ := p.compare(old, now)
		share, shift := float64(equal)/float64(max(1, equal+differ)), math.Abs(old[len(old)/2].Top-now[len(now)/2].Top)
		if share > bestShare || (share == bestShare && shift < bestShift) {
			at, same, bestShare, bestShift = offer, equal, share, shift
		}
	}
	return at, same
}

// overlap returns the rows that lie on each other if the screen begins at an index of all.
func overlap(all, screen []row, at int) (old, now []row) {
	old, now = all[max(0, at):], screen[max(0, -at):]
	size := min(len(old), len(now))
	return old[:size], now[:size]
}

// compare counts the rows that are the same, and those that differ. Placeholders are neither.
func (p *placeholders) compare(old, now []row) (same, differ int) {
	for i := range old {
		switch {
		case p.doubt(old[i]) > weak || isUnloaded(now[i], p):
		case old[i].text == now[i].text:
			same++
		default:
			differ++
		}
	}
	return same, differ
}

// offsets are those that put a row of the screen on an equal one.
func offsets(all, screen []row) []int {
	// Of many equal rows, the last few are enough.
	const maxEquals = 100
	indexes, found := map[string][]int{}, map[int]bool{}
	for i, r := range slices.Backward(all) {
		if len(indexes[r.text]) < maxEquals {
			indexes[r.text] = append(indexes[r.text], i)
		}
	}
	for j, r := range screen {
		for _, i := range indexes[r.text] {
			// Only the end of what was read can be on the screen.
			if i-j+2*len(screen) >= len(all) {
				found[i-j] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\p{L}\p{M}]+|\p{N}+`) })

// mostRecur reports whether most of the old rows are among the new ones, although parts such as "2 minutes ago" may have changed.
// A row is recognised by a pair of words that no other row has, unless a word that only it had is gone.
func mostRecur(old, now []row) bool {
	oldWords, oldPairs := owners(old)
	nowWords, nowPairs := owners(now)
	found, texts := map[int]bool{}, map[string]int{}
	for pair, i := range oldPairs {
		if j, has := nowPairs[pair]; has && i != shared && j != shared {
			found[i] = true
		}
	}
	for name, i := range oldWords {
		if _, kept := nowWords[name]; !kept && !unicode.IsNumber([]rune(name)[0]) {
			delete(found, i)
		}
	}
	for _, r := range now {
		texts[r.text]++
	}
	for i, r := range old {
		if texts[r.text]--; texts[r.text] >= 0 {
			found[i] = true
		}
	}
	return len(found)*2 > len(old)
}

// shared is the owner of what several rows have.
const shared = -1

// owners returns the index of the row that has each word, and each pair of neighbouring words.
func owners(rows []row) (words, pairs map[string]int) {
	words, pairs = map[string]int{}, map[string]int{}
	note := func(owners map[string]int, key string, i int) {
		if owner, has := owners[key]; has && owner != i {
			i = shared
		}
		owners[key] = i
	}
	for i, r := range rows {
		previous := ""
		for _, next := range word().FindAllString(r.text, -1) {
			note(words, next, i)
			note(pairs, previous+" "+next, i)
			previous = next
		}
	}
	return words, pairs
}
