package snapshot

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// SameDocument reports whether two trees were captured from one top document.
func (t *Tree) SameDocument(other *Tree) bool { return t.document == other.document }

// Changes lists the lines that appeared (+), changed (~) or went (-) between two captures of one document.
func (r *Refs) Changes(before, after *Tree, view View) string {
	r.assign(after)
	view.rows = true // a line stands by itself here, so a control needs the words of its row
	old, current := r.layOut(before, view), r.layOut(after, view)
	var changes []string
	for _, edit := range lcs.DiffLines(identities(old), identities(current)) {
		added := current[edit.ReplStart:edit.ReplEnd]
		changed := map[string]bool{}
		for _, l := range added {
			changed[l.ref] = false
		}
		for _, l := range old[edit.Start:edit.End] {
			if _, stays := changed[l.ref]; stays && l.ref != "" {
				changed[l.ref] = true
			} else {
				changes = append(changes, l.text)
			}
		}
		for _, l := range added {
			changes = append(changes, map[bool]string{false: "+", true: "~"}[changed[l.ref]]+l.text[1:])
		}
	}
	return strings.Join(changes, "\n")
}

// identities leave out indentation, which shifts when a container comes or goes.
func identities(lines []line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return texts
}
