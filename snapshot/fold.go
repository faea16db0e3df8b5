package snapshot

import (
	"fmt"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// markerSize is the room kept for a line that stands for a folded run.
const markerSize = 44

func (l line) size() int { return 2*l.depth + utf8.RuneCountInString(l.text) + 1 }

func size(lines []line) (total int) {
	for _, l := range lines {
		total += l.size()
	}
	return max(0, total-1)
}

// fold fits lines into limit. The page's outline stays, and every run between two of its lines gets the same
// allowance. When reading on from a ref, or when not even the outline fits, the lines are taken in order.
func (r *Refs) fold(lines []line, limit int, inOrder bool) []line {
	sizes := make([]int, len(lines))
	for i, l := range lines {
		if len(lines) > 1 && l.size() > limit/2 && l.ref == "" {
			lines[i] = cut(l, limit/2)
		}
		sizes[i] = lines[i].size()
	}
	starts := []int{0}
	for level := 6; level > 0 && !inOrder; level-- {
		if found := runStarts(lines, level); cost(sizes, found, 0) <= limit/2 {
			starts = found
			break
		}
	}
	allowance := sort.Search(limit+1, func(allowance int) bool { return cost(sizes, starts, allowance) > limit }) - 1
	if allowance < 0 {
		return []line{cut(lines[0], limit)}
	}

	var folded []line
	for i, start := range starts {
		end := runEnd(starts, i, len(lines))
		shown, _ := fit(sizes[start:end], allowance)
		// A run resumes at an element, so that --from loses none of its lines.
		for back := 0; back < 8 && back < shown && start+shown < end; back++ {
			if lines[start+shown-back].hasKey() {
				shown -= back
				break
			}
		}
		folded = append(folded, lines[start:start+shown]...)
		if rest := lines[start+shown : end]; len(rest) > 0 {
			folded = append(folded, r.marker(rest))
		}
	}
	return folded
}

func (l line) hasKey() bool { return l.node != nil && l.node.Key > 0 }

// runStarts returns where the first line, each landmark and each heading down to a level stand.
func runStarts(lines []line, level int) []int {
	starts := []int{0}
	for i, l := range lines {
		if i > 0 && l.node != nil && (l.node.isLandmark() || l.node.Role == "heading" && l.node.level() <= level) {
			starts = append(starts, i)
		}
	}
	return starts
}

func runEnd(starts []int, i, total int) int {
	if i+1 < len(starts) {
		return starts[i+1]
	}
	return total
}

// fit returns how many lines of a run are shown, its first always, and the room that they and a marker take.
func fit(sizes []int, allowance int) (shown, room int) {
	shown, room = 1, sizes[0]
	for shown < len(sizes) && room-sizes[0]+sizes[shown] <= allowance {
		room += sizes[shown]
		shown++
	}
	if shown < len(sizes) {
		room += markerSize
	}
	return shown, room
}

func cost(sizes, starts []int, allowance int) (total int) {
	for i, start := range starts {
		_, room := fit(sizes[start:runEnd(starts, i, len(sizes))], allowance)
		total += room
	}
	return total
}

func (r *Refs) marker(rest []line) line {
	marker := line{depth: min(rest[0].depth, 4), text: fmt.Sprintf("%c … %d more", rest[0].text[0], len(rest))}
	if i := slices.IndexFunc(rest, line.hasKey); i >= 0 {
		marker.node, marker.ref = rest[i].node, r.issue(rest[i].node)
		marker.text += " [ref=" + marker.ref + "]"
	}
	return marker
}

// cut shortens one line that is too long by itself.
func cut(l line, limit int) line {
	l.depth, l.ref, l.text = 0, "", shorten.To(l.text, max(1, limit))
	return l
}
