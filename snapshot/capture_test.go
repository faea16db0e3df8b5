package snapshot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
)

// captured is a node as the page script sends it.
type captured map[string]any

func el(role, name string, children ...captured) captured {
	return captured{"role": role, "name": name, "children": children}
}

func (c captured) with(field string, value any) captured {
	c[field] = value
	return c
}

func text(words string) captured { return el("text", words) }

func div(children ...captured) captured { return el("", "", children...) }

func card(children ...captured) captured { return div(children...).with("flags", isRecord) }

func input(key int, role, name string) captured {
	return el(role, name).with("key", key).with("flags", control)
}

func button(key int, name string) captured {
	return input(key, "button", name).with("flags", control|contentName)
}

func link(key int, name, url string) captured {
	return button(key, name).with("role", "link").with("url", url)
}

func heading(key, level int, name string) captured {
	return el("heading", name).with("key", key).with("attrs", []string{fmt.Sprint("level=", level)})
}

func iframe(key int, name string) captured {
	return el("iframe", name).with("key", key).with("flags", frameOwner)
}

// fakeFrame answers a walk with its nodes, in a viewport of 100 by 100.
type fakeFrame struct {
	document string
	nodes    []captured
	// closed nodes are in a shadow root that the walk sees only after Reveal.
	closed   []captured
	children map[int]*fakeFrame
	failed   bool
}

func page(nodes ...captured) *fakeFrame { return &fakeFrame{nodes: nodes} }

func withKey(nodes []captured, key int) (found []captured) {
	for _, n := range nodes {
		if n["key"] == key {
			return []captured{n}
		}
		found = append(found, withKey(n["children"].([]captured), key)...)
	}
	return found
}

func (f *fakeFrame) Call(_ context.Context, _ string, argument, result any) error {
	var options struct{ Root int }
	sent, _ := json.Marshal(argument)
	if err := json.Unmarshal(sent, &options); err != nil {
		return err
	}
	nodes := f.nodes
	if options.Root != 0 {
		nodes = withKey(nodes, options.Root)
	}
	reply, _ := json.Marshal(map[string]any{
		"document": cmp.Or(f.document, "top"), "nodes": nodes, "failed": f.failed, "width": 100, "height": 100, "above": 20, "below": 300,
	})
	return json.Unmarshal(reply, result)
}

func (f *fakeFrame) Reveal(context.Context) error {
	f.nodes, f.closed = append(f.nodes, f.closed...), nil
	return nil
}

func (f *fakeFrame) Enter(_ context.Context, owner Element) (Frame, error) {
	if child := f.children[owner.Key]; child != nil {
		return child, nil
	}
	return nil, errors.New("no such frame")
}

func capture(t *testing.T, top *fakeFrame, scan Scan) *Tree {
	t.Helper()
	tree, err := Capture(t.Context(), top, scan)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// expectLines compares with a raw string that may start on a new line, and is indented with tabs.
func expectLines(t *testing.T, got Printed, want string) {
	t.Helper()
	if want = strings.TrimPrefix(strings.ReplaceAll(want, "\t", ""), "\n"); got.Text != want {
		t.Errorf("got:\n%s\nwant:\n%s", got.Text, want)
	}
}

func TestFramesAreFilledInOrMarked(t *testing.T) {
	top := page(iframe(1, "Pay"), iframe(2, "Ad"), iframe(3, "Gone"), button(4, "Back"))
	inner := &fakeFrame{document: "inner", nodes: []captured{button(4, "Send")}}
	top.children = map[int]*fakeFrame{1: inner, 2: {failed: true}}
	refs, tree := new(Refs), capture(t, top, Scan{})
	expectLines(t, refs.Print(tree, View{}), `
		- iframe "Pay"
		  - button "Send" [ref=e1]
		- iframe "Ad" [failed to load]
		- iframe "Gone" [unreadable]
		- button "Back" [ref=e2]`)

	send, _ := refs.Lookup(1)
	if send != (Element{inner, "inner", 4}) {
		t.Fatalf("e1 is %+v", send)
	}
	if part := capture(t, top, Scan{Within: &send}); !part.SameDocument(tree) {
		t.Error("a capture within a frame lost the top document, and with it the refs")
	}
}

func TestWhatADriverRevealsIsWalked(t *testing.T) {
	closed := &fakeFrame{closed: []captured{text("Closed")}}
	expectLines(t, new(Refs).Print(capture(t, closed, Scan{}), View{}), `- text "Closed"`)
}

func TestHideRewritesNamesValuesAndAddresses(t *testing.T) {
	top := page(link(1, "walnut", "/walnut"), input(2, "textbox", "Key").with("value", "walnut"))
	expectLines(t, new(Refs).Print(capture(t, top, Scan{Hide: strings.NewReplacer("walnut", "***").Replace}), View{URLs: true}), `
		- link "***" [ref=e1, url=/***]
		- textbox "Key" [ref=e2]: ***`)
}

func TestViewportKeepsWhatIsOnScreenThroughAScaledFrame(t *testing.T) {
	at := func(top int) []int { return []int{0, top, 50, 50} }
	top := page(text("Above").with("box", at(-50)), iframe(1, "Half").with("box", at(80)), text("Below").with("box", at(100)))
	top.children = map[int]*fakeFrame{1: page(button(2, "Seen").with("box", at(20)), button(3, "Cut off").with("box", at(40)))}
	printed := new(Refs).Print(capture(t, top, Scan{Boxes: true}), View{Viewport: true})
	if fmt.Sprint(printed.Refs) != "[{e1 button Seen [0 90 25 25]}]" || printed.Notice != "20 px above, 300 px below" {
		t.Errorf("got %+v", printed)
	}
	expectLines(t, printed, "- iframe \"Half\"\n  - button \"Seen\" [ref=e1]")
}

func TestARefStaysWithItsElementUntilTheDocumentChanges(t *testing.T) {
	refs := new(Refs)
	show := func(top *fakeFrame) Printed { return refs.Print(capture(t, top, Scan{}), View{}) }
	expectLines(t, show(page(button(7, "A"))), `- button "A" [ref=e1]`)
	expectLines(t, show(page(button(8, "B"))), `- button "B" [ref=e2]`)
	expectLines(t, show(page(button(7, "Renamed"))), `- button "Renamed" [ref=e1]`)
	expectLines(t, show(&fakeFrame{document: "next", nodes: []captured{button(8, "C")}}), `- button "C" [ref=e1]`)
	if element, found := refs.Lookup(2); found {
		t.Errorf("e2 outlived its document as %+v", element)
	}
}

func TestSection(t *testing.T) {
	top := page(
		el("main", "",
			div(heading(1, 2, "Install")), text("Get it"), heading(2, 3, "Linux"), text("Use apt"),
			div(text("Or dnf"), heading(3, 2, "Usage"), text("Run it"))),
		text("Outside"))
	for key, want := range map[int]string{
		1: `
			- heading "Install" [level=2]
			- text "Get it"
			- heading "Linux" [level=3]
			- text "Use apt"
			- text "Or dnf"`,
		3: `
			- heading "Usage" [level=2]
			- text "Run it"`,
	} {
		expectLines(t, new(Refs).Print(capture(t, top, Scan{Within: &Element{top, "top", key}, Section: true}), View{}), want)
	}
}

func TestChanges(t *testing.T) {
	field := func(value string) captured { return input(1, "textbox", "Name").with("value", value) }
	order := func(status string) *fakeFrame { return page(el("listitem", "", text("Order 7"), text(status))) }
	wall := el("dialog", "Cookies").with("flags", blocking)
	for _, c := range []struct {
		name          string
		before, after *fakeFrame
		want          string
	}{
		{"none", page(field("a")), page(div(field("a"))), ""},
		{"value", page(field("a")), page(field("b")), `~ textbox "Name" [ref=e1]: b`},
		{"redrawn", page(button(1, "Go")), page(button(2, "Go")), `~ button "Go" [ref=e2]`},
		{"replaced", page(button(1, "Go")), page(text("Done")), "- button \"Go\" [ref=e1]\n+ text \"Done\""},
		{"in a row", order("Open"), order("Paid"), "- text \"Open\" [near=\"Order 7\"]\n+ text \"Paid\" [near=\"Order 7\"]"},
		{"a wall, then a little of what it hides", page(series(13, func(int) captured { return text("Hidden") })...), page(wall),
			"+ dialog \"Cookies\" [blocking]\n" + strings.Repeat("- text \"Hidden\"\n", 10) + "- … 3 more went"},
	} {
		t.Run(c.name, func(t *testing.T) {
			refs, before, after := new(Refs), capture(t, c.before, Scan{}), capture(t, c.after, Scan{})
			refs.Print(before, View{})
			expectLines(t, refs.Changes(before, after, View{}), c.want)
			if readsSame := c.name == "none" || c.name == "redrawn"; before.Same(after) != readsSame {
				t.Errorf("Same is %t", !readsSame)
			}
		})
	}
}

func series(count int, item func(number int) captured) (nodes []captured) {
	for number := 1; number <= count; number++ {
		nodes = append(nodes, item(number))
	}
	return nodes
}
