package auth

import (
	"context"
	"errors"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/state"
)

func storageCommands() (table cli.Table) {
	for _, area := range []string{"local", "session"} {
		name := "storage " + area
		table = append(table, cli.Spec{
			Name: name, Command: &storage{area: area}, Effects: cli.Effects(cli.Secret), Categories: []string{"state"},
			Summary:  "Read or change the current frame's " + area + "Storage",
			Examples: []string{name, name + " set theme dark", name + " get theme"},
		})
	}
	return table
}

type storage struct {
	contract.Reading
	Operation string  `arg:"" optional:"" help:"get (default), set or clear; or a key to get"`
	Key       *string `arg:"" optional:""`
	Value     *string `arg:"" optional:"" typed:""`
	area      string
}

func (c *storage) Validate() error {
	if !slices.Contains([]string{"", "get", "set", "clear"}, c.Operation) && c.Key == nil {
		c.Operation, c.Key = "get", new(c.Operation)
	}
	valid := map[string]bool{"": true, "get": c.Value == nil, "set": c.Value != nil, "clear": c.Key == nil}
	if !valid[c.Operation] {
		return errors.New("write get [KEY], set KEY VALUE or clear")
	}
	return nil
}

func (c *storage) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	request := inpage.StorageRequest{Area: c.area, Clear: c.Operation == "clear"}
	if c.Operation == "set" {
		request.Set = []state.Item{{Name: *c.Key, Value: *c.Value}}
	}
	if c.Operation == "clear" && c.area == "local" {
		// In the person's own browser, this would delete their data.
		if err := env.Need(drivers.PrivateCookies); err != nil {
			return output.Result{}, err
		}
	}
	held, err := inpage.WebStorage(ctx, env.Tab.Frame(), request)
	if err != nil {
		return output.Result{}, err
	}
	if held == nil {
		return output.Result{}, drivers.Errorf(codes.WrongState, "this page has no storage").Try("open URL first")
	}
	items := map[string]string{}
	for _, item := range held.Items {
		items[item.Name] = item.Value
	}
	switch {
	case c.Operation == "set":
		return output.Done(setField{true}), nil
	case c.Operation == "clear":
		return output.Done(clearedField{true}), nil
	case c.Key == nil:
		return output.Listing(dataField{items}, output.Pairs(items), "empty"), nil
	}
	var value *string
	if text, present := items[*c.Key]; present {
		value = &text
	}
	return output.QuoteOrNull(storageResult{Key: *c.Key, Value: value}, value), nil
}
