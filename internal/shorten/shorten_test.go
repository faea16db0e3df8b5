package shorten

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestToCountsCharactersAndMarksTheCut(t *testing.T) {
	for text, want := range map[string]string{"": "", "thé": "thé", "théé": "théé", "thééé": "thé…", "green tea": "gre…"} {
		if got := To(text, 4); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// A format's precision cuts without a mark, so the start of a secret would be printed.
func TestNoFormatCutsText(t *testing.T) {
	module, precision := os.DirFS("../.."), regexp.MustCompile(`%\.(\d+|\*)[sqv]`)
	for _, folder := range []string{"drivers", "interp", "snapshot", "state"} {
		err := fs.WalkDir(module, folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(module, path)
			if verb := precision.Find(source); verb != nil {
				t.Errorf("%s cuts text with %s; use shorten.To", path, verb)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
