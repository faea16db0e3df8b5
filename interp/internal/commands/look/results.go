package look

import (
	"encoding/json"

	"github.com/agentbrowser/agent-browser/drivers"
)

// These are the JSON that the commands print. A released field may not be removed or renamed.

type textDiff struct {
	Additions int    `json:"additions"`
	Changed   bool   `json:"changed"`
	Diff      string `json:"diff"`
	Removals  int    `json:"removals"`
	Unchanged int    `json:"unchanged"`
}

// pagesDiff also has the names that `diff url` gives two of its figures.
type pagesDiff struct {
	textDiff
	Deletions int  `json:"deletions"`
	Identical bool `json:"identical"`
}

type pixelsDiff struct {
	DiffPath           *string       `json:"diffPath"`
	DifferentPixels    int           `json:"differentPixels"`
	DimensionMismatch  *sizeMismatch `json:"dimensionMismatch"`
	Match              bool          `json:"match"`
	MismatchPercentage float64       `json:"mismatchPercentage"`
	TotalPixels        int           `json:"totalPixels"`
}

type sizeMismatch struct {
	Actual   pictureSize `json:"actual"`
	Expected pictureSize `json:"expected"`
}

type pictureSize struct {
	Height int `json:"height"`
	Width  int `json:"width"`
}

type readResult struct {
	Content     string `json:"content"`
	ContentType string `json:"contentType"`
	FinalURL    string `json:"finalUrl"`
	Source      string `json:"source"`
	Status      int    `json:"status,omitzero"`
	Truncated   bool   `json:"truncated"`
	URL         string `json:"url"`
}

type annotation struct {
	Box    drivers.Rect `json:"box"`
	Name   string       `json:"name"`
	Number int          `json:"number"`
	Ref    string       `json:"ref"`
	Role   string       `json:"role"`
}

type refNode struct {
	Name string `json:"name"`
	Role string `json:"role"`
}

// baseline is the first revision under --delta.
type baseline struct {
	Kind     string             `json:"kind"`
	Refs     map[string]refNode `json:"refs"`
	Revision int                `json:"revision"`
	Tree     string             `json:"tree"`
}

// revision is a later one.
type revision struct {
	BaseRevision int         `json:"baseRevision"`
	Changes      []refChange `json:"changes,omitzero"`
	Kind         string      `json:"kind"`
	Revision     int         `json:"revision"`
	TreeChange   *splice     `json:"treeChange,omitzero"`
}

type refChange struct {
	Node *refNode `json:"node,omitzero"`
	Op   string   `json:"op"`
	Ref  string   `json:"ref"`
}

type splice struct {
	DeleteCount int      `json:"deleteCount"`
	Lines       []string `json:"lines"`
	StartLine   int      `json:"startLine"`
}

type diffPathField struct {
	DiffPath string `json:"diffPath"`
}

type diffURLsResult struct {
	Diff      pagesDiff `json:"diff"`
	Snapshot1 string    `json:"snapshot1"`
	Snapshot2 string    `json:"snapshot2"`
	URL1      string    `json:"url1"`
	URL2      string    `json:"url2"`
}

type screenshotDiffField struct {
	ScreenshotDiff pixelsDiff `json:"screenshotDiff"`
}

type pagesField struct {
	Pages int `json:"pages"`
}

type moreField struct {
	More bool `json:"more"`
}

type extractResult struct {
	Columns []string `json:"columns"`
	Count   int      `json:"count"`
}

type pathField struct {
	Path string `json:"path"`
}

type rowsField struct {
	Rows []json.RawMessage `json:"rows"`
}

type csvField struct {
	CSV string `json:"csv"`
}

type warningField struct {
	Warning string `json:"warning"`
}

type getTextResult struct {
	Origin string `json:"origin"`
	Text   string `json:"text"`
}

type getHTMLResult struct {
	HTML   string `json:"html"`
	Origin string `json:"origin"`
}

type getValueResult struct {
	Origin string `json:"origin"`
	Value  string `json:"value"`
}

type getAttributeResult struct {
	Origin string  `json:"origin"`
	Value  *string `json:"value"`
}

type titleField struct {
	Title string `json:"title"`
}

type urlField struct {
	URL string `json:"url"`
}

type getCountResult struct {
	Count    int    `json:"count"`
	Selector string `json:"selector"`
}

type getBoxResult struct {
	Height float64 `json:"height"`
	Width  float64 `json:"width"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
}

type stylesField struct {
	Styles map[string]string `json:"styles"`
}

type isVisibleResult struct {
	Origin  string `json:"origin"`
	Visible bool   `json:"visible"`
}

type isEnabledResult struct {
	Enabled bool   `json:"enabled"`
	Origin  string `json:"origin"`
}

type isCheckedResult struct {
	Checked bool   `json:"checked"`
	Origin  string `json:"origin"`
}

type screenshotResult struct {
	Changed          bool    `json:"changed"`
	PixelChangeRatio float64 `json:"pixelChangeRatio"`
	Revision         int     `json:"revision"`
	Threshold        float64 `json:"threshold"`
}

type truncatedField struct {
	Truncated bool `json:"truncated"`
}

type annotationsField struct {
	Annotations []annotation `json:"annotations"`
}

type originField struct {
	Origin string `json:"origin"`
}

type snapshotField struct {
	Snapshot baseline `json:"snapshot"`
}

type takeSnapshotResult struct {
	Refs        map[string]refNode `json:"refs"`
	RemovedRefs []string           `json:"removedRefs"`
	Snapshot    string             `json:"snapshot"`
}

type deltaResult struct {
	Origin   string   `json:"origin"`
	Snapshot revision `json:"snapshot"`
}
