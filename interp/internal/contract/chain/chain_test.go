package chain

import (
	"flag"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"
	"pgregory.net/rapid"
)

func TestParse(t *testing.T) {
	for source, want := range map[string]string{
		`a b && c || d ; e`:         `[{0 ["a" "b"]} {1 ["c"]} {2 ["d"]} {0 ["e"]}]`,
		"a &&\r\n b\n\nc;":          `[{0 ["a"]} {1 ["b"]} {0 ["c"]}]`,
		`a #id $x * u?a=1&b=2 '&&'`: `[{0 ["a" "#id" "$x" "*" "u?a=1&b=2" "&&"]}]`,
		`a "\d \" \\" '' x\ y"z"`:   `[{0 ["a" "\\d \" \\" "" "x yz"]}]`,
		"a \\\n b":                  `[{0 ["a" "b"]}]`,
	} {
		steps, err := Parse(source)
		var got []string
		for _, step := range steps {
			got = append(got, fmt.Sprintf("{%d %q}", step.When, step.Words))
		}
		if fmt.Sprint(got) != want || err != nil {
			t.Errorf("%q: got %v, %v; want %s", source, got, err, want)
		}
	}
}

func TestAWindowsPathKeepsItsBackslashes(t *testing.T) {
	for _, path := range []string{`C:\Users\me\a.png`, `d:\é\$x\`, `C:\.config\a`, `.\a.png`, `..\..\a`, `\\nas\share\a`, `--out=C:\a\b`} {
		if got := firstCommand("save " + path + " now && next"); !slices.Equal(got, []string{"save", path, "now"}) {
			t.Errorf("%s became %q", path, got)
		}
	}
	for source, want := range map[string]string{
		`C:\\My\ Files\\a`: `C:\My Files\a`, `"C:\My Files\a"`: `C:\My Files\a`, `"\\nas\my share"`: `\\nas\my share`,
		`\\\\nas\\share`: `\\nas\share`, `a:\ b`: `a: b`, `\\bword\\b`: `\bword\b`, `.\*`: `.*`, `ab:\c`: `ab:c`,
	} {
		if got := firstCommand(source); !slices.Equal(got, []string{want}) {
			t.Errorf("%s became %q, want %s", source, got, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for source, want := range map[string]string{
		"a | b": "pipes", "a > f": "redirection", "a 2>&1": "redirection", "a & b": "lone &", "a &": "lone &", "a 'b": "quote", `a "b\`: "quote",
		"a &&": "after it", "|| a": "before it", "a ;; b": "before it", `a\`: "backslash",
		strings.Repeat("a;", MaxSteps+1): "10000 steps", strings.Repeat("a", MaxLength+1): "8 MB",
	} {
		if _, err := Parse(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", source, err, want)
		}
	}
}

func TestScriptLines(t *testing.T) {
	lines, err := ParseScript("# it's a comment\n\na #id\nb 'x\ny' &&\n  # between\n c\n  # end\nd")
	if got := fmt.Sprint(lines); got != "[{3 [{0 [a #id]}]} {4 [{0 [b x\ny]} {1 [c]}]} {9 [{0 [d]}]}]" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := ParseScript("a\n\nb 'open\nc"); err == nil || !strings.HasPrefix(err.Error(), "line 3:") {
		t.Errorf("got %v, want an error at line 3", err)
	}
}

func TestJoinedWordsComeBackFromUsAndFromTheShell(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a é'\"\\$`*#&|;<>\n\r\t-="))), 1, 5).Draw(t, "words")
		steps, err := Parse(Join(words...))
		if err != nil || len(steps) != 1 || !slices.Equal(steps[0].Words, words) {
			t.Fatalf("got %v, %v", steps, err)
		}
		printed, err := exec.Command("sh", "-c", `printf '%s\0' `+Join(words...)).Output()
		if err != nil || string(printed) != strings.Join(words, "\x00")+"\x00" {
			t.Fatalf("the shell got %q, %v", printed, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`open a && fill @e1 "x \" y" || b; c`, "a\\\n'b'\n# c", `"\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, _ = ParseScript(source)
		steps, _ := Parse(source)
		for _, step := range steps {
			again, err := Parse(Join(step.Words...))
			if err != nil || len(again) != 1 || !slices.Equal(again[0].Words, step.Words) {
				t.Fatalf("%q came back as %v, %v", step.Words, again, err)
			}
		}
	})
}

type difference struct {
	reason, example string
	ours, theirs    []string // nil for a refusal
	// pattern finds every source that has the difference, and some that do not.
	pattern *regexp.Regexp
}

var differencesFromShlex = []difference{
	{"# starts a selector, not a comment", "click #id", []string{"click", "#id"}, []string{"click"}, regexp.MustCompile(`(^|\s)#`)},
	{"a quoted backslash mostly stays", `"\d"`, []string{`\d`}, []string{"d"}, regexp.MustCompile("(?s)\".*\\\\[^\"\\\\$`]")},
	{"a backslash continues a line", "a\\\nb", []string{"ab"}, []string{"a\nb"}, regexp.MustCompile(`\\\r?(\n|$)`)},
	{"a Windows path keeps its backslashes", `C:\a`, []string{`C:\a`}, []string{"C:a"}, regexp.MustCompile(`(:|\.|` + server + `)\\`)},
	{"a newline ends the command", "a\nb", []string{"a"}, []string{"a", "b"}, regexp.MustCompile(`\n`)},
	{"an operator ends the command", "a;b", []string{"a"}, []string{"a;b"}, regexp.MustCompile(`;|&&|\|\|`)},
	{"what only a shell could do is refused", "a > b", nil, []string{"a", ">", "b"}, regexp.MustCompile(`[|<>]|(^|\s)&( |$)`)},
}

// firstCommand returns nil for a source that is refused, and no words for a blank one.
func firstCommand(source string) []string {
	steps, err := Parse(source)
	if err != nil {
		return nil
	}
	if len(steps) == 0 {
		return []string{}
	}
	return steps[0].Words
}

func TestDeliberateDifferencesFromShlex(t *testing.T) {
	for _, d := range differencesFromShlex {
		theirs, _ := shlex.Split(d.example)
		ours := firstCommand(d.example)
		if !slices.Equal(ours, d.ours) || !slices.Equal(theirs, d.theirs) || !d.pattern.MatchString(d.example) {
			t.Errorf("%s: we read %q and shlex %q", d.reason, ours, theirs)
		}
	}
}

func TestOtherwiseACommandIsReadAsShlexReadsIt(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	// Whole quotations are among the pieces, as lone quotes seldom pair up.
	pieces := append(strings.Split("aé  \t\r'\"\\$`*#&=-", ""), `''`, `""`, `'a "b'`, `"a 'b"`, `"\""`, `"\\"`, `"\$"`, `\ `, `\'`)
	sources := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 10), func(drawn []string) string { return strings.Join(drawn, "") })
	rapid.Check(t, func(t *rapid.T) {
		for _, source := range rapid.SliceOfN(sources, 50, 50).Draw(t, "sources") {
			if slices.ContainsFunc(differencesFromShlex, func(d difference) bool { return d.pattern.MatchString(source) }) {
				continue
			}
			theirs, err := shlex.Split(source)
			if ours := firstCommand(source); (ours == nil) != (err != nil) || err == nil && !slices.Equal(ours, theirs) {
				t.Fatalf("%q: we read %q; shlex read %q, %v", source, ours, theirs, err)
			}
		}
	})
}
