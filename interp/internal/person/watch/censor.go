package watch

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/video"
)

// censor blacks secrets out of pictures. A picture is always a little older than the positions that the page reports, so it is
// shown only while the secrets do not move, and is blacked out at all their recent positions.
type censor struct {
	// recent are the secrets' places, as fractions of the viewport, at the last three looks. The first is the latest.
	recent [3][]drivers.Rect
	checks int
}

// Censored returns a camera whose pictures have the secrets blacked out. It looks for them once in each interval.
func Censored(camera video.Camera, tab *session.Tab, interval time.Duration, secrets func() []string) video.Camera {
	return func(ctx context.Context, show func([]byte)) (func(), error) {
		var painted atomic.Pointer[[]byte]
		stopCamera, err := camera(ctx, func(frame []byte) {
			if len(secrets()) == 0 {
				show(frame)
			} else {
				painted.Store(&frame)
			}
		})
		if err != nil {
			return nil, err
		}
		filming, stop := context.WithCancel(context.Background())
		var looking sync.WaitGroup
		looking.Go(func() {
			var screen censor
			for ; filming.Err() == nil; wait(filming, interval) {
				screen.offer(filming, tab, &painted, secrets, show)
			}
			if last := lastPicture(tab, secrets()); last != nil {
				show(last)
			}
		})
		return func() {
			stopCamera()
			stop()
			looking.Wait()
		}, nil
	}
}

// lastPicture returns a censored screenshot, or nil. Censoring makes a video lag, so without this it could miss the last step.
func lastPicture(tab *session.Tab, secrets []string) []byte {
	if len(secrets) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	var screen censor
	screen.apply(ctx, tab, nil, secrets)
	frame, err := tab.Page.Screenshot(ctx, drivers.Shot{JPEG: true, Quality: quality})
	if err != nil {
		return nil
	}
	picture, _ := screen.apply(ctx, tab, frame, secrets)
	return picture
}

// offer shows the latest painted frame if it can be censored. Unless that result is final, it keeps the frame to try again.
func (c *censor) offer(ctx context.Context, tab *session.Tab, painted *atomic.Pointer[[]byte], secrets func() []string, show func([]byte)) {
	frame := painted.Swap(nil)
	if frame == nil {
		return
	}
	picture, final := c.apply(ctx, tab, *frame, secrets())
	if picture != nil {
		show(picture)
	}
	if !final {
		painted.CompareAndSwap(nil, frame)
	}
}

// apply returns the censored picture, or nil if it may not be shown. Unless final is true, the frame should be tried again.
func (c *censor) apply(ctx context.Context, tab *session.Tab, frame []byte, secrets []string) (picture []byte, final bool) {
	if len(secrets) == 0 {
		return frame, true
	}
	places, err := placesOf(ctx, tab, secrets)
	if err != nil {
		c.checks = 0
		return nil, false
	}
	c.recent, c.checks = [3][]drivers.Rect{places, c.recent[0], c.recent[1]}, c.checks+1
	if c.checks == 1 || !slices.Equal(places, c.recent[1]) {
		return nil, false
	}
	return blackOut(frame, slices.Concat(places, c.recent[2])), slices.Equal(places, c.recent[2])
}

func placesOf(ctx context.Context, tab *session.Tab, secrets []string) (places []drivers.Rect, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	view, err := inpage.Metrics.Call(ctx, tab.Top(), nil)
	if err != nil {
		return nil, err
	}
	tab.Top().Each(ctx, func(frame *session.Frame) bool {
		var boxes []drivers.Rect
		boxes, err = inpage.SecretBoxes.Call(ctx, frame, inpage.Secrets{Secrets: tab.Session().SecretsForScript(secrets)})
		for _, box := range boxes {
			if box, err = act.BoxOnScreen(ctx, frame, box); err != nil {
				break
			}
			places = append(places,
				drivers.Rect{X: box.X / view.Width, Y: box.Y / view.Height, Width: box.Width / view.Width, Height: box.Height / view.Height})
		}
		return err == nil
	})
	return places, cmp.Or(err, ctx.Err())
}

// blackOut returns nil for a frame that it cannot read.
func blackOut(frame []byte, places []drivers.Rect) []byte {
	if len(places) == 0 {
		return frame
	}
	decoded, err := jpeg.Decode(bytes.NewReader(frame))
	if err != nil {
		return nil
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	width, height := float64(canvas.Rect.Dx()), float64(canvas.Rect.Dy())
	for _, at := range places {
		box := image.Rect(int(at.X*width), int(at.Y*height), int((at.X+at.Width)*width), int((at.Y+at.Height)*height))
		draw.Draw(canvas, box.Inset(-2), image.Black, image.Point{}, draw.Src)
	}
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: quality})
	return encoded.Bytes()
}
