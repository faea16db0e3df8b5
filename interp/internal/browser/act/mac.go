package act

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

// controlOrMeta stands for the key of shortcuts: Meta on macOS, and Control elsewhere.
const controlOrMeta = "ControlOrMeta"

// detectMac asks whether the browser, which may be on another machine, runs on macOS, if that matters to the chord.
func (a *Actor) detectMac(ctx context.Context, chord Chord) {
	if slices.ContainsFunc(chord.keys, func(key kb.Key) bool { return modifierOf(key)&^drivers.Shift != 0 }) {
		if onMac, err := inpage.OnMac.Call(ctx, a.Tab.Top(), nil); err == nil {
			a.Tab.Input.OnMac = onMac
		}
	}
}

func (a *Actor) shortcutKey() kb.Key {
	name := "Control"
	if a.Tab.Input.OnMac {
		name = "Meta"
	}
	key, _ := namedKey(name)
	return key
}

// MissesShortcut reports whether a chord that was pressed is another system's shortcut, which means something else on macOS.
func (a *Actor) MissesShortcut(chord Chord) bool {
	letter, withControl := strings.CutPrefix(strings.ToLower(chord.Canonical()), "control+")
	return a.Tab.Input.OnMac && withControl && len(letter) == 1 && strings.Contains("acvxzbi", letter)
}

type macChord struct {
	held drivers.Modifiers
	code string
}

// macMoves are the chords that move the caret on macOS. With Shift, each extends the selection.
var macMoves = map[macChord]string{
	{drivers.Meta, "ArrowLeft"}: "moveToLeftEndOfLine", {drivers.Meta, "ArrowRight"}: "moveToRightEndOfLine",
	{drivers.Meta, "ArrowUp"}: "moveToBeginningOfDocument", {drivers.Meta, "ArrowDown"}: "moveToEndOfDocument",
	{drivers.Alt, "ArrowLeft"}: "moveWordLeft", {drivers.Alt, "ArrowRight"}: "moveWordRight",
	{drivers.Alt, "ArrowUp"}: "moveParagraphBackward", {drivers.Alt, "ArrowDown"}: "moveParagraphForward",
	{drivers.Control, "ArrowLeft"}: "moveToLeftEndOfLine", {drivers.Control, "ArrowRight"}: "moveToRightEndOfLine",
	{drivers.Control, "KeyA"}: "moveToBeginningOfParagraph", {drivers.Control, "KeyE"}: "moveToEndOfParagraph",
	{drivers.Control, "KeyB"}: "moveBackward", {drivers.Control, "KeyF"}: "moveForward",
	{drivers.Control, "KeyP"}: "moveUp", {drivers.Control, "KeyN"}: "moveDown",
}

var macEdits = map[macChord]string{
	{drivers.Meta, "KeyA"}: "selectAll", {drivers.Meta, "KeyC"}: "copy", {drivers.Meta, "KeyX"}: "cut", {drivers.Meta, "KeyV"}: "paste",
	{drivers.Meta, "KeyZ"}: "undo", {drivers.Meta | drivers.Shift, "KeyZ"}: "redo",
	{drivers.Meta | drivers.Shift, "KeyV"}: "pasteAndMatchStyle", {drivers.Meta, "Backspace"}: "deleteToBeginningOfLine",
	{drivers.Alt, "Backspace"}: "deleteWordBackward", {drivers.Alt, "Delete"}: "deleteWordForward",
	{drivers.Control, "KeyH"}: "deleteBackward", {drivers.Control, "KeyD"}: "deleteForward",
	{drivers.Control, "KeyK"}: "deleteToEndOfParagraph", {drivers.Control, "KeyY"}: "yank", {drivers.Control, "KeyT"}: "transpose",
}

// macCommand names the editing command that macOS itself would attach to a chord. Injected keys never pass through the system.
func macCommand(held drivers.Modifiers, code string) string {
	move, moves := macMoves[macChord{held &^ drivers.Shift, code}]
	switch {
	case !moves:
		return macEdits[macChord{held, code}]
	case held&drivers.Shift != 0:
		return move + "AndModifySelection"
	}
	return move
}
