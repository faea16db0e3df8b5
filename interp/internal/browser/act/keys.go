package act

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// Chord is keys that are pressed together, such as Control+a.
type Chord struct {
	text string
	keys []kb.Key
}

func (c Chord) String() string { return c.text }

// Canonical spells the chord with the DOM's names for its keys.
func (c Chord) Canonical() string {
	names := make([]string, len(c.keys))
	for i, key := range c.keys {
		names[i] = key.Key
	}
	return strings.Join(names, "+")
}

// UnmarshalText lets kong fill in a Chord.
func (c *Chord) UnmarshalText(data []byte) error {
	*c = Chord{text: string(data)}
	names := strings.Split(c.text, "+")
	if listed := strings.Split(c.text, ","); len(listed) > 1 && len(names) == 1 && c.text != "," {
		names = listed
	}
	if strings.HasSuffix(c.text, "++") || c.text == "+" {
		names = append(names[:len(names)-2], "+")
	}
	for _, name := range names {
		key, known := namedKey(name)
		if !known {
			return fmt.Errorf("%q is not a key; write Enter, Tab, Escape, ArrowDown, F5, a or ControlOrMeta+a, and use type for text", name)
		}
		c.keys = append(c.keys, key)
	}
	return nil
}

func namedKey(name string) (kb.Key, bool) {
	if character, size := utf8.DecodeRuneInString(name); size == len(name) && size > 0 {
		return characterKey(character), true
	}
	if slices.Contains([]string{"controlormeta", "ctrlormeta", "cmdorctrl", "commandorcontrol", "mod"}, strings.ToLower(name)) {
		return kb.Key{Key: controlOrMeta}, true
	}
	if usual, short := map[string]string{"ctrl": "Control", "cmd": "Meta", "command": "Meta",
		"option": "Alt", "esc": "Escape", "return": "Enter",
		"del": "Delete", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight"}[strings.ToLower(name)]; short {
		name = usual
	}
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(kb.Keys))) {
		if key := *kb.Keys[id]; name != "" && !key.Shift && (strings.EqualFold(key.Key, name) || strings.EqualFold(key.Code, name)) {
			// The table has the codes of the left-hand modifiers, where pages expect the plain ones.
			if code := map[string]int64{"Shift": 16, "Control": 17, "Alt": 18}[key.Key]; code > 0 {
				key.Windows = code
			}
			return key, true
		}
	}
	return kb.Key{}, false
}

// characterKey is the key that types a character. The table keeps its named keys at code points beyond ASCII.
func characterKey(character rune) kb.Key {
	if character == '\n' {
		character = '\r'
	}
	if key := kb.Keys[character]; key != nil && character < unicode.MaxASCII {
		return *key
	}
	return kb.Key{Key: string(character), Text: string(character)}
}

func modifierOf(key kb.Key) drivers.Modifiers {
	return map[string]drivers.Modifiers{"Alt": drivers.Alt, "Control": drivers.Control, "Meta": drivers.Meta, "Shift": drivers.Shift,
		controlOrMeta: drivers.Control | drivers.Meta}[key.Key]
}

// keyEvent presses or releases a key, and keeps track of the modifiers that are held.
func (a *Actor) keyEvent(key kb.Key, down bool) drivers.KeyEvent {
	if key.Key == controlOrMeta {
		key = a.shortcutKey()
	}
	held := &a.Tab.Input.Modifiers
	if *held &^= modifierOf(key); down {
		*held |= modifierOf(key)
	}
	if *held&drivers.Shift != 0 && !key.Shift {
		for _, shifted := range kb.Keys {
			if shifted.Shift && shifted.Code == key.Code {
				key = *shifted
			}
		}
	}
	event := drivers.KeyEvent{Down: down, Key: key.Key, Code: key.Code, KeyCode: int(key.Windows), Modifiers: *held}
	if down && a.Tab.Input.OnMac {
		event.Command = macCommand(*held, key.Code)
	}
	if *held&^drivers.Shift == 0 {
		if event.Text = key.Text; key.Shift {
			event.Modifiers |= drivers.Shift
		}
	}
	return event
}

// OnlyModifiers reports whether the chord has no other keys than Alt, Control, Meta and Shift.
func (c Chord) OnlyModifiers() bool {
	return !slices.ContainsFunc(c.keys, func(key kb.Key) bool { return modifierOf(key) == 0 })
}

// chordEvents are a chord's keys going down in order, up in reverse, or both.
func (a *Actor) chordEvents(ctx context.Context, chord Chord, down, up bool) (events []drivers.KeyEvent) {
	if down {
		a.detectMac(ctx, chord)
	}
	for _, key := range chord.keys {
		if down {
			events = append(events, a.keyEvent(key, true))
		}
	}
	for _, key := range slices.Backward(chord.keys) {
		if up {
			events = append(events, a.keyEvent(key, false))
		}
	}
	return events
}

// Press sends a chord's keys down, up or both, to whatever has the focus.
func (a *Actor) Press(ctx context.Context, chord Chord, down, up bool) error {
	a.returnToField(ctx)
	if err := a.keys(ctx, a.chordEvents(ctx, chord, down, up)...); err != nil {
		return Delivered(err)
	}
	return a.Flush(ctx)
}

// PressTimes presses a chord again and again. It fails if a dialog or a navigation cuts that short.
func (a *Actor) PressTimes(ctx context.Context, chord Chord, times int) error {
	documents := a.Tab.Documents()
	for pressed := range times {
		if pressed > 0 && (drivers.CodeOf(context.Cause(ctx)) == codes.DialogOpen || a.Tab.Loading() || a.Tab.Documents() != documents) {
			return drivers.Errorf(codes.NoEffect, "a dialog or a navigation stopped it after %d of %d presses", pressed, times).Try("snapshot -i")
		}
		if err := a.Press(ctx, chord, true, true); err != nil {
			return err
		}
	}
	return nil
}

// chordOf is for a chord that is known to be well spelled.
func chordOf(text string) (chord Chord) {
	_ = chord.UnmarshalText([]byte(text))
	return chord
}

// InsertText enters text, without key events, into the field that has the focus.
func (a *Actor) InsertText(ctx context.Context, text string) error {
	if !a.AwaitEditing(ctx) {
		return drivers.Errorf(codes.NotActionable, "no text field has the focus").Try("fill TARGET TEXT, or focus TARGET first")
	}
	if err := a.Tab.Page.InsertText(ctx, text); err != nil {
		return Delivered(err)
	}
	return a.Flush(ctx)
}

// AwaitEditing reports whether a text field has the focus. A page that has just made one gets a moment to focus it.
func (a *Actor) AwaitEditing(ctx context.Context) bool {
	a.returnToField(ctx)
	return Retry(ctx, min(a.Timeout/3, settle.ControlUpdate), func() error {
		unfocused := a.Tab.Top().Each(ctx, func(frame *session.Frame) bool {
			editing, _ := inpage.Editing.Call(ctx, frame, nil)
			return !editing
		})
		if unfocused {
			return NotYet(drivers.Errorf(codes.NotActionable, "no text field has the focus"))
		}
		return nil
	}) == nil
}

// Flush waits for the page to report what it did with the input just sent, such as starting a navigation.
func (a *Actor) Flush(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, settle.Stuck, errPageBusy)
	defer cancel()
	_, err := inpage.Flush.Call(ctx, a.Tab.Top(), inpage.FlushArgs{Patience: inpage.Milliseconds(settle.FlushTimeout)})
	return Delivered(err)
}
