package released_test

import (
	"encoding/json"
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/internal/testrig"
	"github.com/agentbrowser/agent-browser/internal/testsite"
)

// samples are the patterns of the files of an installation that are kept.
var samples = []string{
	"audit.jsonl", "secrets.json", "secrets.key", "flows/*.ab", "sessions/plain.json", "sessions/encrypted.json",
	"extension/agent.pairing", "extension/browser.pairing", "tasks/*.json", "tasks/answers/*.json", "installed/*",
	"allowed-hosts", "shown-credentials.jsonl",
}

// homeFiles are what a person has written, outside the installation. They are kept with the index that the release makes of them.
var homeFiles = map[string]string{
	"published/heading.ab": "# flow: 2\n# description: Read a heading\n# sites: {{site}}\n# access: read\n# requires: 0.2.0\n" +
		"# param: site url\n# option: words = Teas\n\nopen {{site}}\nexpect h1 --text {{words}}\nget text h1\n",
	"linked/title.js": "// flow: 2\n// description: Read the title\n// sites: a.localhost\n// access: read\n\npage.getTitle()\n",
	"pages.csv":       "page\nhome\nteas\n",
}

const shownCookie = "shown-cookie-9012"

// recorder is the user whose installation is kept.
type recorder struct {
	*testrig.User
	t    *testing.T
	site string
}

func (r recorder) run(args ...string) string {
	r.t.Helper()
	printed, err := r.Run(args...)
	must(r.t, err)
	return printed
}

// fail runs a call that must fail with a code.
func (r recorder) fail(code string, args ...string) string {
	r.t.Helper()
	printed, err := r.Run(args...)
	if err == nil || !strings.Contains(printed, code) {
		r.t.Fatalf("%q did not fail with %s: %s", args, code, printed)
	}
	return printed
}

// with returns the same user with more variables.
func (r recorder) with(variables ...string) recorder {
	r.User = &testrig.User{Program: r.Program, Home: r.Home, Env: slices.Concat(r.Env, variables)}
	return r
}

func (r recorder) writeLogins() {
	storing := r.Command("secret", "set", "api", "--origin", "http://api.example.com")
	storing.Stdin = strings.NewReader("token-1234")
	must(r.t, storing.Run())
	r.run("auth", "save", "shop", "--url", r.site+"/login", "--username", "ada@example.com", "--password", "walnut-5678",
		"--username-selector", "#email", "--password-selector", "#password", "--submit-selector", "#go")
}

// writeFlows records one flow, installs one, links one, and leaves the journal of a run whose second row failed.
func (r recorder) writeFlows() {
	r.run("flow record && open " + r.site + "/login && fill #email ada@example.com && fill #password --secret shop && " +
		"select #size Large && check #remember && click #go && expect h1 --text Welcome")
	r.run("flow save sign-in --param email=ada@example.com --param tin=Large --description 'Sign in by email'")
	for name, content := range homeFiles {
		write(r.t, filepath.Join(r.Home, name), content)
	}
	r.run("flow", "index", "published")
	r.run("flow", "install", "heading", "--index", "published", "--yes")
	r.run("flow", "run", "heading", "--param", "site="+r.site+"/teas")
	r.run("flow", "link", "linked")
	r.run("flow record && open " + r.site + "/home && expect h1 --text Welcome && flow save visit --param page=home")
	r.fail("expect_failed", "--timeout", "1000", "flow", "run", "visit", "--each", "pages.csv")
}

// writeTasks leaves a task that has sent a form, with its answer remembered, one that has read a list, and one that awaits approval.
func (r recorder) writeTasks() {
	asked := r.fail("question", "task", "Send a message", "--site", r.site+"/contact", "--param", "message=Hello")
	id := taskInQuestion.FindStringSubmatch(asked)[1]
	r.fail("question", "task", "answer", id, "--value", "555-0100", "--remember")
	r.run("task", "answer", id, "continue")
	r.run("task", "Show the teas", "--site", r.site+"/teas", "--result", "blend,sum(price)")
	r.fail("question", "task", "Send a message", "--site", r.site+"/contact", "--param", "message=Again")
}

func (r recorder) writeGuards() {
	r.run("click #absent --timeout 300 || get title")
	r.run("--session", "guarded", "--allowed-domains", "a.localhost", "open "+otherHost(r.site)+" || close")
	asking := r.with(allowlistAsk...)
	asking.run("--session", "asking", "open "+r.site+"/home")
	asking.run("--session", "asking", "network", "allow", "b.localhost", "--always")
	r.run("--session", "shown", "--guard-credentials", "open "+r.site+"/home && cookies set sid "+shownCookie+" && cookies && close")
}

func (r recorder) writeStates() {
	r.run("open " + r.site + "/stored && wait --text Stored")
	r.run("cookies set sid cookie-7 --http-only --same-site Strict --expires 4102444800")
	r.run("state save .agent-browser/sessions/plain.json")
	r.with(encryptionKey).run("state save .agent-browser/sessions/encrypted.json && close --all")
}

// keep copies the files that match a pattern, with a placeholder for the home.
func (r recorder) keep(from, pattern, to string) {
	names, _ := fs.Glob(os.DirFS(from), pattern)
	if len(names) == 0 {
		r.t.Errorf("the release wrote no %s", pattern)
	}
	for _, name := range names {
		write(r.t, filepath.Join(to, name), strings.ReplaceAll(read(r.t, from, name), r.Home, homePlaceholder))
	}
}

// recordFiles has the checkout's binary write each format, and keeps what it says on opening them.
func recordFiles(t *testing.T, folder string) {
	program, err := filepath.Abs("../../../../bin/agent-browser")
	must(t, err)
	user, err := testrig.NewUser(program)
	must(t, err)
	t.Cleanup(user.Close)
	server := httptest.NewServer(&testsite.Site{Dir: "testdata/site"})
	defer server.Close()
	r, installation := recorder{user, t, siteOf(server)}, filepath.Join(user.Home, ".agent-browser")
	r.writeLogins()
	r.writeFlows()
	r.writeTasks()
	r.writeGuards()
	r.writeStates()

	met := startRelay(t)
	connectBrowser(t, installation)
	r.run("relay", "pair", dataOf(t, r.run("--json", "relay", "pair", met().Relay), user.Home)["code"].(string))
	writeJSON(t, filepath.Join(folder, "meeting.json"), met())

	for _, pattern := range samples {
		r.keep(installation, pattern, filepath.Join(folder, "installation"))
	}
	for _, pattern := range []string{"published/*", "linked/*", "pages.csv"} {
		r.keep(user.Home, pattern, filepath.Join(folder, "home"))
	}
	write(t, filepath.Join(folder, "journal.txt"), read(t, journalPath(t, user.Home)))
	write(t, filepath.Join(folder, "site.txt"), r.site+"\n")
	writeJSON(t, filepath.Join(folder, "opened.json"), r.with(encryptionKey).open())

	// People write the config file, so the release only has to accept it without a warning.
	config := read(t, "testdata/config.json")
	write(t, filepath.Join(installation, "config.json"), config)
	write(t, filepath.Join(user.Home, "policy.json"), `{"default": "allow"}`)
	write(t, filepath.Join(user.Home, "work", "empty"), "")
	if printed := r.run("session"); strings.Contains(printed, "⚠") {
		t.Error(printed)
	}
	write(t, filepath.Join(folder, "config.json"), config)
}

// open returns the data that each opening gives, by its command.
func (r recorder) open() map[string]any {
	opened := map[string]any{}
	open := func(command string, holds []string) {
		printed, _ := r.Run(strings.Fields("--json " + command)...) // a task that waits is a failure with data
		opened[command] = dataOf(r.t, printed, r.Home)
		if missing := missingFrom(printed, holds); len(missing) > 0 {
			r.t.Errorf("%s: no %q in %s", command, missing, printed)
		}
	}
	for _, opening := range openings {
		open(opening.command, opening.holds)
	}
	tasks, _ := fs.Glob(os.DirFS(filepath.Join(r.Home, ".agent-browser", "tasks")), "*.json")
	for _, name := range tasks {
		id := strings.TrimSuffix(name, ".json")
		open("task status "+id, []string{`"goal"`})
		open("task trace "+id, []string{`"kind"`})
	}
	return opened
}

func writeJSON(t *testing.T, path string, value any) {
	data, err := json.MarshalIndent(value, "", "  ")
	must(t, err)
	write(t, path, string(data)+"\n")
}
