package inpage

import "github.com/agentbrowser/agent-browser/interp/internal/words/locator"

// Rows: extract.js and paging.js.
var (
	MainList   = Function[None, locator.Part]{"mainList"}
	Extract    = ElementFunction[ExtractArgs, Rows]{"extract"}
	ScrollRows = ElementFunction[ScrollTop, bool]{"scrollRows"}
	PagerState = ElementFunction[None, Pager]{"pagerState"}
	PageNumber = ElementFunction[None, string]{"pageNumber"}
)

// Pager is the state of a "next" control.
type Pager string

// The states of a pager.
const (
	PagerOn      Pager = "on"
	PagerOff     Pager = "off"
	PagerMissing Pager = "missing"
)

type (
	// ExtractArgs has a selector for each column, if they are chosen, and what goes between a column's several matches.
	ExtractArgs struct {
		Fields []string
		Join   string
		// Controls asks for those of each row.
		Controls bool
	}
	// Rows are those of a table, or the items of a list.
	Rows struct {
		// Cells has each row as it is written: Headers rows at the start, and Footers at the end, which sum up one page.
		Cells            [][]Cell
		Headers, Footers int
		// Places has one for each of the other rows.
		Places []RowPlace
		View   RowView
		// Pending says that there is only a placeholder, such as "Loading…"; Busy, that the list has aria-busy.
		Pending, Busy bool
		// Timer says that the page has set one, and Redrawn that it has replaced the first row, since the last reading.
		Timer, Redrawn bool
		// Unmatched and Crowded are the fields that no item has a value for, and that one has several for.
		Unmatched, Crowded []int
		// Controls has those of each row that has a place, if they were asked for. Their keys are of Document.
		Controls [][]RowControl
		Document string
	}
	// RowControl is a control of a row. One that is the row itself is named "row".
	RowControl struct {
		Key  int
		Name string
	}
	// Cell spans so many columns and rows.
	Cell struct {
		Text          string
		Columns, Rows int
	}
	// RowPlace is where a row is in what scrolls it, and whether it has aria-busy.
	RowPlace struct {
		Top, Bottom float64
		Busy        bool
		// Element numbers the row's element, from 1.
		Element int
	}
	// RowView is the part of a list that is in view, measured as its rows are. Length is that of all that scrolls.
	RowView struct {
		Top, Height, Length float64
		AtEnd               bool
	}
	// ScrollTop is where the view of the rows that were last extracted is to begin.
	ScrollTop struct{ Top float64 }
)
