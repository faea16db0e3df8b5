// Package snapshot turns a page into the lines that an agent reads: it captures a tree, gives its controls
// refs, prunes it, prints it and compares two of them.
package snapshot

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Frame is the part of a browser frame that a capture needs.
type Frame interface {
	Call(ctx context.Context, name string, argument, result any) error
	Reveal(ctx context.Context) error
	// Enter returns the frame shown by an element of this one.
	Enter(ctx context.Context, owner Element) (Frame, error)
}

// Element names one element of one document.
type Element struct {
	Frame    Frame
	Document string
	Key      int
}

// Tree is a captured page, with all of its frames.
type Tree struct {
	root *node
	// document is that of the top frame.
	document                    string
	scan                        Scan
	width, height, above, below float64
	// dialogOnly says that a look showed only its dialog. behind is then the last capture of the page behind that was shown, if any.
	dialogOnly bool
	behind     *Tree
}

// Rescan is the scan whose capture can be compared with this tree, which may be nil.
func (t *Tree) Rescan() Scan {
	if t == nil {
		return Scan{}
	}
	return Scan{URLs: t.scan.URLs}
}

type flags int

const (
	control flags = 1 << iota
	clickable
	frameOwner
	blocking
	contentName
	term
	editable
	hasPopup
	isRecord  // a row, card or list item
	focused   // it has the focus
	floating  // it lies over the page, as a menu or a toast does
	readLabel // its name is the text that a person reads as its label
	byColumn  // that label is its column's header
	isPart    // a section of a date, or a box of a code
	isFirstPart
	// The rest are set here, not by the page script.
	headerRow
	matched
)

// node has the JSON of the page script's PageNode, where its fields are described.
type node struct {
	Role, Name, Value, Placeholder, Label, Guess, URL string
	Key                                               int
	Flags                                             flags
	Hints, Attrs                                      []string
	Box                                               []float64
	Span                                              []int
	Children                                          []*node
	Details                                           *Details

	in *document
	// row is the nearby text that tells a control from its namesakes.
	row string
	// column is the header above a cell.
	column string
	// record is set only in a capture with Details.
	record *Record
	// pieces are the texts that a name was made of.
	pieces []string
	// group is the plain container that pruning took the node out of.
	group *node
}

type document struct {
	frame Frame
	token string
	// language is the tag that the page declares, such as de-CH.
	language string
}

func (n *node) is(f flags) bool { return n.Flags&f != 0 }

func (n *node) actionable() bool { return n.is(control | clickable) }

// all yields the node and its descendants in document order.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.visit(yield) }
}

func (n *node) visit(yield func(*node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.visit(yield) {
			return false
		}
	}
	return true
}

// Scan says what a capture records.
type Scan struct {
	// Boxes records where each node is drawn.
	Boxes bool `json:"boxes"`
	// URLs records where each link leads.
	URLs bool `json:"urls"`
	// Hints records what else could describe a control, for Items.
	Hints bool `json:"hints"`
	// Details records what a task must know of each control, for Items.
	Details bool `json:"details"`
	// Shown says that the agent will see this capture, so that refs now stand for these rows.
	Shown bool `json:"shown"`
	// Within limits the capture to one element.
	Within *Element `json:"-"`
	// Section makes a heading that is Within stand for all that comes under it.
	Section bool `json:"-"`
	// Hide, if set, rewrites each text before anything searches, cuts or quotes it.
	Hide func(string) string `json:"-"`
	// FieldText, if set, takes the place of whatever a text field holds.
	FieldText string `json:"-"`
	// Also names a function of the page script to run with each frame's walk, which is given the shadow roots that the walk met. Heard
	// receives each result, and must be safe for concurrent use.
	Also  string                `json:"also,omitempty"`
	Heard func(json.RawMessage) `json:"-"`
	// Bridge, if set, is asked to make a frame's code editors readable, the first time that one is met there.
	Bridge func(context.Context, Frame) error `json:"-"`
}

// frameTimeout keeps one stuck advertisement from costing the whole snapshot.
const frameTimeout = 5 * time.Second

var errFrameFailed = errors.New("the frame failed to load")

// Capture walks the top frame and every frame in it.
func Capture(ctx context.Context, top Frame, scan Scan) (*Tree, error) {
	start, key := top, 0
	if scan.Within != nil {
		start, key = scan.Within.Frame, scan.Within.Key
	}
	tree, err := captureFrame(ctx, start, key, scan)
	if err != nil {
		return nil, err
	}
	if nodes := tree.root.Children; scan.Section && key > 0 && len(nodes) == 1 && nodes[0].Role == "heading" {
		if tree, err = captureFrame(ctx, start, 0, scan); err != nil {
			return nil, err
		}
		tree.root.Children, _ = section(tree.root, nodes[0])
	}
	if start != top {
		var outer struct{ Document string }
		if err := top.Call(ctx, "walk", map[string]int{"root": -1}, &outer); err != nil {
			return nil, err
		}
		tree.document = outer.Document
	}
	tree.scan = scan
	tree.refine()
	return tree, nil
}

// refine runs the passes that turn what was captured into what is worth reading.
func (t *Tree) refine() {
	if hide := t.scan.Hide; hide != nil {
		for n := range t.root.all() {
			for _, text := range []*string{&n.Name, &n.Value, &n.Placeholder, &n.Label, &n.URL, &n.Guess} {
				*text = hide(*text)
			}
		}
	}
	if standIn := t.scan.FieldText; standIn != "" {
		for n := range t.root.all() {
			if n.Value != "" && slices.Contains([]string{"textbox", "searchbox", "spinbutton"}, n.Role) {
				n.Value = standIn
			}
		}
	}
	nameClickables(t.root)
	alignTables(t.root)
	if t.scan.Details {
		markRecords(t.root)
	}
	findRows(t.root)
	t.root.Children = prune(t.root)
}

// walked has the JSON of the page script's walk.
type walked struct {
	Document, Language          string
	Nodes                       []*node
	Width, Height, Above, Below float64
	// Failed says that the frame shows the browser's error page.
	Failed bool
	// NeedsBridge says that it has an editor whose whole text could not be asked for.
	NeedsBridge bool
	Also        json.RawMessage
}

func walk(ctx context.Context, frame Frame, rootKey int, scan Scan) (result walked, err error) {
	options := struct {
		Scan
		Root int `json:"root"`
	}{scan, rootKey}
	if err = frame.Reveal(ctx); err == nil {
		err = frame.Call(ctx, "walk", options, &result)
	}
	if err == nil && result.NeedsBridge && scan.Bridge != nil && scan.Bridge(ctx, frame) == nil {
		result = walked{}
		err = frame.Call(ctx, "walk", options, &result)
	}
	return result, err
}

func captureFrame(ctx context.Context, frame Frame, rootKey int, scan Scan) (*Tree, error) {
	walked, err := walk(ctx, frame, rootKey, scan)
	if err != nil {
		return nil, err
	}
	if walked.Failed {
		return nil, errFrameFailed
	}
	if scan.Heard != nil {
		scan.Heard(walked.Also)
	}
	tree := &Tree{root: &node{Children: walked.Nodes}, document: walked.Document,
		width: walked.Width, height: walked.Height, above: walked.Above, below: walked.Below}

	in := &document{frame: frame, token: walked.Document, language: walked.Language}
	var owners []*node
	for n := range tree.root.all() {
		if n.in = in; n.is(frameOwner) {
			owners = append(owners, n)
		}
	}
	var frames sync.WaitGroup
	for _, owner := range owners {
		frames.Go(func() {
			if err := fillFrame(ctx, owner, scan); errors.Is(err, errFrameFailed) || drivers.CodeOf(err) == codes.NavigationFailed {
				owner.Attrs = append(owner.Attrs, "failed to load")
			} else if err != nil {
				owner.Attrs = append(owner.Attrs, "unreadable")
			}
		})
	}
	frames.Wait()
	return tree, context.Cause(ctx)
}

func fillFrame(ctx context.Context, owner *node, scan Scan) error {
	ctx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	frame, err := owner.in.frame.Enter(ctx, owner.element())
	if err != nil {
		return err
	}
	inner, err := captureFrame(ctx, frame, 0, scan)
	if err != nil {
		return err
	}
	if owner.Children = inner.root.Children; owner.Label != "" {
		owner.labelEditor()
	}
	if len(owner.Box) == 4 && inner.width > 0 && inner.height > 0 {
		scaleX, scaleY := owner.Box[2]/inner.width, owner.Box[3]/inner.height
		for n := range inner.root.all() {
			if len(n.Box) == 4 {
				n.Box = []float64{owner.Box[0] + n.Box[0]*scaleX, owner.Box[1] + n.Box[1]*scaleY, n.Box[2] * scaleX, n.Box[3] * scaleY}
			}
		}
	}
	return nil
}

func (n *node) element() Element {
	return Element{Frame: n.in.frame, Document: n.in.token, Key: n.Key}
}

// labelEditor gives a frame's label to its field, if the frame is an editor that has only that one.
func (n *node) labelEditor() {
	var fields []*node
	for inner := range n.all() {
		if inner.isField() {
			fields = append(fields, inner)
		}
	}
	if len(fields) != 1 {
		return
	}
	if editor := fields[0]; editor.Name == "" {
		editor.Name = n.Label
	} else {
		editor.Label = n.Label
	}
}
