package inpage

// What we draw over the page: overlay.js.
var (
	Annotate  = Function[Labels, None]{"annotate"}
	Highlight = ElementFunction[None, None]{"highlight"}
	Mask      = Function[Masked, None]{"mask"}
	Handoff   = Function[Banner, bool]{"handoff"}
)

// Withhold keeps secrets out of what is printed: printing.js.
var Withhold = Function[Secrets, None]{"withhold"}

type (
	// Labels replace those that are drawn.
	Labels struct{ Labels []Label }
	// Label numbers a box: x, y, width and height.
	Label struct {
		Number int       `json:"number"`
		Box    []float64 `json:"box"`
	}
	// Secrets are the texts to hide; nil ends that.
	Secrets struct{ Secrets []string }
	// Masked is what is blacked out, with every password field. Without Secrets, the mask is taken off.
	Masked struct {
		Secrets []string
		// AllFields adds every field that holds text.
		AllFields bool
	}
	// Banner is shown to the person; "" removes it.
	Banner struct{ Message string }
)
