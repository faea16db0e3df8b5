package markdown

import (
	"strings"
	"testing"
)

const (
	install = "## Install\n\n```\n# not a heading\n```\n\n### Linux\n\nUse apt."
	usage   = "## Usage\n\nRead [the **full** guide](/guide) first."
	manual  = "Preface\n\n# Manual\n\n" + install + "\n\n" + usage
)

func TestOutline(t *testing.T) {
	for filter, want := range map[string]string{"": "- Manual\n  - Install\n    - Linux\n  - Usage", "LINUX": "    - Linux", "apt": ""} {
		if got := Outline(manual, filter); got != want {
			t.Errorf("%q: got %q, want %q", filter, got, want)
		}
	}
}

func TestFilter(t *testing.T) {
	filler, rows := strings.Repeat("Filler.\n\n", 300), strings.Repeat("| other |\n", 300)
	for _, c := range []struct{ name, document, filter, want string }{
		{"a heading brings its subsections", manual, "INSTALL", install},
		{"a mention brings its section", manual, "apt", "### Linux\n\nUse apt."},
		{"before any heading", manual, "preface", "Preface"},
		{"a phrase through markup", manual, "read the full guide first", usage},
		{"no match", manual, "windows", ""},
		{"a long section", "# A\n\n" + filler + "Tea\n\nA drink.\n\n" + filler, "tea", "# A\n\n…\n\nTea\n\nA drink.\n\n…"},
		{"a long table", "| Name |\n| --- |\n" + rows + "| tea |\n" + rows, "tea", "| Name |\n| --- |\n…\n| tea |\n…"},
	} {
		if got := Filter(c.document, c.filter); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
