package cli

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

type fill struct {
	Target string `arg:"" help:"Where to type"`
	Text   string `arg:"" optional:""`
	Clear  bool   `short:"c" help:"Empty it first"`
	Quiet  bool   `short:"q" hidden:""`
	Key    string `short:"k" aliases:"then" default:"Tab" placeholder:"NAME" help:"Key to press after"`
}

type upload struct {
	Files []string `arg:""`
	To    string   `required:""`
}

var table = append(
	Group("Act",
		Spec{Name: "fill", Aliases: []string{"type in"}, Summary: "Fill a field", Details: "It waits.", Examples: []string{"fill @e1 hi"},
			Effects: []Effect{Interact, Secret}, Command: &fill{}},
		Spec{Name: "upload", Summary: "Send files", Outside: true, Command: &upload{}},
		Spec{Name: "chat", Instead: "use your own model"}),
	Group("Tabs",
		Spec{Name: "tab", Command: &struct{}{}},
		Spec{Name: "tab new", Summary: "Open a tab", Command: &struct{}{}},
		Spec{Name: "tab close", Summary: "Close a tab", Command: &struct{}{}})...)

// words splits at spaces, and then turns each _ into one.
func words(line string) []string {
	split := strings.Split(line, " ")
	for i, word := range split {
		split[i] = strings.ReplaceAll(word, "_", " ")
	}
	return split
}

func parse(line string) (Parsed, error) {
	spec, rest := table.Find(words(line))
	if spec == nil {
		return Parsed{}, table.Unknown(rest)
	}
	return spec.Parse(rest)
}

func TestFindTakesTheLongestName(t *testing.T) {
	for line, want := range map[string]string{"tab new a": "tab new [a]", "tab 2": "tab [2]", "type in a b": "fill [a b]"} {
		if spec, rest := table.Find(words(line)); spec == nil || fmt.Sprint(spec.Name, " ", rest) != want {
			t.Errorf("%s: got %v, %v; want %s", line, spec, rest, want)
		}
	}
	if spec, _ := table.Find([]string{"tab new"}); spec != nil {
		t.Errorf("one quoted word named %s", spec.Name)
	}
}

func TestParse(t *testing.T) {
	for line, want := range map[string]fill{
		"fill a b":                {Target: "a", Text: "b", Key: "Tab"},
		"fill -cq a -k Enter":     {Target: "a", Clear: true, Quiet: true, Key: "Enter"},
		"fill a -q --clear=false": {Target: "a", Quiet: true, Key: "Tab"},
		"fill a --then=x=y":       {Target: "a", Key: "x=y"},
		"fill a --key=":           {Target: "a"},
		"fill a --key --json":     {Target: "a", Key: "--json"},
		"fill -5 -_first_item":    {Target: "-5", Text: "- first item", Key: "Tab"},
		"fill -- --clear --help":  {Target: "--clear", Text: "--help", Key: "Tab"},
	} {
		if parsed, err := parse(line); err != nil || *parsed.Command.(*fill) != want || parsed.Help || parsed.Globals != nil {
			t.Errorf("%s: got %+v, %v; want %+v", line, parsed.Command, err, want)
		}
	}
}

func TestParseSetsGlobalFlagsAndHelpApart(t *testing.T) {
	parsed, err := parse("type in --json a --timeout 50 -k Enter")
	got := strings.Join(parsed.Words, " ")
	for _, flag := range parsed.Globals {
		got += ", " + flag.Field.Name + "=" + flag.Value
	}
	if got != "fill a -k Enter, json=true, timeout=50" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	for _, line := range []string{"fill -h", "upload a --help"} {
		if parsed, err := parse(line); !parsed.Help || err != nil {
			t.Errorf("%s: got %+v, %v", line, parsed, err)
		}
	}
}

const fillUsage = "fill TARGET [TEXT] [-c|--clear] [-k|--key NAME]"

func TestUsageErrorsSayWhatToTry(t *testing.T) {
	for _, c := range []struct{ line, message, hint string }{
		{"fill", `expected "<target>"`, fillUsage},
		{"fill a b c d", "fill got 2 arguments too many", fillUsage},
		{"fill a --key", "--key needs a value", fillUsage},
		{"fill a --timeout", "--timeout needs a value", fillUsage},
		{"fill a --cleer=1", "unknown flag --cleer", "--clear"},
		{"fill a --heded", "unknown flag --heded", "--headed"},
		{"fill a -x", "unknown flag -x", fillUsage + " (put -- before text that starts with a dash)"},
		{"upload a b c", "missing flags: --to", "upload FILES… --to TO"},
		{"chat", "leaves out", "use your own model"},
		{"Fil a", `unknown command "Fil"`, "fill"},
		{"frobnicate", `unknown command "frobnicate"`, "help"},
	} {
		_, err := parse(c.line)
		if usage, ok := errors.AsType[*UsageError](err); !ok || !strings.Contains(err.Error(), c.message) || usage.Hint != c.hint {
			t.Errorf("%s: got %#v, want %q and %q", c.line, err, c.message, c.hint)
		}
	}
}

func TestUnknownSubcommands(t *testing.T) {
	for line, want := range map[string]UsageError{
		"tab clos":       {`unknown command "tab clos"`, "tab close"},
		"tab frobnicate": {"tab needs a subcommand", "tab new|close"},
	} {
		if got, _ := errors.AsType[*UsageError](table.Unknown(words(line))); got == nil || *got != want {
			t.Errorf("%s: got %#v", line, got)
		}
	}
}

func TestCompleteOffersOnlyWhatIsAdvertised(t *testing.T) {
	for line, want := range map[string]string{
		"": "fill upload tab", "tab ": "new close", "--session s --restore tab c": "close", "fill ": "",
		"--heade": "--headed --headers", "fill a --cl": "--clear", "fill a --qu": "", "chat --js": "--json",
	} {
		if got := strings.Join(table.Complete(words(line)), " "); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func expectParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestHelp(t *testing.T) {
	for topic, want := range map[string]string{
		"":      "\nAct\n  fill, upload\n\nTabs\n  tab new|close\n",
		"flags": "\n  --max-output CHARS  ",
		"tab":   "tab new\n  Open a tab.\ntab close\n  Close a tab.",
		"type in": fillUsage + "\n  Fill a field. It waits.\n  TARGET         Where to type\n  -c|--clear     Empty it first\n" +
			"  -k|--key NAME  Key to press after\n  e.g. fill @e1 hi",
	} {
		text, err := table.Help(strings.Fields(topic))
		if err != nil {
			t.Errorf("%q: %v", topic, err)
		}
		expectParts(t, text, want)
	}
	if text, err := table.Help([]string{"chat"}); err == nil {
		t.Errorf("a command that is left out has help: %s", text)
	}
}

func TestReference(t *testing.T) {
	expectParts(t, table.Reference(),
		"## Act\n\n### fill\n\n`"+fillUsage+"`\n\nFill a field. It waits. Also: `type in`. Effect: interact, secret.\n",
		"- `-c|--clear`: Empty it first\n", "```sh\nagent-browser fill @e1 hi\n```", "Send files. Not in a command string.",
		"| `--max-output CHARS` | `MAX_OUTPUT` | `maxOutput` * |", "| `--profile DIR\\|NAME` † |", "|  | `ENCRYPTION_KEY` |  |")
}

func TestAParseOwesNothingToEarlierOnes(t *testing.T) {
	first, err := parse("upload a b --to here")
	if err != nil {
		t.Fatal(err)
	}
	for _, incomplete := range []string{"upload c", "upload --to there"} {
		if _, err := parse(incomplete); err == nil {
			t.Errorf("%q was accepted", incomplete)
		}
	}
	second, _ := parse("upload d --to there")
	if got := fmt.Sprint(first.Command, second.Command); got != "&{[a b] here} &{[d] there}" {
		t.Errorf("the two parses hold %s", got)
	}

	_, _ = parse("fill a text -c -k Enter")
	if plain, _ := parse("fill b"); *plain.Command.(*fill) != (fill{Target: "b", Key: "Tab"}) {
		t.Errorf("got %+v", plain.Command)
	}
}
