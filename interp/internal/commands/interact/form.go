package interact

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/form"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

func formCommands() cli.Table {
	return cli.Table{{
		Name: "form", Command: &fillForm{}, Effects: cli.Effects(cli.Interact), Categories: []string{"fill"},
		Summary: "Set fields of any kind by their labels, and send the form",
		Details: "A box takes yes or no, a group of them the label of one, and a file field a path. Repeat a label to choose several. " +
			"All labels must be in one form or dialog. It is sent only if every field still has its value once all are set.",
		Examples: []string{"form email=ada@example.com tin=Large 'remember me=yes'",
			"form email=ada@example.com --secret password=shop --submit"},
	}}
}

// ownButton is what --submit is given when it stands alone.
const ownButton = "(own)"

type fillForm struct {
	contract.Unbounded
	Fields []string       `arg:"" optional:"" name:"label=value" typed:""`
	Secret []string       `sep:"none" placeholder:"LABEL=NAME" help:"Fill a stored secret (repeatable)"`
	Submit locator.Target `bare:"(own)" placeholder:"[TARGET]" help:"Then send it, by its one evident button unless one is given"`

	literal bool
}

var _ contract.WildcardUser = (*fillForm)(nil)

func (c *fillForm) TakeLiterally() { c.literal = true }

func (c *fillForm) pairs() (pairs []form.Pair, err error) {
	for i, written := range slices.Concat(c.Fields, c.Secret) {
		pair, ok := form.ReadPair(written, i >= len(c.Fields))
		if !ok {
			return nil, fmt.Errorf("field %d is not written as LABEL=VALUE; quote one that has spaces", i+1)
		}
		pairs = append(pairs, pair)
	}
	if len(pairs) == 0 {
		return nil, errors.New("give at least one LABEL=VALUE")
	}
	return pairs, nil
}

func (c *fillForm) Validate() error {
	_, err := c.pairs()
	return err
}

func (c *fillForm) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	pairs, _ := c.pairs()
	filler := form.Filler{Env: env, Literal: c.literal}
	fields, err := filler.Set(ctx, pairs)
	if button := c.Submit; err == nil && button.Given() {
		if button.String() == ownButton {
			button = locator.Target{}
		}
		err = filler.Submit(ctx, button)
	}
	return filler.Result.With(formResult{Fields: fields, Submitted: err == nil && c.Submit.Given()}), err
}
