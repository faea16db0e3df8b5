package cdp

import (
	"context"
	"errors"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// shrunkScale is how large a shrunk page is painted.
const shrunkScale = 0.05

// window is a browser window, and its size before it was shrunk.
type window struct {
	WindowID int
	Bounds   struct{ Width, Height int }
}

// Shrink paints the pages as thumbnails in tiny windows, which frees the memory of their pixels. Unlike hiding or freezing
// a page, this leaves its viewport, focus and timers as they were. It does nothing if someone may depend on the pixels.
func (c *Context) Shrink(ctx context.Context) (restore func(context.Context) error) {
	pages := c.Pages()
	if c.currentSetup().Viewport.Width == 0 || slices.ContainsFunc(pages, (*Page).needsFullSize) {
		return nil
	}
	windows := map[int]window{}
	for _, page := range pages {
		var found window
		if c.conn.Call(ctx, "", "Browser.getWindowForTarget", Params{"targetId": page.id}, &found) == nil {
			windows[found.WindowID] = found
		}
	}
	for id := range windows {
		c.resizeWindow(id, 100, 100)
	}
	c.paintAt(shrunkScale)
	return func(ctx context.Context) error {
		var resized []*wire.Reply
		for id, old := range windows {
			resized = append(resized, c.resizeWindow(id, old.Bounds.Width, old.Bounds.Height))
		}
		// The windows go first, as a window's new size would replace that of its page.
		return errors.Join(wire.WaitAll(ctx, resized...), wire.WaitAll(ctx, c.paintAt(1)...))
	}
}

func (p *Page) needsFullSize() bool { return p.pictures.Subscribers() > 0 || p.hasRawEmulation.Load() }

func (c *Context) resizeWindow(id, width, height int) *wire.Reply {
	return c.conn.Send("", "Browser.setWindowBounds", Params{"windowId": id, "bounds": Params{"width": width, "height": height}})
}

func (c *Context) paintAt(scale float64) (replies []*wire.Reply) {
	view := c.currentSetup().Viewport
	for _, page := range c.Pages() {
		if page.scratch {
			continue
		}
		metrics := deviceMetrics(view)
		if scale != 1 {
			metrics["scale"] = scale
		}
		replies = append(replies, c.conn.Send(page.session, "Emulation.setDeviceMetricsOverride", metrics))
		if scale != 1 {
			c.conn.Send(page.session, "Emulation.setVisibleSize",
				Params{"width": 1 + int(float64(view.Width)*scale), "height": 1 + int(float64(view.Height)*scale)})
		}
	}
	return replies
}

func deviceMetrics(view drivers.Viewport) Params {
	return Params{
		"width": view.Width, "height": view.Height, "deviceScaleFactor": view.Scale, "mobile": view.Mobile,
		"screenWidth": view.Width, "screenHeight": view.Height,
	}
}
