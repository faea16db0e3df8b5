package interact

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/form"
	"github.com/agentbrowser/agent-browser/interp/internal/locator"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
)

func formCommands() cli.Table {
	return cli.Table{{
		Name: "form", Command: &fillForm{}, Effects: cli.Effects(cli.Interact), Categories: []string{"fill"},
		Summary: "Set fields of any kind by their labels, and send the form",
		Details: "A box takes yes or no, a group of them the label of one, and a file field a path. Repeat a label to choose several. " +
			"It sends the form only if every field took its value.",
		Examples: []string{"form email=ada@example.com tin=Large 'remember me=yes'",
			"form email=ada@example.com --secret password=shop --submit"},
	}}
}

// ownButton is what --submit is given when it stands alone.
const ownButton = "(own)"

type fillForm struct {
	command.Unbounded
	Fields []string       `arg:"" optional:"" name:"label=value" typed:""`
	Secret []string       `sep:"none" placeholder:"LABEL=NAME" help:"Fill a stored secret (repeatable)"`
	Submit locator.Target `bare:"(own)" placeholder:"[TARGET]" help:"Then send it, by its own button unless one is given"`
}

func (c *fillForm) entries() (entries []form.Entry, err error) {
	for i, pair := range slices.Concat(c.Fields, c.Secret) {
		label, value, found := strings.Cut(pair, "=")
		if label = strings.TrimSpace(strings.TrimPrefix(label, "~")); !found || label == "" {
			return nil, fmt.Errorf("field %d is not written as LABEL=VALUE; quote one that has spaces", i+1)
		}
		known := slices.IndexFunc(entries, func(entry form.Entry) bool { return strings.EqualFold(entry.Label, label) })
		switch {
		case i >= len(c.Fields):
			entries = append(entries, form.Entry{Label: label, Secret: value, Values: []string{""}})
		case known >= 0:
			entries[known].Values = append(entries[known].Values, value)
		default:
			entries = append(entries, form.Entry{Label: label, Values: []string{value}})
		}
	}
	if len(entries) == 0 {
		return nil, errors.New("give at least one LABEL=VALUE")
	}
	return entries, nil
}

func (c *fillForm) Validate() error {
	_, err := c.entries()
	return err
}

func (c *fillForm) Run(ctx context.Context, env *command.Env) (output.Result, error) {
	entries, _ := c.entries()
	filler := form.Filler{Env: env}
	err := filler.Set(ctx, entries)
	if button := c.Submit; err == nil && button.Given() {
		if button.String() == ownButton {
			button = locator.Target{}
		}
		err = filler.Submit(ctx, button)
	}
	return filler.Result.With(formResult{Fields: len(entries), Submitted: err == nil && c.Submit.Given()}), err
}
