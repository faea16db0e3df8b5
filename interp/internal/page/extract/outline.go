package extract

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

// Outline is how the page's main list is built, for a caller that knows only the names of the fields that it wants.
type Outline struct {
	inpage.Listing
	// IsTable says that the parts are the columns that extract gives without fields.
	IsTable bool
}

// OutlineOf waits for the page to have a list.
func OutlineOf(ctx context.Context, env *contract.Env) (outline Outline, err error) {
	reader := Reader{Env: env}
	if reader.Target, err = MainList(ctx, env); err != nil {
		return outline, err
	}
	if outline.Listing, err = inpage.ReadListing.Call(ctx, env.Tab.Frame(), nil); err != nil {
		return outline, err
	}
	table, err := reader.Read(ctx)
	if isItems := slices.Index(table.Columns, "text") == 0 && len(table.Columns) <= 2; isItems && len(outline.Parts) > 0 {
		return outline, err
	}
	outline.Parts, outline.IsTable = nil, slices.Index(table.Columns, "text") != 0
	for i, header := range table.Columns {
		part := inpage.RecordPart{Path: strconv.Itoa(i), Marks: header, Selector: fmt.Sprintf(":scope > :nth-child(%d)", i+1)}
		if !outline.IsTable {
			part.Selector, part.Names = []string{"", "a@href"}[min(i, 1)], i == 0
		}
		if sample := slices.IndexFunc(table.Rows, func(row []string) bool { return row[i] != "" }); sample >= 0 {
			part.Text = table.Rows[sample][i]
		}
		outline.Parts = append(outline.Parts, part)
	}
	return outline, err
}
