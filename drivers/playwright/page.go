package playwright

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// page implements drivers.Page on Playwright's API.
type page struct {
	session *genericSession
	page    pw.Page
	id      string
	scratch bool

	mu          sync.Mutex
	dialog      pw.Dialog
	lastRequest int
	requests    map[pw.Request]string
	responses   map[string]pw.Response
}

// eventLag is how long to wait after input for the events that it caused, as Playwright does not order them with its replies.
const eventLag = 80 * time.Millisecond

func (p *page) ID() string { return p.id }

func (p *page) MainFrame() drivers.Frame { return frame{p.page.MainFrame(), p.session.options.Script} }

func (p *page) Navigate(ctx context.Context, url string) error {
	_, err := await(ctx, func() (pw.Response, error) {
		return p.page.Goto(url, pw.PageGotoOptions{WaitUntil: pw.WaitUntilStateCommit})
	})
	failure, refused := errors.AsType[*drivers.Error](err)
	switch {
	case !refused || failure.Code != codes.BrowserRefused:
		return err
	case strings.Contains(failure.Quote, "Download is starting"):
		return nil
	}
	return drivers.Errorf(codes.NavigationFailed, "the page did not load").Quoting(failure.Quote).With(drivers.LoadError(failure.Quote)).
		Try("check the address and that the server is up")
}

// Traverse goes through the page, as Playwright's own calls wait for a load that a same-document move never has.
func (p *page) Traverse(ctx context.Context, delta int) error {
	if delta == 0 {
		_, err := await(ctx, func() (pw.Response, error) {
			return p.page.Reload(pw.PageReloadOptions{WaitUntil: pw.WaitUntilStateCommit})
		})
		return err
	}
	moved := make(chan struct{}, 1)
	note := func(pw.Frame) {
		select {
		case moved <- struct{}{}:
		default:
		}
	}
	p.page.OnFrameNavigated(note)
	defer p.page.RemoveListener("framenavigated", note)
	if _, err := await(ctx, func() (any, error) {
		return p.page.Evaluate("delta => void setTimeout(() => history.go(delta))", delta)
	}); err != nil {
		return err
	}
	select {
	case <-moved:
	case <-time.After(time.Second):
		// If a slow navigation has begun, the session has heard of it and goes on waiting.
		p.emit(drivers.Navigation{Phase: drivers.Abandoned, Main: true})
	}
	return nil
}

func (p *page) StopLoading(ctx context.Context) error {
	_, err := p.MainFrame().Evaluate(ctx, "window.stop()")
	return err
}

func waitForEvents(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
	case <-time.After(eventLag):
	}
	return err
}

func (p *page) Mouse(ctx context.Context, events ...drivers.MouseEvent) error {
	mouse := p.page.Mouse()
	err := do(ctx, func() (err error) {
		for _, event := range events {
			button := new(pw.MouseButton(event.Button))
			switch {
			case err != nil || ctx.Err() != nil:
			case event.Action == drivers.MouseMove:
				err = mouse.Move(event.X, event.Y)
			case event.Action == drivers.MouseDown:
				err = mouse.Down(pw.MouseDownOptions{Button: button, ClickCount: &event.Clicks})
			case event.Action == drivers.MouseUp:
				err = mouse.Up(pw.MouseUpOptions{Button: button, ClickCount: &event.Clicks})
			default:
				err = mouse.Wheel(event.DeltaX, event.DeltaY)
			}
		}
		return err
	})
	if events[len(events)-1].Action == drivers.MouseMove {
		return err
	}
	return waitForEvents(ctx, err)
}

func (p *page) Keys(ctx context.Context, events ...drivers.KeyEvent) error {
	keyboard := p.page.Keyboard()
	err := do(ctx, func() (err error) {
		for _, event := range events {
			switch {
			case err != nil || ctx.Err() != nil:
			case event.Code == "" && event.Down: // no key of Playwright's layout has this character
				err = keyboard.Type(event.Text)
			case event.Code == "":
			case event.Down:
				err = keyboard.Down(event.Key)
			default:
				err = keyboard.Up(event.Key)
			}
		}
		return err
	})
	if events[0].Key != "Enter" {
		return err
	}
	return waitForEvents(ctx, err)
}

func (p *page) InsertText(ctx context.Context, text string) error {
	return do(ctx, func() error {
		if p.session.options.Browser == "firefox" && insertByCommand(p.page.MainFrame(), text) {
			return nil
		}
		return p.page.Keyboard().InsertText(text)
	})
}

// insertByCommand edits the text field that has the focus, if there is one. In a stock Firefox, Playwright only sets its value,
// after which no change event comes.
func insertByCommand(frame pw.Frame, text string) bool {
	outcome, _ := frame.Evaluate(`text => {
		let field = document.activeElement;
		while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
		if (field?.matches('iframe, frame')) return 'frame';
		return Boolean(field?.matches('input, textarea')) && document.execCommand('insertText', false, text);
	}`, text)
	if outcome != "frame" {
		return outcome == true
	}
	return slices.ContainsFunc(frame.ChildFrames(), func(child pw.Frame) bool {
		owner, err := child.FrameElement()
		if err != nil {
			return false
		}
		isFocused, _ := owner.Evaluate(`owner => owner.getRootNode().activeElement === owner`)
		return isFocused == true && insertByCommand(child, text)
	})
}

func (p *page) Screenshot(ctx context.Context, shot drivers.Shot) ([]byte, error) {
	settings := pw.PageScreenshotOptions{Type: pw.ScreenshotTypePng}
	if shot.JPEG {
		settings.Type, settings.Quality = pw.ScreenshotTypeJpeg, &shot.Quality
	}
	if shot.ViewportClip != nil {
		// Firefox counts a page from where scrolling starts, and Playwright takes no clip to the left of that.
		settings.Clip = new(pw.Rect(*shot.ViewportClip))
	} else if shot.Clip != nil {
		settings.Clip, settings.FullPage = new(pw.Rect(*shot.Clip)), new(true)
	}
	return await(ctx, func() ([]byte, error) { return p.page.Screenshot(settings) })
}

func (p *page) CatchFileChooser(ctx context.Context, trigger func() error) (drivers.Frame, int, error) {
	opened := make(chan pw.FileChooser, 1)
	note := func(chooser pw.FileChooser) {
		select {
		case opened <- chooser:
		default:
		}
	}
	p.page.OnFileChooser(note)
	defer p.page.RemoveListener("filechooser", note)
	if err := trigger(); err != nil {
		return nil, 0, err
	}
	select {
	case <-ctx.Done():
		return nil, 0, context.Cause(ctx)
	case chooser := <-opened:
		owner, err := await(ctx, chooser.Element().OwnerFrame)
		if err != nil {
			return nil, 0, err
		}
		reply, err := await(ctx, func() (any, error) { return chooser.Element().Evaluate("input => " + scriptObject + ".keyOf(input)") })
		key, _ := reply.(int)
		return frame{owner, p.session.options.Script}, key, err
	}
}

func (p *page) dialogOpened(dialog pw.Dialog) {
	p.mu.Lock()
	p.dialog = dialog
	p.mu.Unlock()
	p.emit(drivers.Dialog{Type: dialog.Type(), Message: dialog.Message(), DefaultPrompt: dialog.DefaultValue()})
}

func (p *page) AnswerDialog(ctx context.Context, accept bool, text string) error {
	p.mu.Lock()
	dialog := p.dialog
	p.mu.Unlock()
	if !accept {
		return waitForEvents(ctx, do(ctx, dialog.Dismiss))
	}
	return waitForEvents(ctx, do(ctx, func() error { return dialog.Accept(text) }))
}

func (p *page) ResponseBody(ctx context.Context, requestID string) ([]byte, error) {
	p.mu.Lock()
	response := p.responses[requestID]
	p.mu.Unlock()
	if response == nil {
		return nil, drivers.Errorf(codes.BrowserRefused, "the browser no longer has the body")
	}
	return await(ctx, response.Body)
}

func (p *page) BringToFront(ctx context.Context) error { return do(ctx, p.page.BringToFront) }

func (p *page) Close(ctx context.Context) error {
	return do(ctx, func() error { return p.page.Close() })
}
