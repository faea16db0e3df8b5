package interact

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/state"
)

func pointerCommands() cli.Table {
	table := cli.Table{
		{Name: "click", Command: &click{}, Categories: []string{"click"}, Summary: "Click an element",
			Details: "Like every action, it waits until its target is visible, still, enabled and uncovered, hovers its row if it shows only " +
				"then, and reports a navigation, tab, " +
				"dialog or download that it causes.",
			Examples: []string{"click @e3", "click 'text=Sign in' --diff", "click h1 --button right"}},
		{Name: "dblclick", Command: &doubleClick{}, Categories: []string{"click"}, Summary: "Double-click an element",
			Examples: []string{"dblclick h1"}},
		{Name: "hover", Command: &hover{}, Summary: "Move the pointer over an element", Examples: []string{"hover h1"}},
		{Name: "drag", Command: &drag{}, Summary: "Drag one element onto another",
			Details: "Onto an item of a sortable list, it takes that item's place. It says where the element ended up, and fails if " +
				"nothing took the drop.", Examples: []string{"drag @e1 @e2"}},
		{Name: "scroll", Command: &scroll{}, Summary: "Scroll the page, or the panel that holds an element",
			Examples: []string{"scroll down 600"}},
		{Name: "scrollintoview", Aliases: []string{"scrollinto"}, Command: &scrollIntoView{}, Categories: []string{"scroll"},
			Summary: "Scroll an element into view", Examples: []string{"scrollintoview h1"}},
		{Name: "highlight", Command: &highlight{}, Summary: "Outline an element for 3 s", Examples: []string{"highlight h1"}},
		{Name: "mouse move", Command: &mouseMove{}, Summary: "Move the pointer to a point of the viewport",
			Examples: []string{"mouse move 100 200"}},
		{Name: "mouse click", Command: &mouseClick{}, Categories: []string{"click"},
			Summary:  "Click a point of the viewport, and say what was there",
			Examples: []string{"mouse click 100 200"}},
		{Name: "mouse down", Command: &mouseDown{}, Categories: []string{"click"}, Summary: "Press a mouse button",
			Examples: []string{"mouse down"}},
		{Name: "mouse up", Command: &mouseUp{}, Categories: []string{"click"}, Summary: "Release a mouse button", Examples: []string{"mouse up"}},
		{Name: "mouse wheel", Command: &mouseWheel{}, Categories: []string{"scroll"}, Summary: "Turn the wheel where the pointer is",
			Examples: []string{"mouse wheel 300"}},
	}
	return cli.AllWith(cli.Interact, table)
}

// targeted is the argument of an action on one element. Several visible matches are an error.
type targeted struct {
	contract.Action
	Target locator.Target `arg:""`
}

type click struct {
	targeted
	contract.ClicksOnce
	contract.Forcing
	NewTab bool `help:"Open the link in a new tab"`
	clickStyle
	Position pair `placeholder:"X,Y" help:"Click here, in pixels from the element's top left corner"`
}

// clickStyle is the flags of any click.
type clickStyle struct {
	Button    string    `default:"left" enum:"left,right,middle" placeholder:"left|right|middle" help:"right opens the page's context menu"`
	Modifiers act.Chord `literal:"" placeholder:"KEYS" help:"Keys to hold, such as Shift or ControlOrMeta+Shift"`
}

func (s clickStyle) Validate() error {
	if !s.Modifiers.OnlyModifiers() {
		return errors.New("--modifiers takes Alt, Control, Meta and Shift")
	}
	return nil
}

// pair is two numbers, such as 10,-20.
type pair struct{ spot *inpage.Spot }

// UnmarshalText lets kong fill in a pair.
func (p *pair) UnmarshalText(text []byte) error {
	across, down, _ := strings.Cut(string(text), ",")
	x, badX := strconv.ParseFloat(strings.TrimSpace(across), 64)
	y, badY := strconv.ParseFloat(strings.TrimSpace(down), 64)
	if inRange := math.Abs(x)+math.Abs(y) < 1e7; badX != nil || badY != nil || !inRange {
		return errors.New("write two numbers with a comma between them, as in 10,20")
	}
	p.spot = &inpage.Spot{X: x, Y: y}
	return nil
}

func (p pair) isNegative() bool { return p.spot != nil && min(p.spot.X, p.spot.Y) < 0 }

func (c *click) Validate() error {
	isPlain := c.Button == "left" && c.Modifiers.String() == "" && c.Position.spot == nil
	switch {
	case c.NewTab && !isPlain:
		return errors.New("--new-tab goes with a plain click")
	case c.Position.isNegative():
		return errors.New("--position counts from the element's top left corner, so it cannot be negative")
	}
	return c.clickStyle.Validate()
}

var _ contract.Effectful = (*click)(nil)

func (c *click) MoreEffects() []cli.Effect { return cli.EffectIf(c.NewTab, cli.Navigate) }

func (c *click) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if !c.NewTab {
		how := act.Click{Count: 1, Button: c.Button, Holding: c.Modifiers, Position: c.Position.spot, KeepsUnsaved: !c.Force}
		seen, err := env.Actor().ClickAs(ctx, c.Target, how)
		result, err := output.DoneUnless(clickedField{c.Target.String()}, err)
		if seen.NoMenu && err == nil {
			result = result.Success("Done; the page left the click to the browser's own menu, which no command can use")
		}
		return result, err
	}
	url, err := act.On(ctx, env.Actor(), c.Target, inpage.LinkAddress, nil)
	if err != nil {
		return output.Result{}, err
	}
	// The page chose this address, so allow only web pages: a real click could not open a file: or chrome: address either.
	if state.OriginOf(url) == "" {
		return output.Result{}, drivers.Errorf(codes.WrongElement, "the link does not lead to a web page").Try("click without --new-tab")
	}
	result, err := visit.OpenTab(ctx, env, url, "", false)
	if err != nil {
		return result, err
	}
	return result.With(clickResult{Clicked: c.Target.String(), NewTab: true}), nil
}

func (c *click) Export(w *export.Writer) []string {
	if c.NewTab {
		return nil
	}
	var options []string
	if c.Button != "left" {
		options = append(options, "button: "+w.Text(c.Button))
	}
	if c.Modifiers.String() != "" {
		options = append(options, "modifiers: "+w.List(strings.Split(c.Modifiers.Canonical(), "+")))
	}
	if c.Position.spot != nil {
		options = append(options, "position: "+string(output.Marshal(c.Position.spot)))
	}
	if options == nil {
		return export.Await("%s.click()", w.One(c.Target))
	}
	return export.Await("%s.click({ %s })", w.One(c.Target), strings.Join(options, ", "))
}

type doubleClick struct{ targeted }

func (c *doubleClick) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(clickedField{c.Target.String()}, env.Actor().Click(ctx, c.Target, 2))
}

func (c *doubleClick) Export(w *export.Writer) []string {
	return export.Await("%s.dblclick()", w.One(c.Target))
}

type hover struct{ targeted }

func (c *hover) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(hoveredField{c.Target.String()}, env.Actor().Click(ctx, c.Target, 0))
}

func (c *hover) Export(w *export.Writer) []string {
	return export.Await("%s.hover()", w.One(c.Target))
}

type highlight struct{ targeted }

func (c *highlight) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(highlightedField{c.Target.String()}, session.IgnoreDialog(env.Actor().Do(ctx, c.Target, inpage.Highlight)))
}

func (c *highlight) Export(w *export.Writer) []string {
	return export.Await("%s.highlight()", w.One(c.Target))
}
