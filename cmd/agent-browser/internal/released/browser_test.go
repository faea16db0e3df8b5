package released_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers/chrome"
	"github.com/agentbrowser/agent-browser/internal/testrig"
	"github.com/agentbrowser/agent-browser/internal/testsite"
	"github.com/agentbrowser/agent-browser/interp"
)

var (
	allowlistAsk   = []string{"AGENT_BROWSER_ALLOWED_DOMAINS=a.localhost", "AGENT_BROWSER_ALLOWLIST_ASK=1"}
	taskInQuestion = regexp.MustCompile(`task answer (\w+)`)
)

func siteOf(server *httptest.Server) string {
	return strings.Replace(server.URL, "127.0.0.1", "a.localhost", 1)
}

func otherHost(site string) string { return strings.Replace(site, "//a.", "//b.", 1) }

// journalPath is where a release keeps the journal of the flow visit for pages.csv. Its name depends on the home.
func journalPath(t *testing.T, home string) string {
	sheet, err := filepath.EvalSymlinks(filepath.Join(home, "pages.csv"))
	must(t, err)
	run, _ := json.Marshal([]string{"visit", sheet})
	return filepath.Join(home, ".agent-browser", "runs", fmt.Sprintf("%.16x", sha256.Sum256(run)))
}

// installedFor is like installed, but moves the samples from the site on which they were recorded to another port.
func installedFor(t *testing.T, folder, site string) (home string) {
	home, recorded := installed(t, folder), strings.TrimSpace(read(t, folder, "site.txt"))
	replaceInFiles(t, filepath.Join(home, ".agent-browser"), strings.TrimPrefix(recorded, "http://"), strings.TrimPrefix(site, "http://"))
	answers := func(site string) string {
		return filepath.Join(home, ".agent-browser", "tasks", "answers", url.QueryEscape(site)+".json")
	}
	must(t, os.Rename(answers(recorded), answers(site)))
	write(t, journalPath(t, home), read(t, folder, "journal.txt"))
	return home
}

// waitingTask returns the ID of the task that the release left with a question.
func waitingTask(t *testing.T, home string) string {
	for _, task := range dataOf(t, runOffline(t, home, "task list"), home)["tasks"].([]any) {
		if task := task.(map[string]any); task["status"] == "question" {
			return task["task"].(string)
		}
	}
	t.Fatal("no task has a question")
	return ""
}

// Some samples are printed by no command, and show only in what a session then does or refuses.
func TestFilesKeepTheirEffect(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	eachRelease(t, func(t *testing.T, folder string) {
		if !exists(folder, "site.txt") {
			t.Skip("the release had none of these formats")
		}
		server := httptest.NewServer(&testsite.Site{Dir: "testdata/site"})
		defer server.Close()
		site := siteOf(server)
		home := installedFor(t, folder, site)
		chromium, err := testrig.Chromium(home)
		must(t, err)
		env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "AGENT_BROWSER_EXECUTABLE_PATH=" + chromium}
		interpreter := interp.New(chrome.New())
		defer interpreter.Close()
		approve := "open " + site + "/contact && task answer " + waitingTask(t, home) + " continue"

		for _, c := range []struct {
			sample, command string
			env             []string
			want            string
		}{
			{"flow", "flow run sign-in --param email=bob@example.com --param tin=Small && get text #user", nil, "as bob@"},
			{"installed command", "flow run heading --param site=" + site + "/teas", nil, "Teas"},
			{"journal", "flow run visit --each pages.csv --resume", []string{"AGENT_BROWSER_DEFAULT_TIMEOUT=2000"},
				`^1 rows were done before\n\{"row":2,`},
			// A task that awaited approval under format 1 asks once more, and has its values still.
			{"waiting task", approve, nil, "Message: Again\nPhone: 555-0100"},
			{"remembered answer", "task 'Send a message' --param message=New --site " + site + "/contact", nil, "Phone: 555-0100"},
			{"allowed host", "--session asking open " + otherHost(site) + "/home", allowlistAsk, "Your account"},
			{"shown credential", "--session shown open " + otherHost(site) + "/home?" + shownCookie,
				[]string{"AGENT_BROWSER_GUARD_CREDENTIALS=1"}, "guard_refused"},
		} {
			var printed strings.Builder
			call := interp.Call{Command: c.command, Dir: home, Env: slices.Concat(env, c.env), Stdout: &printed, Stderr: &printed}
			interpreter.Run(t.Context(), call)
			if !regexp.MustCompile(c.want).MatchString(printed.String()) {
				t.Errorf("%s: %s printed no %q:\n%s", c.sample, c.command, c.want, &printed)
			}
		}
	})
}
