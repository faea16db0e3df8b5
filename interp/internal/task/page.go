package task

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/decide"
	"github.com/agentbrowser/agent-browser/interp/internal/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/session"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// page is one observation.
type page struct {
	address, document string
	title, heading    string
	text              string
	captcha           bool
	messages          []inpage.Notice
	invalid           []string
	controls          []*control
	forms             []*pageForm
	// accepted counts the writes that the site has accepted from this tab.
	accepted int
	status   int
}

// control is an item with what the page adds. A hidden link has no element.
type control struct {
	snapshot.Item
	inpage.Control
	hidden bool
	name   words
}

type pageForm struct {
	inpage.Form
	origin                   string
	fields, buttons, primary []*control
}

func (c *control) called() string {
	return strings.TrimSpace(cmp.Or(c.Name, c.Label, c.Guess, strings.Join(c.Hints[:min(1, len(c.Hints))], "")))
}

func (c *control) String() string { return fmt.Sprintf("%s %.60q", c.Role, c.called()) }

func (c *control) isField() bool { return describe.IsField(&c.Item) }

func (c *control) isFree() bool { return !c.Blocked && !c.Disabled }

func (c *control) isSearchBox() bool {
	return c.Role == "searchbox" || (c.Role == "textbox" || c.Editable) && c.words().has("search")
}

// words are those of its name and its hints.
func (c *control) words() words { return slices.Concat(c.name, wordsOf(c.Hints...)) }

// observe reads the page, as a step of its own.
func (r *run) observe(ctx context.Context) (p *page, err error) {
	err = r.inPage(ctx, func(ctx context.Context, env *command.Env) error {
		env.AwaitCalm(ctx)
		return env.Retry(ctx, func() (err error) {
			p, err = readPage(ctx, env)
			return err
		})
	})
	return p, err
}

func readPage(ctx context.Context, env *command.Env) (*page, error) {
	tree, err := env.Capture(ctx, snapshot.Scan{Hints: true})
	if err != nil {
		return nil, err
	}
	top := env.Tab.Top()
	frames, controls := []*session.Frame{top}, map[*session.Frame][]*control{}
	for _, item := range tree.Items() {
		if !item.Usable || item.Element.Key == 0 {
			continue
		}
		frame, one := item.Element.Frame.(*session.Frame), &control{Item: item}
		if frame.Parent == nil {
			frame = top
		} else if !slices.Contains(frames, frame) {
			frames = append(frames, frame)
		}
		one.name, controls[frame] = wordsOf(one.called()), append(controls[frame], one)
	}
	p := &page{address: command.WithoutUser(env.Tab.URL()), accepted: env.Tab.Tracker.Accepted(), status: env.Tab.Status()}
	p.document = fmt.Sprintf("%s %d", env.Tab.ID, env.Tab.Documents())
	for _, frame := range frames {
		if err := p.addFrame(ctx, frame, controls[frame]); err != nil && frame == top {
			return nil, err
		}
	}
	return p, nil
}

func (p *page) addFrame(ctx context.Context, frame *session.Frame, controls []*control) error {
	keys, byKey := inpage.ControlKeys{Fields: []int{}, Others: []int{}}, map[int]*control{}
	for _, one := range controls {
		if byKey[one.Element.Key] = one; one.isField() {
			keys.Fields = append(keys.Fields, one.Element.Key)
		} else {
			keys.Others = append(keys.Others, one.Element.Key)
		}
	}
	seen, err := inpage.Situate.Call(ctx, frame, keys)
	if err != nil {
		return err
	}
	for _, more := range seen.Controls {
		byKey[more.Key].Control = more
	}
	free := func(keys []int) (found []*control) {
		for _, key := range keys {
			if one := byKey[key]; one != nil && !one.Blocked {
				found = append(found, one)
			}
		}
		return found
	}
	for _, found := range seen.Forms {
		fields := slices.DeleteFunc(slices.Clone(controls), func(one *control) bool { return one.Form != found.Key || !one.isFree() })
		if len(fields) > 0 {
			p.forms = append(p.forms, &pageForm{found, seen.Origin, fields, free(found.Buttons), free(found.Primary)})
		}
	}
	for _, link := range seen.HiddenLinks {
		controls = append(controls, &control{Item: snapshot.Item{Role: "link", Name: link.Name}, name: wordsOf(link.Name), hidden: true,
			Control: inpage.Control{Address: link.Address, Menu: link.Menu}})
	}
	invalid, err := inpage.InvalidFields.Call(ctx, frame, nil)
	p.title, p.heading, p.captcha = cmp.Or(p.title, seen.Title), cmp.Or(p.heading, seen.Heading), p.captcha || seen.Captcha
	p.text, p.messages = p.text+seen.Text+"\n", append(p.messages, seen.Messages...)
	p.invalid, p.controls = append(p.invalid, invalid...), append(p.controls, controls...)
	return err
}

// state is the page as a remote decider is given it.
func (p *page) state() string { return decide.StateOf(p.title, p.address, p.text) }

// titles are the heading and the parts of the title, the most particular first.
func (p *page) titles() []string {
	return append(titleMarks().Split(p.title, -1), p.heading)
}

var titleMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` [-–—|·‹›»:] `) })

// about is the words that say what the page is.
func (p *page) about() words {
	return slices.Concat(wordsOf(p.title, p.heading), addressWords(p.address))
}

func addressWords(address string) words {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	texts := []string{parsed.Path, parsed.Fragment}
	for _, values := range parsed.Query() {
		// An address in a query is where to go next, not where this is.
		texts = append(texts, slices.DeleteFunc(values, func(value string) bool { return strings.Contains(value, "/") })...)
	}
	return wordsOf(texts...)
}

// pathOf is an address without its query, and without a fragment unless that is a path too.
func pathOf(address string) string {
	address, fragment, _ := strings.Cut(address, "#")
	if address, _, _ = strings.Cut(address, "?"); strings.Contains(fragment, "/") {
		fragment, _, _ = strings.Cut(fragment, "?")
		return address + "#" + fragment
	}
	return strings.TrimSuffix(address, "/")
}

func (p *page) find(wanted func(*control) bool) *control {
	if index := slices.IndexFunc(p.controls, wanted); index >= 0 {
		return p.controls[index]
	}
	return nil
}

// isWalled reports whether a modal dialog keeps the rest of the page from being used.
func (p *page) isWalled() bool { return p.find(func(c *control) bool { return c.Blocked }) != nil }

// mark names a control across observations. Within is a text of its row.
type mark struct {
	Role, Name, Within string
	Nth                int
}

func (m mark) fits(c *control) bool {
	return !c.hidden && c.Role == m.Role && (c.called() == m.Name || len(c.name.uncounted()) > 0 && m.isCounted(c)) &&
		(m.Within == "" || c.isInRowOf(m.Within))
}

// isCounted is true of a control whose name differs only by a count, as "Issues 40" does from "Issues 39". A link's number is no count.
func (m mark) isCounted(c *control) bool {
	return c.Address == "" && slices.Equal(c.name.uncounted(), wordsOf(m.Name).uncounted())
}

func (c *control) isInRowOf(text string) bool {
	return slices.ContainsFunc(c.Row, func(piece string) bool { return sameText(piece, text) })
}

func (p *page) markOf(c *control, within string) mark {
	m := mark{Role: c.Role, Name: c.called(), Within: within}
	for _, earlier := range p.controls[:slices.Index(p.controls, c)] {
		if m.fits(earlier) {
			m.Nth++
		}
	}
	return m
}

func (p *page) marked(m mark) *control {
	return p.find(func(c *control) bool {
		if m.fits(c) {
			m.Nth--
		}
		return m.Nth < 0
	})
}
