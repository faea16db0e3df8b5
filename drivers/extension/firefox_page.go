package extension

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// firefoxPage implements drivers.Page.
type firefoxPage struct {
	session *firefoxSession
	id      string
	// chooser has the file input that last asked for files.
	chooser chan fileChooser
}

type fileChooser struct{ FrameID, Key int }

func decoded[T any](detail []byte) any { return wire.Decode[T](detail) }

// plainEvents are those that arrive as the seam has them.
var plainEvents = map[string]func([]byte) any{
	"Navigation": decoded[drivers.Navigation], "FrameGone": decoded[drivers.FrameGone], "PopupExpected": decoded[drivers.PopupExpected],
	"Dialog": decoded[drivers.Dialog], "ConsoleMessage": decoded[drivers.ConsoleMessage], "PageError": decoded[drivers.PageError],
	"Request": decoded[drivers.Request], "RequestHeaders": decoded[drivers.RequestHeaders], "Response": decoded[drivers.Response],
	"RequestDone": decoded[drivers.RequestDone],
}

func (p *firefoxPage) handle(name string, detail []byte) {
	switch decode := plainEvents[name]; {
	case decode != nil:
		p.session.events(drivers.Event{Page: p, Detail: decode(detail)})
	case name == "Download":
		begun := wire.Decode[struct{ GUID, URL, Filename string }](detail)
		p.session.events(drivers.Event{Page: p, Detail: p.session.download(begun.GUID, begun.URL, begun.Filename)})
	case name == "FileChooser":
		select {
		case p.chooser <- wire.Decode[fileChooser](detail):
		default:
		}
	}
}

func (p *firefoxPage) call(ctx context.Context, method string, params wire.Params, result any) error {
	return p.session.conn.Call(ctx, p.id, method, params, result)
}

func (p *firefoxPage) bytes(ctx context.Context, method string, params wire.Params) ([]byte, error) {
	var reply struct{ Data []byte }
	err := p.call(ctx, method, params, &reply)
	return reply.Data, err
}

func (p *firefoxPage) ID() string { return p.id }

func (p *firefoxPage) MainFrame() drivers.Frame { return firefoxFrame{page: p} }

func (p *firefoxPage) Navigate(ctx context.Context, url string) error {
	return p.call(ctx, "Tab.navigate", wire.Params{"url": url}, nil)
}

func (p *firefoxPage) Traverse(ctx context.Context, delta int) error {
	return p.call(ctx, "Tab.traverse", wire.Params{"delta": delta}, nil)
}

func (p *firefoxPage) StopLoading(ctx context.Context) error {
	return p.call(ctx, "Tab.stop", nil, nil)
}

func (p *firefoxPage) Mouse(ctx context.Context, events ...drivers.MouseEvent) error {
	hovers := !slices.ContainsFunc(events, func(event drivers.MouseEvent) bool { return event.Button != "" })
	return p.call(ctx, "Input.mouse", wire.Params{"events": events, "hovers": hovers}, nil)
}

func (p *firefoxPage) Keys(ctx context.Context, events ...drivers.KeyEvent) error {
	return p.call(ctx, "Input.keys", wire.Params{"events": events}, nil)
}

func (p *firefoxPage) InsertText(ctx context.Context, text string) error {
	return p.call(ctx, "Input.text", wire.Params{"text": text}, nil)
}

func (p *firefoxPage) Screenshot(ctx context.Context, shot drivers.Shot) ([]byte, error) {
	return p.bytes(ctx, "Tab.screenshot", wire.Params{"jpeg": shot.JPEG, "quality": shot.Quality, "clip": shot.Clip})
}

func (p *firefoxPage) CatchFileChooser(ctx context.Context, trigger func() error) (drivers.Frame, int, error) {
	select {
	case <-p.chooser: // an earlier click's
	default:
	}
	if err := trigger(); err != nil {
		return nil, 0, err
	}
	select {
	case <-ctx.Done():
		return nil, 0, context.Cause(ctx)
	case opened := <-p.chooser:
		return firefoxFrame{p, opened.FrameID}, opened.Key, nil
	}
}

func (p *firefoxPage) AnswerDialog(ctx context.Context, accept bool, text string) error {
	p.session.events(drivers.Event{Page: p, Detail: drivers.DialogClosed{}})
	return p.call(ctx, "Tab.answerDialog", wire.Params{"accept": accept, "text": text}, nil)
}

func (p *firefoxPage) ResponseBody(ctx context.Context, requestID string) ([]byte, error) {
	return p.bytes(ctx, "Tab.body", wire.Params{"id": requestID})
}

func (p *firefoxPage) BringToFront(ctx context.Context) error {
	return p.session.onTab("Relay.showTab", p.id)(ctx)
}

func (p *firefoxPage) Close(ctx context.Context) error {
	err := p.session.onTab("Relay.closeTab", p.id)(ctx)
	if err == nil {
		p.session.remove(p.id)
	}
	return err
}

// firefoxFrame implements drivers.Frame. The main frame's ID is 0.
type firefoxFrame struct {
	page *firefoxPage
	id   int
}

func (f firefoxFrame) Call(ctx context.Context, name string, argument, result any) error {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	var reply struct{ JSON string }
	params := wire.Params{"frameId": f.id, "name": name, "argument": string(encoded)}
	if err := f.page.call(ctx, "Frame.call", params, &reply); err != nil {
		return err
	}
	if reply.JSON == "" {
		return wire.DocumentGone() // the script went to the frame's next document
	}
	if result == nil {
		return nil
	}
	return wire.Unmarshal([]byte(reply.JSON), result)
}

func (f firefoxFrame) Evaluate(ctx context.Context, source string) (drivers.Value, error) {
	var value struct {
		JSON, Special string
		Function      bool
		Thrown        *string
	}
	err := f.page.call(ctx, "Frame.evaluate", wire.Params{"frameId": f.id, "source": source}, &value)
	if code := drivers.CodeOf(err); code == codes.Unsupported || code == codes.NavigationFailed {
		// Report a refusal, not a lack of the driver: the caller can still open another page.
		err = drivers.Errorf(codes.BrowserRefused, "%v", err).Try("open another page")
	} else if value.Thrown != nil {
		err = drivers.ScriptThrew(*value.Thrown)
	}
	if err != nil || value.Special != "" {
		return drivers.Value{Special: value.Special}, err
	}
	return drivers.Value{JSON: json.RawMessage(cmp.Or(value.JSON, "null")), Function: value.Function}, nil
}

func (f firefoxFrame) Child(ctx context.Context, key int) (drivers.Frame, error) {
	var child struct{ FrameID int }
	err := f.page.call(ctx, "Frame.child", wire.Params{"frameId": f.id, "key": key}, &child)
	if err == nil && child.FrameID <= 0 {
		err = wire.DocumentGone()
	}
	return firefoxFrame{f.page, child.FrameID}, err
}

func (f firefoxFrame) Reveal(ctx context.Context) error {
	return f.page.call(ctx, "Frame.reveal", wire.Params{"frameId": f.id}, nil)
}
