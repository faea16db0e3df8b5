package main_test

import (
	"context"
	"flag"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/cmd/agent-browser/internal/local"
	seam "github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/chrome"
	extensiondriver "github.com/agentbrowser/agent-browser/drivers/extension"
	"github.com/agentbrowser/agent-browser/drivers/playwright"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/testsite"
	"github.com/agentbrowser/agent-browser/interp"
)

var update = flag.Bool("update", false, "rewrite the generated docs")

func commandTable() (all cli.Table) {
	interp.New().Run(host.With(context.Background(), host.Info{Commands: local.Commands(), Inspect: func(table cli.Table) { all = table }}),
		interp.Call{})
	return all
}

func abilityTable() string {
	table := "| Ability | chrome | chrome, attached | extension | extension, Firefox | playwright | playwright, Firefox " +
		"| playwright, server |\n|---|---|---|---|---|---|---|---|\n"
	for _, ability := range seam.Abilities() {
		table += "| " + string(ability)
		for _, has := range [][]seam.Ability{
			chrome.New().Abilities(seam.Options{}), chrome.New().Abilities(seam.Options{CDP: "9222"}),
			extensiondriver.New().Abilities(seam.Options{}),
			extensiondriver.New().Abilities(seam.Options{Browser: "firefox"}), playwright.New().Abilities(seam.Options{}),
			playwright.New().Abilities(seam.Options{Browser: "firefox"}),
			playwright.New().Abilities(seam.Options{PlaywrightServer: "ws://"}),
		} {
			cell := " | no"
			if slices.Contains(has, ability) {
				cell = " | yes"
			}
			table += cell
		}
		table += " |\n"
	}
	return table
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestGeneratedDocs(t *testing.T) {
	reference := commandTable().Reference()
	for path, want := range map[string]string{
		"../../docs/commands.md":                           reference,
		"../../skill/agent-browser/references/commands.md": reference,
		"../../docs/drivers.md": regexp.MustCompile(`(?m)^\| Ability .*\n(\|.*\n)*`).
			ReplaceAllLiteralString(read(t, "../../docs/drivers.md"), abilityTable()),
	} {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if read(t, path) != want {
			t.Errorf("%s is stale; run make docs", path)
		}
	}
}

func TestSkillIsShort(t *testing.T) {
	text := read(t, "../../skill/agent-browser/SKILL.md")
	if words := len(strings.Fields(text)); words >= 1500 || !strings.HasPrefix(text, "---\nname: agent-browser\ndescription: ") {
		t.Errorf("SKILL.md has %d words, or lacks its front matter", words)
	}
}

// examples returns the arguments of each agent-browser line in the docs' shell blocks, as a real shell splits them.
func examples(t *testing.T) (all [][]string) {
	seen := map[string]bool{}
	for _, pattern := range []string{"README.md", "docs/*.md", "skill/*/*.md", "skill/*/references/*.md"} {
		paths, _ := filepath.Glob("../../" + pattern)
		for _, path := range paths {
			for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(read(t, path), -1) {
				for line := range strings.Lines(block[1]) {
					if arguments, ours := strings.CutPrefix(line, "agent-browser "); ours && !seen[line] {
						split, err := exec.Command("sh", "-c", `printf '%s\0' `+arguments).Output()
						if err != nil {
							t.Fatalf("%s: %q: %v", path, line, err)
						}
						seen[line], all = true, append(all, strings.Split(strings.TrimSuffix(string(split), "\x00"), "\x00"))
					}
				}
			}
		}
	}
	return all
}

func TestEveryExampleParses(t *testing.T) {
	table, dir := commandTable(), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "policy.json"), []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, spec := range table {
		if spec.Summary != "" && len(spec.Examples) == 0 {
			t.Errorf("%s has no example", spec.Name)
		}
	}
	for _, args := range examples(t) {
		_, words, _ := config.TakeLeadingFlags(args, table.IsVerb)
		if spec, rest := local.Commands().Find(words); spec != nil {
			if _, err := spec.Parse(rest); err != nil {
				t.Errorf("%q: %v", args, err)
			}
			continue
		}
		var complaint strings.Builder
		call := interp.Call{Args: args, Dir: dir, Env: []string{"HOME=" + dir}, Stdout: &complaint, Stderr: &complaint}
		if interp.New().Run(host.With(t.Context(), host.Info{CheckOnly: true}), call) != 0 {
			t.Errorf("%q: %s", args, &complaint)
		}
	}
}

// needsMore matches the examples that the fixture site cannot serve: they name a file, a secret, an ID or a
// part of a page that it lacks, or a browser or setup of the reader's own.
var needsMore = regexp.MustCompile(`--(driver|cdp|grid|auto-connect|playwright-server|headed|state|secret|` +
	`each|action-policy|allowed-domains|workspace|restore|browser)\b|` +
	`^(secret (set|delete)|auth (save|login|show|delete)|flow (run|show|delete|export|save|install|remove|link|index)|` +
	`task (answer|resume|status|wait|result|trace|pause|abort|save)|task Book|task Delete|ask How|` +
	`a11y|webmcp (invoke|result|cancel)|debug (break|stack|eval|step|resume)|script (source|patch)|` +
	`network (initiator|replay|har (diff|assert|serve))|` +
	`handoff|network allow|state rename|expand|collapse|js --file|run |connect|confirm|deny|drag|upload|download|network request |` +
	`cookies set --curl|set certificate)|~save|1234\.5|Order placed|--url \*\*/home`)

func TestExamplesRunOnTheFixtureSite(t *testing.T) {
	t.Parallel()
	user, site := newUser(t), httptest.NewServer(&testsite.Site{})
	defer site.Close()
	ran := 0
	for _, args := range examples(t) {
		if args[0] == "-B" {
			args = args[1:]
		}
		_, words, _ := config.TakeLeadingFlags(args, commandTable().IsVerb)
		if spec, _ := local.Commands().Find(words); spec != nil || needsMore.MatchString(strings.Join(args, " ")) {
			continue
		}
		for i, arg := range args {
			args[i] = regexp.MustCompile(`(^|[ "])example\.com`).ReplaceAllString(arg, "${1}"+site.URL)
		}
		reset := "open " + site.URL + "/home && open " + site.URL + "/login && snapshot -i"
		if args[0] == "forward" {
			reset += " && back"
		}
		if _, err := user.Run(reset); err != nil {
			t.Fatal(err)
		}
		if _, err := user.Run(args...); err != nil {
			t.Error(err)
		}
		if ran++; regexp.MustCompile(`^(set|tab|window|keydown|mouse|network|flow|addinitscript|--report)`).MatchString(args[0]) {
			// Another session keeps the browser running, which saves a launch.
			_, _ = user.Run("--session", "keeper", "open")
			_, _ = user.Run("close")
		}
	}
	if err := finish(user); err != nil || ran < 80 {
		t.Errorf("%d examples ran: %v", ran, err)
	}
}
