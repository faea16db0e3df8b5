package watch

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
)

const inputTimeout = 5 * time.Second

// Input is one thing that a person does to a tab.
type Input struct {
	// Type is move, down, up, wheel, key, paste, dialog, back or reload.
	Type string
	// X and Y are fractions of the picture.
	X, Y           float64
	DeltaX, DeltaY float64
	Button         string
	Clicks         int
	// Key is as in the DOM. Shortcut is the key that the person's own system uses for that: Control or Meta.
	Key                  string
	Shift, Alt, Shortcut bool
	Text                 string
	Accept               bool
}

// typedText is what the person has typed since they last clicked or moved on. A code may be spread over several fields.
type typedText struct {
	name string
	text []rune
}

// Send passes input to a tab of a session that the viewer has taken over.
func (v *Viewer) Send(ctx context.Context, name, tabID string, input Input) error {
	s, err := v.board.session(name)
	if err != nil {
		return err
	}
	tab := tabOf(s, tabID)
	if tab == nil {
		return drivers.Errorf(codes.TabGone, "the tab has closed")
	}
	ctx, cancel := context.WithTimeout(ctx, inputTimeout)
	defer cancel()
	return s.AsPerson(v, func() error {
		if input.Type == "dialog" {
			s.NoteTyped(rand.Text(), input.Text)
			return tab.AnswerDialog(ctx, input.Accept, input.Text)
		}
		ctx, done, err := tab.Use(ctx)
		defer done()
		if err == nil {
			err = v.send(ctx, s, &act.Actor{Tab: tab}, input)
		}
		return act.Delivered(err)
	})
}

func (v *Viewer) send(ctx context.Context, s *session.Session, actor *act.Actor, input Input) error {
	switch input.Type {
	case "back":
		return actor.Tab.Page.Traverse(ctx, -1)
	case "reload":
		return actor.Tab.Page.Traverse(ctx, 0)
	case "paste":
		return v.typeConcealed(ctx, s, actor.Tab, input.Text, func() error { return actor.Tab.Page.InsertText(ctx, input.Text) })
	case "key":
		return v.press(ctx, s, actor, input)
	case "down":
		v.keys = typedText{}
	}
	return point(ctx, actor, input)
}

func point(ctx context.Context, actor *act.Actor, input Input) error {
	action, known := map[string]drivers.MouseAction{
		"move": drivers.MouseMove, "down": drivers.MouseDown, "up": drivers.MouseUp, "wheel": drivers.MouseWheel}[input.Type]
	if !known {
		return drivers.Errorf(codes.Usage, "there is no such input")
	}
	view, err := inpage.Metrics.Call(ctx, actor.Tab.Top(), nil)
	if err != nil {
		return err
	}
	var events []drivers.MouseEvent
	held := &actor.Tab.Input
	if x, y := input.X*view.Width, input.Y*view.Height; x != held.X || y != held.Y {
		events = append(events, drivers.MouseEvent{Action: drivers.MouseMove, X: x, Y: y})
	}
	if action != drivers.MouseMove {
		events = append(events, drivers.MouseEvent{Action: action, Button: input.Button, Clicks: input.Clicks,
			DeltaX: input.DeltaX, DeltaY: input.DeltaY})
	}
	if before := held.Modifiers; input.Shift {
		held.Modifiers |= drivers.Shift
		defer func() { held.Modifiers = before }()
	}
	return actor.Mouse(ctx, events...)
}

// press sends a whole chord, so that no key stays down if the viewer vanishes.
func (v *Viewer) press(ctx context.Context, s *session.Session, actor *act.Actor, input Input) error {
	isCharacter, spelled := utf8.RuneCountInString(input.Key) == 1, input.Key
	if input.Shift && (input.Shortcut || !isCharacter) {
		spelled = "Shift+" + spelled
	}
	if input.Alt {
		spelled = "Alt+" + spelled
	}
	if input.Shortcut {
		spelled = "ControlOrMeta+" + spelled
	}
	var chord act.Chord
	if chord.UnmarshalText([]byte(spelled)) != nil {
		return drivers.Errorf(codes.Unsupported, "that key cannot be passed on")
	}
	press := func() error { return actor.Press(ctx, chord, true, true) }
	switch {
	case isCharacter && spelled == input.Key:
		return v.typeConcealed(ctx, s, actor.Tab, input.Key, press)
	case input.Key == "Backspace" && len(v.keys.text) > 0:
		v.keys.text = v.keys.text[:len(v.keys.text)-1]
		return v.typeConcealed(ctx, s, actor.Tab, "", press)
	}
	v.keys = typedText{}
	return press()
}

// typeConcealed conceals the field before the text is in it, and has the text redacted wherever else it turns up.
func (v *Viewer) typeConcealed(ctx context.Context, s *session.Session, tab *session.Tab, text string, enter func() error) error {
	var field *inpage.PersonsField
	var holder *session.Frame
	tab.Top().Each(ctx, func(frame *session.Frame) bool {
		field, _ = inpage.ConcealFocused.Call(ctx, frame, nil)
		holder = frame
		return field == nil
	})
	if field != nil && field.AccountName {
		return enter()
	}
	v.keys = typedText{name: cmp.Or(v.keys.name, rand.Text()), text: append(v.keys.text, []rune(text)...)}
	s.NoteTyped(v.keys.name, string(v.keys.text))
	err := enter()
	if field != nil {
		if whole, _ := inpage.ConcealedText.Call(ctx, holder, nil); whole != "" {
			s.NoteTyped(fmt.Sprint(field.Pinned), whole)
		}
	}
	return err
}
