package main_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/testrig"
	"github.com/agentbrowser/agent-browser/internal/testsite"
)

// releases has a folder for each release; see its README.md.
const releases = "internal/released/testdata"

var record = flag.String("record", "", "store the replies of this checkout's bin/agent-browser as those of the release of this name")

// stepFiles are what the steps read.
var stepFiles = map[string]string{
	"job.ab":                          "get title\nget count li\n",
	"people.csv":                      "email\nbob@example.com\n",
	"policy.json":                     `{"deny": ["eval"]}`,
	".agent-browser/flows/failing.ab": "# flow: 1\n# sites: a.localhost\n# access: read\n\neval 'throw 1'\n",
	".agent-browser/flows/renamed.ab": "# flow: 1\n# sites: a.localhost\n\nclick 'role=button[name=\"count!\"]' --timeout 500\n",
	"asking.json":                     `{"allowedDomains": ["a.localhost"], "allowlistAsk": true}`,
	"commands/title.ab": "# flow: 2\n# description: Read a title\n# sites: {{site}}\n# access: read\n# param: site url\n\n" +
		"open {{site}}\nget title\n",
}

var (
	// Which headers there are is up to the browser, and whether a page settles in time up to the machine.
	headerName = regexp.MustCompile(`([hH]eaders)\.[^:]+`)
	unsteady   = regexp.MustCompile(`\bsettled:`)
	printedIDs = map[string]*regexp.Regexp{
		"REQUEST":      regexp.MustCompile(`"requestId":"(.*?)"`),
		"CONFIRMATION": regexp.MustCompile(`"confirmation_id":"(.*?)"`),
		"TASK":         regexp.MustCompile(`"(?:task|id)":"(t\w{5})"`),
		"INVOCATION":   regexp.MustCompile(`"invocationId":"(.*?)"`),
	}
)

// stepper makes the calls of steps.txt, in one home.
type stepper struct {
	*testrig.User
	variables map[string]string
}

func newStepper(t *testing.T) stepper {
	user, site := newUser(t), httptest.NewServer(&testsite.Site{Dir: filepath.Join(releases, "site")})
	t.Cleanup(site.Close)
	t.Cleanup(func() {
		if err := finish(user); err != nil {
			t.Error(err)
		}
	})
	for name, content := range stepFiles {
		writeFile(t, filepath.Join(user.Home, name), content)
	}
	const axe = "axe-core/axe.min.js"
	writeFile(t, filepath.Join(user.Home, ".agent-browser/a11y/node_modules", axe), read(t, filepath.Join(nodeModules, axe)))
	port := portOf(site.URL)
	return stepper{user, map[string]string{"SITE": "http://a.localhost:" + port, "OTHER": "http://b.localhost:" + port}}
}

// run returns a call's exit status, error codes, and each path and type in its JSON, led by the line's number after the first.
func (s stepper) run(t *testing.T, step string) (facts []string, printed string) {
	call := exec.Command("sh", "-c", `exec "$0" --json `+step, s.Program)
	call.Dir, call.Env = s.Home, slices.Clone(s.Env)
	for name, value := range s.variables {
		call.Env = append(call.Env, name+"="+value)
	}
	output, err := call.Output()
	if call.ProcessState == nil {
		t.Fatal(err)
	}
	printed, facts = string(output), []string{fmt.Sprint("exit=", call.ProcessState.ExitCode())}
	for i, line := range slices.Collect(strings.Lines(printed)) {
		var reply any
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			t.Fatalf("%s: %v: %s", step, err, line)
		}
		shape, lead := map[string]bool{}, ""
		if shapeOf("", reply, shape); i > 0 {
			lead = fmt.Sprint(i+1, "/")
		}
		if envelope, ok := reply.(map[string]any); ok && envelope["code"] != nil {
			shape[fmt.Sprint("code=", envelope["code"])] = true
		}
		for _, fact := range slices.Sorted(maps.Keys(shape)) {
			if fact = lead + headerName.ReplaceAllString(fact, "$1.*"); !unsteady.MatchString(fact) && !slices.Contains(facts, fact) {
				facts = append(facts, fact)
			}
		}
	}
	for name, pattern := range printedIDs {
		for _, match := range pattern.FindAllStringSubmatch(printed, -1) {
			s.variables[name] = match[1]
		}
	}
	return facts, printed
}

func TestRecordReplies(t *testing.T) {
	if *record == "" {
		t.Skip("no -record NAME")
	}
	steps := newStepper(t)
	steps.Program, _ = filepath.Abs("../../bin/agent-browser")
	var replies strings.Builder
	for line := range strings.Lines(read(t, filepath.Join(releases, "steps.txt"))) {
		if step := strings.TrimSpace(line); step != "" && !strings.HasPrefix(step, "#") {
			facts, _ := steps.run(t, step)
			fmt.Fprintf(&replies, "%s\t%s\n", step, strings.Join(facts, " "))
		}
	}
	writeFile(t, filepath.Join(releases, *record, "replies.txt"), replies.String())
}

// changedFacts returns, by step, the facts that the release's changed.txt lets differ. A release may have no such file.
func changedFacts(release string) map[string][]string {
	listed, _ := os.ReadFile(filepath.Join(release, "changed.txt"))
	changed := map[string][]string{}
	for line := range strings.Lines(string(listed)) {
		if step, facts, found := strings.Cut(line, "\t"); found {
			changed[step] = strings.Fields(facts)
		}
	}
	return changed
}

// A reply keeps every path and type that a release gave it. It may gain fields, but not one that the release gave
// the same command only in other cases: a program may test whether that one is there.
func TestRepliesKeepTheirShape(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(releases, "*", "replies.txt"))
	if len(paths) == 0 {
		t.Fatal("no release is recorded")
	}
	table := commandTable()
	commandOf := func(step string) string {
		_, words, _ := config.TakeLeadingFlags(strings.Fields(step), table.IsVerb)
		if spec, _ := table.Find(words); spec != nil {
			return spec.Name
		}
		return step
	}
	pathOf := func(fact string) string { return fact[:strings.LastIndexAny(fact, ":=")] }
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			replies, changed, known := read(t, path), changedFacts(filepath.Dir(path)), map[string][]string{}
			for line := range strings.Lines(replies) {
				step, released, _ := strings.Cut(line, "\t")
				for fact := range strings.FieldsSeq(released) {
					known[commandOf(step)] = append(known[commandOf(step)], pathOf(fact))
				}
			}
			steps := newStepper(t)
			for line := range strings.Lines(replies) {
				step, released, _ := strings.Cut(line, "\t")
				want := strings.Fields(released)
				got, printed := steps.run(t, step)
				lost := slices.DeleteFunc(slices.Clone(want), func(fact string) bool { return slices.Contains(got, fact) })
				gained := slices.DeleteFunc(got, func(fact string) bool {
					// Any step may tell unasked of the page, and then says that it holds the page's text.
					return slices.Contains(want, fact) || strings.Contains(fact, "_boundary") || !slices.Contains(known[commandOf(step)], pathOf(fact))
				})
				isListed := func(fact string) bool { return slices.Contains(changed[step], fact) }
				lost, gained = slices.DeleteFunc(lost, isListed), slices.DeleteFunc(gained, isListed)
				if len(lost)+len(gained) > 0 {
					t.Errorf("%s: lost %v, gained %v in %.400s", step, lost, gained, printed)
				}
			}
		})
	}
}

func writeFile(t *testing.T, path, content string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}
