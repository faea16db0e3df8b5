package view

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// maxGaps is how many gaps a step tells of.
const maxGaps = 3

// PageGaps adds to the gaps that a page has found in itself the one that only the browser knows of.
func (v Viewer) PageGaps(gaps []inpage.Gap) []inpage.Gap {
	if v.Tab.CutShort() {
		gaps = slices.Insert(gaps, 0, inpage.Gap{Kind: "cut"})
	}
	return gaps
}

// WithGaps adds to a result that it is only a part. Beside data, which may go to a file, that is an aside.
func WithGaps(result output.Result, gaps []inpage.Gap, isData bool) output.Result {
	var remarks []string
	for _, gap := range gaps {
		if remark := describeGap(gap); !slices.Contains(remarks, remark) && len(remarks) < maxGaps {
			remarks = append(remarks, remark)
		}
	}
	if len(remarks) == 0 {
		return result
	}
	for _, remark := range remarks {
		if isData {
			result = result.Aside(output.Warning("%s", remark))
		} else {
			result = result.Note("%s", remark)
		}
	}
	return result.With(partialField{gaps})
}

func describeGap(gap inpage.Gap) string {
	part := fmt.Sprintf("%s %s, and more lie beyond", grouped(gap.Shown), gap.Kind)
	if gap.Total > 0 {
		about := ""
		if gap.Estimated {
			about = "about "
		}
		part = fmt.Sprintf("%s of %s%s %s", grouped(gap.Shown), about, grouped(gap.Total), gap.Kind)
	}
	switch gap.Kind {
	case "rows":
		return "a list shows only " + part + "; scroll it, or extract TARGET --all"
	case "columns":
		return "a grid shows only " + part + "; scroll right -s TARGET for others"
	case "lines":
		return "an editor shows only " + part + "; scroll it for others"
	case "matches":
		return "this is the first of " + grouped(gap.Total) + " matches; add >> nth=N or >> has=TEXT for another"
	case "editor":
		return "an editor shows only the lines in view; get value gives all"
	case "screen":
		return "a terminal or editor has only what is in view; if its text is missing, try screenshot"
	case "pdf":
		return "this is a PDF; read gives its text, and pdf PATH saves it"
	case "error":
		return "this is the browser's error page, not the site; try reload"
	case "cut":
		return "the connection broke before all of the page had come; try reload"
	}
	return "some of the page is not shown"
}

// grouped writes 2000 as 2,000.
func grouped(number int) string {
	if number < 1000 {
		return strconv.Itoa(number)
	}
	return fmt.Sprintf("%s,%03d", grouped(number/1000), number%1000)
}
