package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

const (
	// maxRecordText is how much of a record's plain text its line has, and maxRecordFields how many fields a card's line may have.
	maxRecordText   = 240
	maxRecordFields = 3
	maxInnerName    = 60
)

func isRow(n *node) bool {
	return n.is(isRecord) || n.Role == "row" || n.Role == "listitem" || n.Role == "article"
}

// texts returns the pieces of a record's text, less what skip rejects.
func (n *node) texts(skip func(*node) bool) []string {
	if n.is(contentName) && n.pieces != nil {
		return n.pieces
	}
	inner := *n
	if len(n.Children) > 0 {
		inner.Name = ""
	}
	pieces, _ := piecesIn(&inner, maxRowItems*maxItemText, skip)
	return pieces
}

// fitsOneLine is true of a record with several parts, unless it is a section: one that has records, a form or the page's title.
func (n *node) fitsOneLine() bool {
	hasOnePart := len(n.Children) == 0 && (len(n.pieces) < 2 || n.is(control))
	if !isRow(n) || hasOnePart || n.exceeds(2*maxRowNodes) {
		return false
	}
	fields, size, hasText := 0, 0, n.Role == "row" || n.actionable()
	for inner := range n.all() {
		if inner.isField() {
			fields++
		}
		hasText = hasText || inner.Name != "" && !inner.isField() && !inner.isClosedOption()
		isPiece := inner == n || !isRow(inner) || len(inner.Children) == 0
		if !inner.isClosedOption() {
			size += len(inner.Name)
		}
		isFrameOrOverlay := inner != n && inner.is(frameOwner|floating)
		if !isPiece || isFrameOrOverlay || inner.Role == "alert" || inner.level() == 1 {
			return false
		}
	}
	// An article is for reading, and would lose its text.
	isShort := size < 4*maxRecordText || n.actionable()
	return hasText && (n.Role == "row" || fields <= maxRecordFields && isShort)
}

// recordLine has a record's texts in quotes and its controls with their refs, in the page's order. room bounds the plain text.
func (r *Refs) recordLine(record *node, view View, room int) string {
	line := &recordWriter{refs: r, view: View{URLs: view.URLs, NoRefs: view.NoRefs}, room: room}
	if ref := r.refOf(record); record.is(control) {
		line.add(record)
	} else {
		if ref != "" && !view.NoRefs {
			line.words = []string{ref}
		}
		line.addContent(record)
		line.endText()
		if notes := briefNotes(record, View{}); len(notes) > 0 {
			line.words = append(line.words, "("+strings.Join(notes, ", ")+")")
		}
	}
	line.endText()
	return strings.Join(line.words, " ")
}

type recordWriter struct {
	refs         *Refs
	view         View
	room         int
	words, texts []string
}

func (w *recordWriter) addContent(n *node) {
	switch {
	case n.is(contentName) && n.pieces != nil:
		for _, piece := range n.ownPieces() {
			w.addText(piece, n.is(matched))
		}
	case n.pieces == nil && (len(n.Children) == 0 || n.is(contentName) && !slices.ContainsFunc(n.Children, (*node).actionable)):
		w.addText(cmp.Or(n.Name, n.guessed()), n.is(matched))
	}
	for _, inner := range n.Children {
		w.add(inner)
	}
}

func (w *recordWriter) add(n *node) {
	ref := w.refs.refOf(n)
	if ref == "" {
		if !n.isClosedOption() {
			w.addContent(n)
		}
		return
	}
	w.endText()
	short := *n
	if !n.is(matched) {
		short.Name, short.Value = shorten.To(n.Name, max(maxInnerName, min(w.room, maxLookText))), shorten.To(n.Value, maxLookText)
	}
	w.words, w.room = append(w.words, describeBriefly(&short, ref, w.view)), w.room-len(short.Name)/2
	w.addControlsIn(n)
}

// addControlsIn leaves out the texts, which the name of the control around them has.
func (w *recordWriter) addControlsIn(n *node) {
	for _, inner := range n.Children {
		if inner.actionable() {
			w.add(inner)
		} else {
			w.addControlsIn(inner)
		}
	}
}

func (w *recordWriter) addText(text string, always bool) {
	switch {
	case always:
	case !strings.ContainsFunc(text, isAlphanumeric) && len(text) < 3 || text == "·" || w.room < 0:
		return
	case w.room == 0:
		w.texts, w.room = append(w.texts, "…"), -1
		return
	default:
		text = shorten.To(text, max(w.room, maxMenuName))
	}
	w.texts, w.room = append(w.texts, text), max(0, w.room-len(text))
}

func (w *recordWriter) endText() {
	if len(w.texts) > 0 {
		w.words, w.texts = append(w.words, quote(strings.Join(w.texts, " | "))), nil
	}
}

// guessed spells a guess as one.
func (n *node) guessed() string {
	if n.Guess == "" {
		return ""
	}
	return n.Guess + "?"
}
