package snapshot

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// news is how a capture differs from the one that the reader saw before it.
type news struct {
	// added has the nodes that are new, have changed or have moved; gone, in their order, those that are no longer anywhere.
	added map[*node]bool
	gone  []*node
	// known has the controls that the reader has refs for.
	known map[identity]bool
	// newView says that the page shows different content altogether, as after a click on its menu.
	newView bool
}

// minViewChange is how many lines must go, besides being most of the content, to make another view.
const minViewChange = 8

func compare(before, after *Tree) news {
	old, current := before.informative(), after.informative()
	found := news{added: map[*node]bool{}}
	found.known = map[identity]bool{}
	present, still := map[string]int{}, map[identity]bool{}
	for _, n := range current {
		present[nameSignature(n)]++
		still[identity{n.in.token, n.Key}] = n.actionable()
	}
	for _, n := range old {
		present[nameSignature(n)]--
		found.known[identity{n.in.token, n.Key}] = true
	}
	for _, edit := range lcs.DiffLines(keyedSignatures(old), keyedSignatures(current)) {
		for _, n := range current[edit.ReplStart:edit.ReplEnd] {
			found.added[n] = true
		}
		for _, n := range old[edit.Start:edit.End] {
			// A control that only changed is reported by its new line, not as gone.
			if present[nameSignature(n)] < 0 && (!n.actionable() || !still[identity{n.in.token, n.Key}]) {
				present[nameSignature(n)]++
				found.gone = append(found.gone, n)
			}
		}
	}
	content := before.content()
	lost := slices.DeleteFunc(slices.Clone(found.gone), func(n *node) bool { return !content[n] })
	was, is := before.title(content), after.title(after.content())
	hasNewTitle := was != "" && is != "" && was != is
	lostMostContent := len(lost) >= minViewChange && 2*len(lost) > len(content)
	found.newView = hasNewTitle || lostMostContent
	return found
}

// informative lists the nodes that say something by themselves.
func (t *Tree) informative() (nodes []*node) {
	for n := range t.root.all() {
		hasText := n.Name != "" || n.Guess != "" || n.Value != "" || len(n.Attrs) > 0
		if !n.isClosedOption() && (hasText || n.actionable() || n.is(floating|blocking)) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// content has the named nodes that are neither in the site's menus nor over the page.
func (t *Tree) content() map[*node]bool {
	nodes := map[*node]bool{}
	var add func(n *node)
	add = func(n *node) {
		isOverlay := n.is(blocking|floating) && n.Role != "main" && t.mainIn(n) == nil
		if n.isSiteChrome() || isOverlay {
			return
		}
		if n.Name != "" && !n.isClosedOption() {
			nodes[n] = true
		}
		for _, child := range n.Children {
			add(child)
		}
	}
	if main := t.mainIn(t.root); main != nil {
		add(main)
	} else {
		add(t.root)
	}
	return nodes
}

func (t *Tree) mainIn(root *node) *node {
	for n := range root.all() {
		if n.Role == "main" && n.in.token == t.document {
			return n
		}
	}
	return nil
}

// title is the content's first heading, without its numbers.
func (t *Tree) title(content map[*node]bool) string {
	for n := range t.root.all() {
		if n.Role == "heading" && content[n] {
			return withoutDigits(n.Name)
		}
	}
	return ""
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// signature is what must differ for a node to count as changed. It ignores the node's neighbours, and times such as "2 min ago".
func signature(n *node) string {
	attrs := slices.DeleteFunc(slices.Clone(n.Attrs), func(attr string) bool { return attr == "invalid" && n.Value == "" })
	return strings.Join(append(attrs, n.Role, clock().ReplaceAllString(n.Name, "⏱"), n.Guess, n.Value), "\x00")
}

// nameSignature ignores a node's value and state too. A node is gone if the new capture has fewer with that signature.
func nameSignature(n *node) string {
	return signature(&node{Role: n.Role, Name: n.Name, Guess: n.Guess})
}

// keyedSignatures adds each control's key, so that a redrawn control counts as changed: it has another ref.
func keyedSignatures(nodes []*node) []string {
	signatures := make([]string, len(nodes))
	for i, n := range nodes {
		if signatures[i] = signature(n); n.actionable() {
			signatures[i] += fmt.Sprint(n.in.token, n.Key)
		}
	}
	return signatures
}

var clock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b\d\d?:\d\d:\d\d\b|\b(\d+|an?) (sec|min|hour)\w* ago\b|^(just )?now$|^\d\d?:\d\d( ?[AaPp][Mm])?$`)
})

const maxGoneText = 90

// goneLine names what went. A dialog, a menu or a record that went as a whole is named by its first words.
func goneLine(before *Tree, gone []*node) string {
	went := map[*node]bool{}
	for _, n := range gone {
		went[n] = true
	}
	var names []string
	mention := func(name string) {
		if strings.ContainsFunc(name, isAlphanumeric) {
			names = append(names, quote(shorten.To(name, maxMenuName)))
		}
	}
	var add func(n *node)
	add = func(n *node) {
		if n.is(blocking|floating) && went[n] || n.fitsOneLine() && firstTextIsGone(n, went) {
			mention(n.firstWords())
			return
		}
		if isTooltip := len(n.Children) > 0 && !n.is(contentName); went[n] && !isTooltip {
			mention(n.Name)
		}
		for _, child := range n.Children {
			add(child)
		}
	}
	add(before.root)
	shown, size := 0, 0
	for ; shown < len(names) && size < maxGoneText; shown++ {
		size += len(names[shown]) + 1
	}
	if shown == 0 {
		return ""
	}
	text := "gone: " + strings.Join(names[:shown], " ")
	if shown < len(names) {
		text += fmt.Sprintf(" +%d", len(names)-shown)
	}
	return text
}

// firstWords is a node's own name or, without one, the first text in it.
func (n *node) firstWords() string {
	pieces, _ := piecesIn(n, maxRowText, nil)
	if i := slices.IndexFunc(pieces, func(piece string) bool { return len(piece) > 2 }); i >= 0 && (n.Name == "" || n.pieces != nil) {
		return pieces[i]
	}
	return n.Name
}

// firstTextIsGone reports whether a record's first words are among what went.
func firstTextIsGone(record *node, went map[*node]bool) bool {
	for n := range record.all() {
		if len(n.Name) > 2 {
			return went[n]
		}
	}
	return false
}
