package fake

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/png"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Page is a tab, and its one frame.
type Page struct {
	browser *Browser
	id      string
	history []string
	at      int
}

// Emit tells the session of events in this tab.
func (p *Page) Emit(details ...any) {
	for _, detail := range details {
		p.browser.events(drivers.Event{Page: p, Detail: detail})
	}
}

// ID implements drivers.Page.
func (p *Page) ID() string { return p.id }

// MainFrame implements drivers.Page.
func (p *Page) MainFrame() drivers.Frame { return p }

// Navigate implements drivers.Page.
func (p *Page) Navigate(_ context.Context, url string) error {
	p.history = append(p.history[:min(p.at+1, len(p.history))], url)
	p.at = len(p.history) - 1
	p.load(url)
	return nil
}

// Traverse implements drivers.Page.
func (p *Page) Traverse(_ context.Context, delta int) error {
	if p.at+delta < 0 || p.at+delta >= len(p.history) {
		return drivers.Errorf(codes.WrongState, "there is no such page in the history")
	}
	p.at += delta
	p.load(p.history[p.at])
	return nil
}

func (p *Page) load(url string) {
	phases := []drivers.Phase{drivers.Started, drivers.Committed, drivers.DOMReady, drivers.Loaded}
	if url == p.browser.Silent {
		phases = phases[:1]
	}
	for _, phase := range phases {
		p.Emit(drivers.Navigation{Phase: phase, Main: true, URL: url})
	}
}

// Mouse implements drivers.Page.
func (p *Page) Mouse(_ context.Context, events ...drivers.MouseEvent) error {
	for _, event := range events {
		action := []string{"move", "down", "up", "wheel"}[event.Action]
		p.browser.note("%s %g,%g", strings.TrimSpace(action+" "+event.Button), event.X, event.Y)
		p.reactIf(event.Action == drivers.MouseUp)
	}
	return nil
}

// Keys implements drivers.Page.
func (p *Page) Keys(_ context.Context, events ...drivers.KeyEvent) error {
	for _, event := range events {
		if event.Down {
			p.browser.note("key %s", event.Key)
		}
		p.reactIf(event.Down)
	}
	return nil
}

func (p *Page) reactIf(happened bool) {
	if happened && p.browser.OnInput != nil {
		p.browser.OnInput(p)
	}
}

// InsertText implements drivers.Page.
func (p *Page) InsertText(_ context.Context, text string) error {
	p.browser.note("text %s", text)
	return nil
}

// AnswerDialog implements drivers.Page.
func (p *Page) AnswerDialog(_ context.Context, accept bool, text string) error {
	p.browser.note("dialog %t %s", accept, text)
	p.Emit(drivers.DialogClosed{})
	return nil
}

// Screenshot implements drivers.Page with a blank picture of 4 by 3 pixels.
func (*Page) Screenshot(context.Context, drivers.Shot) ([]byte, error) {
	var picture bytes.Buffer
	err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 3)))
	return picture.Bytes(), err
}

// CatchFileChooser implements drivers.Page.
func (p *Page) CatchFileChooser(_ context.Context, trigger func() error) (drivers.Frame, int, error) {
	return p, 1, trigger()
}

// ResponseBody implements drivers.Page.
func (*Page) ResponseBody(_ context.Context, id string) ([]byte, error) {
	return []byte("body of " + id), nil
}

// StopLoading implements drivers.Page.
func (*Page) StopLoading(context.Context) error { return nil }

// BringToFront implements drivers.Page.
func (*Page) BringToFront(context.Context) error { return nil }

// Close implements drivers.Page.
func (p *Page) Close(context.Context) error {
	p.Emit(drivers.PageClosed{})
	return nil
}

// bare are the functions whose answer is not wrapped as {"value": …}: those of packages snapshot and state.
var bare = []string{"walk", "webStorage"}

// Call implements drivers.Frame.
func (p *Page) Call(ctx context.Context, name string, argument, result any) error {
	answer := p.browser.Script[name]
	if work, isAnswer := answer.(Answer); isAnswer {
		sent, _ := json.Marshal(argument)
		answer = work(ctx, string(sent))
	}
	switch reason := answer.(type) {
	case error:
		return reason
	case Refusal:
		answer = map[string]any{"refusal": map[string]any{"reason": reason}}
	default:
		if !slices.Contains(bare, name) {
			answer = map[string]any{"value": answer}
		}
	}
	data, err := json.Marshal(answer)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(data, result)
}

// Evaluate implements drivers.Frame. The value of a script is its own text, so that should be JSON.
func (*Page) Evaluate(_ context.Context, source string) (drivers.Value, error) {
	return drivers.Value{JSON: json.RawMessage(source)}, nil
}

// Child implements drivers.Frame.
func (p *Page) Child(context.Context, int) (drivers.Frame, error) { return p, nil }

// Reveal implements drivers.Frame.
func (*Page) Reveal(context.Context) error { return nil }
