package interact

import (
	"fmt"
	"slices"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

func findCommands() cli.Table {
	return cli.Table{{
		Name: "find", Command: &find{}, Summary: "Act on an element found by its role, text, label or position",
		Details:  "It is shorthand for the action with a locator as its target, and has that action's effects.",
		Examples: []string{"find role button hover --name 'Sign in'", "find label Email fill ada@example.com", "find nth 1 li text"},
	}}
}

type find struct {
	By    string   `arg:"" enum:"role,text,label,placeholder,alt,title,testid,first,last,nth" help:"role, text, label, placeholder, alt, title or testid; first or last, of a selector; or nth N, from 0"`
	Value string   `arg:""`
	Then  []string `arg:"" optional:"" name:"action" help:"click (default), dblclick, hover, focus, check, uncheck, text, or fill, type or select with a value"`
	Name  string   `help:"With role: the accessible name"`
	Exact bool     `help:"Match the whole text, in its case"`
}

func (c *find) Expand() ([]string, error) {
	steps, then := []locator.Part{{Kind: c.By, Value: c.Value, Name: c.Name, Exact: c.Exact}}, c.Then
	if index, byPosition := map[string]string{"first": "0", "last": "-1", "nth": c.Value}[c.By]; byPosition {
		selector := c.Value
		if c.By == "nth" && len(then) > 0 {
			selector, then = then[0], then[1:]
		}
		target, err := locator.Parse(selector)
		lacksSelector := c.By == "nth" && len(c.Then) == 0
		isLocator := err == nil && target.Ref == 0
		if !isLocator || lacksSelector || c.Exact {
			return nil, &cli.UsageError{Message: "find " + c.By + " takes a selector", Hint: "find first li click, or find nth 2 li click"}
		}
		steps = append(target.Parts, locator.Part{Kind: "nth", Value: index})
	}
	if c.Name != "" && c.By != "role" {
		return nil, &cli.UsageError{Message: "--name goes with find role", Hint: "find role button --name Save"}
	}
	action := []string{"click"}
	if len(then) > 0 {
		action, then = []string{then[0]}, then[1:]
	}
	if action[0] == "text" {
		action = []string{"get", "text"}
	} else if !slices.Contains([]string{"click", "dblclick", "hover", "focus", "check", "uncheck", "fill", "type", "select"}, action[0]) {
		return nil, &cli.UsageError{Message: fmt.Sprintf("find has no action %q", shorten.To(action[0], 40)),
			Hint: "help find; quote a value that has spaces"}
	}
	if slices.ContainsFunc(then, cli.LooksLikeFlag) {
		action = append(action, "--")
	}
	return slices.Concat(action, []string{locator.Of(steps...).String()}, then), nil
}
