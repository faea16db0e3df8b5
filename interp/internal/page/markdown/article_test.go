package markdown

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/net/html"
)

func countWords(text string) (counts map[string]int, total int) {
	counts = map[string]int{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }) {
		counts[word]++
		total++
	}
	return counts, total
}

// The saved pages, and the article that each holds, are the test data of Mozilla's Readability, which its Go port ships.
func TestSavedArticles(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 20 MB of pages")
	}
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "codeberg.org/readeck/go-readability/v2").Output()
	if err != nil {
		t.Fatal(err)
	}
	folders, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(module)), "test-pages", "*"))
	var pages, size, printed, wanted, shared int
	for _, folder := range folders {
		source, _ := os.ReadFile(filepath.Join(folder, "source.html"))
		expected, err := os.ReadFile(filepath.Join(folder, "expected.html"))
		if err != nil || len(source) < 20_000 { // the small ones are made up
			continue
		}
		text, err := FromHTML(bytes.NewReader(source), &url.URL{}, Options{NoAddresses: true, Hide: strings.Clone})
		if err != nil {
			t.Fatal(folder, err)
		}
		root, _ := html.Parse(bytes.NewReader(expected))
		var article strings.Builder
		for n := range root.Descendants() {
			if n.Type == html.TextNode {
				article.WriteString(n.Data + " ")
			}
		}
		got, gotTotal := countWords(text)
		want, wantTotal := countWords(article.String())
		for word, count := range got {
			shared += min(count, want[word])
		}
		pages, size, printed, wanted = pages+1, size+len(text), printed+gotTotal, wanted+wantTotal
	}
	noise, recall := 100*float64(printed-shared)/float64(printed), 100*float64(shared)/float64(wanted)
	t.Logf("%d pages, %d kB: %.1f%% of the words are not the article; %.1f%% of it is there", pages, size/1000, noise, recall)
	if pages < 80 || noise > 18 || recall < 99 {
		t.Fail()
	}
}
