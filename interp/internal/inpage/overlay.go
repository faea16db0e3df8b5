package inpage

// What we draw over the page: overlay.js.
var (
	Annotate  = Function[Labels, None]{"annotate"}
	Highlight = ElementFunction[None, None]{"highlight"}
	Mask      = Function[Secrets, None]{"mask"}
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
	// Secrets are blacked out, with every password field; nil takes the mask off.
	Secrets struct{ Secrets []string }
	// Banner is shown to the person; "" removes it.
	Banner struct{ Message string }
)
