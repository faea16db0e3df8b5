package inpage

// The pointer: pointer.js.
var (
	Aim           = ElementFunction[AimArgs, Aimed]{"aim"}
	AimThrough    = ElementFunction[AimThroughArgs, Point]{"aimThrough"}
	HoverAncestor = ElementFunction[None, Pinned]{"revealer"}
	IsLink        = ElementFunction[None, bool]{"isLink"}
	SketchAt      = Function[Spot, string]{"sketchAt"}
	HitTest       = Function[None, HitResult]{"hitTest"}
	Paint         = Function[None, bool]{"paint"}
)

// Gesture is what a guard should expect.
type Gesture string

// The gestures. Unguarded arms no guard.
const (
	Click     Gesture = "click"
	Hover     Gesture = "hover"
	Unguarded Gesture = "none"
)

type (
	// Point is in a viewport of this size.
	Point struct{ X, Y, Width, Height float64 }
	// AimArgs with Recentre scrolls to the element even if it seems to be in view.
	AimArgs struct {
		Gesture  Gesture
		Recentre bool
		// Position, if given, is the point to aim at, from the element's top left corner.
		Position *Spot
	}
	// Spot is a point, or a distance across and down.
	Spot struct {
		X float64 `json:"x"`
		Y float64 `json:"y"`
	}
	// Aimed is a point that reaches an element. Guarded says that its frame will judge the input.
	// IsLink says that a click there leaves the page.
	Aimed struct {
		Pinned
		Point
		Guarded, IsLink bool
	}
	// AimThroughArgs is a point in the frame that is the target.
	AimThroughArgs struct {
		Point
		Gesture Gesture
	}
	// HitResult is what a guard saw.
	HitResult struct {
		Hit, Cover string
		// NoMenu says that a right click would have opened only the browser's own menu, which was kept shut.
		NoMenu bool
	}
)
