package flows

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/glob"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

func expectCommands() cli.Table {
	return cli.Table{{
		Name: "expect", Command: &expect{}, Effects: cli.Effects(cli.Read),
		Summary:  "Check an element, the url or the title, retrying for 5 s until it holds",
		Details:  "With no condition, the element must be visible.",
		Examples: []string{"expect h1 --text Sign", "expect li --count 3", "expect url '**/login'", "expect title --text Sign"},
	}}
}

type expect struct {
	contract.Reading
	contract.Replayed
	contract.Shows
	Target    locator.Target `arg:"" help:"An element, or the word url or title"`
	Pattern   string         `arg:"" optional:"" help:"For url or title: text that it contains, or a pattern with *"`
	Text      *string        `help:"It contains this text"`
	Exact     bool           `help:"With --text: and nothing else"`
	Value     *string        `help:"The field holds exactly this"`
	Attr      string         `placeholder:"NAME=VALUE" help:"It has this attribute"`
	Count     *int           `placeholder:"N" help:"So many elements match"`
	Visible   bool           `help:"It is visible"`
	Hidden    bool           `help:"It is hidden or gone"`
	Enabled   bool           `help:"It is enabled"`
	Disabled  bool           `help:"It is disabled"`
	Checked   bool           `help:"It is checked"`
	Unchecked bool           `help:"It is not checked"`
}

func (c *expect) Seeks() describe.Purpose {
	if c.Value != nil || c.Checked || c.Unchecked {
		return describe.Field
	}
	return describe.Any
}

func (c *expect) ofPage() bool { return c.Target.String() == "url" || c.Target.String() == "title" }

// condition is one thing to check. actual returns what is so, spelled as expected is.
type condition struct {
	name, expected string
	actual         func(context.Context, *act.Actor) (string, error)
	holds          func(actual string) bool
}

// reader returns what reads a property of the target as text; the url and the title have only the one.
func reader[In, Out any](c *expect, property inpage.ElementFunction[In, Out], args In) func(context.Context, *act.Actor) (string, error) {
	return func(ctx context.Context, actor *act.Actor) (string, error) {
		switch c.Target.String() {
		case "url":
			return actor.Tab.URL(), nil
		case "title":
			return inpage.Title.Call(ctx, actor.Tab.Top(), nil)
		}
		value, err := act.On(ctx, actor, c.Target, property, args)
		if text, optional := any(value).(*string); optional && text != nil {
			return *text, err
		}
		return fmt.Sprint(value), err
	}
}

func (c *expect) conditions() (list []condition) {
	add := func(name, expected string, actual func(context.Context, *act.Actor) (string, error)) *condition {
		list = append(list, condition{name, expected, actual, func(actual string) bool { return actual == expected }})
		return &list[len(list)-1]
	}
	text := reader(c, inpage.Text, nil)
	counted := func(pick func(inpage.Matches) any) func(context.Context, *act.Actor) (string, error) {
		return func(ctx context.Context, actor *act.Actor) (string, error) {
			count, err := actor.Count(ctx, c.Target)
			return fmt.Sprint(pick(count)), err
		}
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }

	if c.Pattern != "" {
		add("a match for", c.Pattern, text).holds = glob.Compile(c.Pattern).MatchString
	}
	if c.Text != nil {
		add("text", *c.Text, text).holds = func(actual string) bool {
			return squeeze(actual) == squeeze(*c.Text) || !c.Exact && *c.Text != "" && strings.Contains(squeeze(actual), squeeze(*c.Text))
		}
	}
	if c.Value != nil {
		add("value", *c.Value, reader(c, inpage.Value, nil))
	}
	if name, value, given := strings.Cut(c.Attr, "="); given {
		add("attribute "+name, value, reader(c, inpage.Attribute, inpage.Named{Name: name}))
	}
	if c.Count != nil {
		add("count", strconv.Itoa(*c.Count), counted(func(count inpage.Matches) any { return count.Attached }))
	}
	if c.Enabled || c.Disabled {
		add("enabled", strconv.FormatBool(c.Enabled), reader(c, inpage.Enabled, nil))
	}
	if c.Checked || c.Unchecked {
		add("checked", strconv.FormatBool(c.Checked), reader(c, inpage.Checked, nil))
	}
	if c.Visible || c.Hidden || len(list) == 0 {
		add("visible", strconv.FormatBool(!c.Hidden), counted(func(count inpage.Matches) any { return count.Visible > 0 }))
	}
	return list
}

func (c *expect) Validate() error {
	notOfPage := slices.ContainsFunc(c.conditions(), func(one condition) bool {
		return !slices.Contains([]string{"a match for", "text", "value"}, one.name)
	})
	switch {
	case c.Visible && c.Hidden || c.Enabled && c.Disabled || c.Checked && c.Unchecked:
		return errors.New("two of the conditions contradict each other")
	case c.Attr != "" && !strings.Contains(c.Attr, "="):
		return errors.New("write --attr NAME=VALUE")
	case c.Exact && c.Text == nil:
		return errors.New("--exact goes with --text")
	case c.ofPage() && notOfPage:
		return errors.New("url and title take a pattern, --text or --value")
	case !c.ofPage() && c.Pattern != "":
		return errors.New("for an element, write --text or --value before what is expected")
	}
	return nil
}

func (c *expect) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	now := env.Actor()
	now.Patience = 0
	return output.DoneUnless(passedField{true}, env.Retry(ctx, func() error {
		for _, one := range c.conditions() {
			actual, err := one.actual(ctx, now)
			if err != nil {
				return err
			}
			if !one.holds(actual) {
				return act.NotYet(drivers.Errorf(codes.ExpectFailed, "expected %s %q", one.name, one.expected).
					Quoting(fmt.Sprintf("actual: %s", shorten.To(env.Redactor.Redact(actual), 500))).Try("snapshot -i to see the page, or --timeout MS"))
			}
		}
		return nil
	}))
}

func (c *expect) Export(w *export.Writer) (statements []string) {
	hasText := "toContainText("
	if c.Exact {
		hasText = "toHaveText("
	}
	for _, one := range c.conditions() {
		subject, expected := w.Locator(c.Target), w.Text(one.expected)
		matcher := map[string]string{
			"text":    hasText + expected + ")",
			"value":   "toHaveValue(" + expected + ")",
			"count":   "toHaveCount(" + one.expected + ")",
			"enabled": "toBeEnabled({ enabled: " + one.expected + " })",
			"checked": "toBeChecked({ checked: " + one.expected + " })",
			"visible": "toBeVisible({ visible: " + one.expected + " })",
		}[one.name]
		switch {
		case c.ofPage():
			if one.name != "value" && !c.Exact {
				expected = "pattern(" + expected + ")"
			}
			subject, matcher = "page", map[string]string{"url": "toHaveURL(", "title": "toHaveTitle("}[c.Target.String()]+expected+")"
		case one.name == "visible":
			subject += ".first()"
		case matcher == "":
			matcher = fmt.Sprintf("toHaveAttribute(%s, %s)", w.Text(strings.TrimPrefix(one.name, "attribute ")), expected)
		}
		statements = append(statements, export.Await("expect(%s).%s", subject, matcher)...)
	}
	return statements
}
