package inpage

// Changes and gaps: calm.js, looks.js and gaps.js.
var (
	QuietFor   = Function[None, Millis]{"quietFor"}
	WatchLooks = Function[Named, Survey[Look]]{"watchLooks"}
	ListLooks  = Function[Named, Survey[Look]]{"listLooks"}
	Gaps       = Function[None, Survey[Gap]]{"gaps"}
	GapsOf     = ElementFunction[GapsArgs, []Gap]{"gapsOf"}
)

// These are for snapshot.Scan's Also, and give []Gap. The second also sets the baseline of looks that is named "snapshot".
const (
	GapsWithWalk     = "gapsWithWalk"
	BaselineWithWalk = "baselineWithWalk"
)

type (
	// Survey is what was found in one document, and the frames to go on in.
	Survey[T any] struct {
		Found  []T
		Frames []Pinned
	}
	// Look is a change that is drawn but is not in the tree. IsState says that it reads like a selection or the like.
	Look struct {
		Role, Name, Change string
		IsState            bool
	}
	// GapsArgs with Each is about every match, not only the one that is read.
	GapsArgs struct{ Each bool }
	// Gap is something that a page has but does not draw.
	Gap struct {
		Kind      string `json:"kind"`
		Shown     int    `json:"shown,omitempty"`
		Total     int    `json:"total,omitempty"`
		Estimated bool   `json:"estimated,omitempty"`
	}
)
