package form

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Describe spells what a control would send, a line for each field: those that show, and those that its form has besides.
// Without fields, the text around the control says what it is for.
func Describe(ctx context.Context, sender *snapshot.Item, fields []*snapshot.Item) (lines []string, err error) {
	var empty []string
	args := inpage.PayloadArgs{Control: sender.Element.Key}
	for _, field := range fields {
		name := cmp.Or(strings.TrimRight(field.Called(), " :"), field.Role)
		switch args.Fields = append(args.Fields, field.Element.Key); {
		case field.Checked && field.Record != nil && field.Record.String() != field.Called():
			lines = append(lines, fmt.Sprintf("%s in %q: yes", name, shorten.To(field.Record.String(), 120)))
		case field.Checked:
			lines = append(lines, name+": yes")
		case field.Value != "" && field.Value != field.Called() && !describe.IsToggle(field):
			lines = append(lines, name+": "+strings.ReplaceAll(field.Value, "\n", `\n`))
		case field.Role != "radio":
			empty = append(empty, shorten.To(name, 30))
		}
	}
	payload, err := inpage.ReadPayload.Call(ctx, sender.Element.Frame.(*session.Frame), args)
	if len(lines) == 0 && sender.Record == nil && payload.Around != "" {
		lines = append(lines, shorten.To(payload.Around, 1000))
	}
	if len(empty) > 0 {
		lines = append(lines, "empty or off: "+strings.Join(slices.Compact(empty), ", "))
	}
	for _, field := range payload.Unseen {
		lines = append(lines, field.Name+" (not shown): "+field.Value)
	}
	return lines, err
}
