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
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/condition"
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

// reader returns what reads a property of the target; the url and the title have only their text.
func reader[In, Out any](c *expect, property inpage.ElementFunction[In, Out], args In) condition.Reader {
	switch c.Target.String() {
	case "url":
		return condition.Address
	case "title":
		return condition.Title
	}
	return condition.Property(c.Target, property, args)
}

func (c *expect) conditions() (list []condition.Condition) {
	addEquals := func(name, expected string, read condition.Reader) {
		list = append(list, condition.Condition{Name: name, Expected: expected, Read: read})
	}
	if c.Pattern != "" {
		list = append(list, condition.Matches(reader(c, inpage.Text, nil), c.Pattern))
	}
	if c.Text != nil {
		list = append(list, condition.Contains(reader(c, inpage.Text, nil), *c.Text, c.Exact))
	}
	if c.Value != nil {
		addEquals("value", *c.Value, reader(c, inpage.Value, nil))
	}
	if name, value, given := strings.Cut(c.Attr, "="); given {
		addEquals("attribute "+name, value, reader(c, inpage.Attribute, inpage.Named{Name: name}))
	}
	if c.Count != nil {
		list = append(list, condition.Count(c.Target, *c.Count))
	}
	if c.Enabled || c.Disabled {
		addEquals("enabled", strconv.FormatBool(c.Enabled), reader(c, inpage.Enabled, nil))
	}
	if c.Checked || c.Unchecked {
		addEquals("checked", strconv.FormatBool(c.Checked), reader(c, inpage.Checked, nil))
	}
	if c.Visible || c.Hidden || len(list) == 0 {
		list = append(list, condition.Visible(c.Target, !c.Hidden))
	}
	return list
}

func (c *expect) Validate() error {
	notOfPage := slices.ContainsFunc(c.conditions(), func(one condition.Condition) bool {
		return !slices.Contains([]string{"a match for", "text", "value"}, one.Name)
	})
	switch {
	case c.Visible && c.Hidden, c.Enabled && c.Disabled, c.Checked && c.Unchecked:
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
	now.Timeout = 0
	return output.DoneUnless(passedField{true}, env.Retry(ctx, func() error {
		for _, one := range c.conditions() {
			holds, actual, err := one.Check(ctx, now)
			if err != nil {
				return err
			}
			if !holds {
				return act.NotYet(drivers.Errorf(codes.ExpectFailed, "expected %s %q", one.Name, one.Expected).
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
		subject, expected := w.Locator(c.Target), w.Text(one.Expected)
		matcher := map[string]string{
			"text":    hasText + expected + ")",
			"value":   "toHaveValue(" + expected + ")",
			"count":   "toHaveCount(" + one.Expected + ")",
			"enabled": "toBeEnabled({ enabled: " + one.Expected + " })",
			"checked": "toBeChecked({ checked: " + one.Expected + " })",
			"visible": "toBeVisible({ visible: " + one.Expected + " })",
		}[one.Name]
		switch {
		case c.ofPage():
			if one.Name != "value" && !c.Exact {
				expected = "pattern(" + expected + ")"
			}
			subject, matcher = "page", map[string]string{"url": "toHaveURL(", "title": "toHaveTitle("}[c.Target.String()]+expected+")"
		case one.Name == "visible":
			subject += ".first()"
		case matcher == "":
			matcher = fmt.Sprintf("toHaveAttribute(%s, %s)", w.Text(strings.TrimPrefix(one.Name, "attribute ")), expected)
		}
		statements = append(statements, export.Await("expect(%s).%s", subject, matcher)...)
	}
	return statements
}
