package inpage

import "github.com/agentbrowser/agent-browser/drivers"

// Where things are: geometry.js and inspect.js.
var (
	Metrics        = Function[None, View]{"metrics"}
	BoxThrough     = ElementFunction[FramedBox, drivers.Rect]{"boxThrough"}
	ScrollPage     = Function[Offset, uint32]{"scrollPage"}
	ScrollAround   = ElementFunction[Offset, uint32]{"scrollAround"}
	ScrollIntoView = ElementFunction[None, None]{"scrollIntoView"}
)

type (
	// View is a frame's scroll position, viewport and page size.
	View struct{ X, Y, Width, Height, PageWidth, PageHeight float64 }
	// FramedBox is a box in a frame whose viewport has this size.
	FramedBox struct {
		Box           drivers.Rect
		Width, Height float64
	}
	// Offset is in pixels, across and down.
	Offset struct {
		X, Y int
		// Screen makes it most of the view instead, in that direction.
		Screen bool
	}
)
