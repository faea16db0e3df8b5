package inpage

// Dragging: drag.js and dropping.js.
var (
	MarkDestination = ElementFunction[DropArgs, None]{"markDestination"}
	MarkSource      = Function[DragSource, None]{"markSource"}
	DropPoint       = Function[None, Point]{"dropPoint"}
	AwaitRest       = Function[None, None]{"awaitRest"}
	EndDrag         = Function[None, None]{"endDrag"}
	DragState       = Function[None, Dropped]{"dragState"}
)

type (
	// DropArgs has the point at which to let go, if one was chosen.
	DropArgs struct{ Position *Spot }
	// DragSource is the element that was pressed. Together says that the destination is in the same document.
	DragSource struct {
		Key      int
		Together bool
	}
	// Dropped is what has come of a drag so far.
	Dropped struct {
		// Place counts from 1 among the Of items of List, which describes their container. It is 0 if there is no list to tell of.
		Place, Of int
		List      string
		// Changed says that anything on the page is different.
		Changed bool
		// Taken says that the page accepted the drop, or followed the pointer, even if it shows nothing for it.
		Taken bool
		// Astray says that a list on the way holds the element.
		Astray bool
	}
)
