package form

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/session"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Describe spells what a control would send, a line for each field: those that show, and those that its form has besides.
// Without fields, the text around the control says what it is for.
func Describe(ctx context.Context, sender *snapshot.Item, fields []*snapshot.Item) (lines []string, err error) {
	var empty []string
	args := inpage.PayloadArgs{Control: sender.Element.Key}
	for _, field := range fields {
		switch args.Fields = append(args.Fields, field.Element.Key); {
		case field.Checked:
			lines = append(lines, field.Called()+": yes")
		case field.Value != "" && field.Value != field.Called() && !describe.IsToggle(field):
			lines = append(lines, field.Called()+": "+strings.Join(strings.Fields(field.Value), " "))
		case field.Role != "radio":
			empty = append(empty, fmt.Sprintf("%.30s", field.Called()))
		}
	}
	payload, err := inpage.ReadPayload.Call(ctx, sender.Element.Frame.(*session.Frame), args)
	if len(lines) == 0 && sender.Record == nil && payload.Around != "" {
		lines = append(lines, fmt.Sprintf("%.1000s", payload.Around))
	}
	if len(empty) > 0 {
		lines = append(lines, "empty or off: "+strings.Join(slices.Compact(empty), ", "))
	}
	for _, field := range payload.Unseen {
		lines = append(lines, field.Name+" (not shown): "+field.Value)
	}
	return lines, err
}
