package main_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/cmd/agent-browser/internal/local"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/testrig"
	"github.com/agentbrowser/agent-browser/internal/testsite"
)

const (
	// planted has a dot in every four characters, so no part of it turns up by chance in an ID or in base64.
	planted = "Zq7.kW3.xV9.jJ2.qR8.zY4"
	// shortestPart is the length from which a part of it counts as a leak.
	shortestPart = 4
)

// notRunWithASecret says why each command that testdata/secrets/steps.txt lacks cannot show one.
var notRunWithASecret = map[string][]string{
	"it only repeats a setting that it was given": {
		"set device", "set geo", "set offline", "set media", "set timezone", "set locale", "set permission", "set certificate", "network allow",
	},
	"it only deletes": {"secret delete", "auth delete", "state clear", "state clean", "flow remove"},
	"it handles flows that others have written": {"flow install", "flow update", "flow verify", "flow link", "flow index"},
	"it prints a tab as tab list does":          {"tab claim", "tab release", "connect"},
	"it prints only our own words":              {"get cdp-url", "dashboard start", "dashboard stop", "help", "version"},
	"it is not offered, and only says so":       {"chat", "stream", "react", "plugin", "upgrade", "inspect", "device", "tap", "swipe"},
	"the test stores the secret with it":        {"secret set", "auth save"},
}

func stepsWithASecret(t *testing.T) (lines []string) {
	for line := range strings.Lines(read(t, "testdata/secrets/steps.txt")) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

func TestEveryCommandIsRunWithASecret(t *testing.T) {
	table, covered := commandTable(), map[string]bool{}
	for _, line := range stepsWithASecret(t) {
		for _, step := range regexp.MustCompile(` && |; `).Split(strings.TrimPrefix(line, "! "), -1) {
			_, words, _ := config.TakeLeadingFlags(strings.Fields(step), table.IsVerb)
			if spec, _ := table.Find(words); spec != nil {
				covered[spec.Name] = true
			}
		}
	}
	for _, names := range notRunWithASecret {
		for _, name := range names {
			covered[name] = true
		}
	}
	// The commands about the installation never see a page.
	for _, spec := range local.Commands() {
		covered[spec.Name] = true
	}
	for _, spec := range table {
		if !covered[spec.Name] {
			t.Errorf("add %s to testdata/secrets/steps.txt, or to notRunWithASecret with the reason", spec.Name)
		}
	}
}

func TestNoCommandShowsASecret(t *testing.T) {
	t.Parallel()
	for i, run := range []struct{ driver, format string }{
		{"chrome", ""}, {"chrome", "--json"}, {"chrome", "--brief"}, {"extension", ""}, {"playwright", ""}, {"playwright-firefox", ""},
	} {
		if onlySeam(run.driver) {
			continue
		}
		t.Run(run.driver+run.format, func(t *testing.T) {
			t.Parallel()
			// Each run moves the secret, so that the cuts fall elsewhere in it.
			site := plantedSite(t, strings.Repeat("x", i*shortestPart))
			user := userWithASecret(t, run.driver, site)
			// Another driver lacks some abilities, and a step that needed one may have failed.
			runStepsWithASecret(t, user, site, run.format, run.driver == "chrome")
			// Reading a PDF is slow under the race detector, and every driver prints it by the same code.
			if i == 0 {
				checkPDF(t, filepath.Join(user.Home, "page.pdf"))
			}
			if printed, err := user.Run("close", "--all"); err != nil {
				t.Fatal(printed)
			}
			checkFolder(t, os.DirFS(user.Home))
			if err := finish(user); err != nil {
				t.Error(err)
			}
		})
	}
}

// plantedSite serves testdata/secrets, with the secret in its pages, headers and errors. It returns its address.
func plantedSite(t *testing.T, padding string) string {
	run := padding + strings.Repeat(planted, 100)
	plant := strings.NewReplacer("SECRET", planted, "RUN", run, "LONG", padding+strings.Repeat(planted, 1000))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Note", run)
		switch name, _, _ := strings.Cut(r.URL.Path[1:], "/"); name {
		case "socket":
			new(testsite.Site).ServeHTTP(w, r)
		case "refused":
			http.Error(w, run, http.StatusBadRequest)
		case "graphql", "data":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"errors": [{"message": %q}]}`, run)
		case "file":
			w.Header().Set("Content-Disposition", "attachment; filename="+planted+".txt")
			fmt.Fprint(w, "tea 3")
		default:
			extension := cmp.Or(filepath.Ext(name), ".html")
			page, _ := os.ReadFile(filepath.Join("testdata/secrets", strings.TrimSuffix(name, extension)+extension))
			_, _ = plant.WriteString(w, string(page))
		}
	}))
	t.Cleanup(server.Close)
	return "http://a.localhost:" + portOf(server.URL)
}

func userWithASecret(t *testing.T, driver, site string) *testrig.User {
	user := newUser(t)
	user.Env = append(user.Env, drivers[driver]...)
	for name, content := range map[string]string{
		"job.ab": "get title\neval run\n", "names.csv": "name\nAda\n",
		".agent-browser/a11y/node_modules/axe-core/axe.min.js": read(t, filepath.Join(nodeModules, "axe-core", "axe.min.js")),
	} {
		path := filepath.Join(user.Home, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, command := range []string{
		"secret set shop --origin a.localhost", "auth save ada --username ada --password-stdin --url " + site + "/login",
	} {
		store := user.Command(strings.Fields(command)...)
		store.Stdin = strings.NewReader(planted)
		if printed, err := store.CombinedOutput(); err != nil || partOfSecret(printed) != "" {
			t.Fatalf("%s: %v: %s", command, err, printed)
		}
	}
	if driver == "extension" {
		if err := startPersonsBrowser(user, "profile", "--headless"); err != nil {
			t.Fatal(err)
		}
	}
	return user
}

var idsInOutput = map[string]*regexp.Regexp{
	"REQUEST":      regexp.MustCompile(`\[([\w.]+)\] POST|"requestId":"([\w.]+)"`),
	"TASK":         regexp.MustCompile(`(?:^|\n|task \w+ |[Tt]ask |"task":")(t[a-z2-7]{5})\b`),
	"CALL":         regexp.MustCompile(`webmcp result (\w+)|"invocationId":"(\w+)"`),
	"CONFIRMATION": regexp.MustCompile(`(c_\w{10})`),
}

func runStepsWithASecret(t *testing.T, user *testrig.User, site, format string, checksOutcomes bool) {
	variables, redacted := map[string]string{"SITE": site, "SECRET": planted}, 0
	for _, line := range stepsWithASecret(t) {
		command, fails := strings.CutPrefix(line, "! ")
		args := strings.Fields(format)
		for strings.HasPrefix(command, "--") {
			words := strings.SplitN(command, " ", 3)
			args, command = append(args, words[:2]...), words[2]
		}
		command = os.Expand(command, func(name string) string { return variables[name] })
		// Some commands are refused inside a command string.
		if strings.ContainsAny(command, "&;'") {
			args = append(args, command)
		} else {
			args = append(args, strings.Fields(command)...)
		}
		printed, err := user.Run(args...)
		if checksOutcomes && (err != nil) != fails {
			t.Errorf("%s: unexpected outcome: %s", line, printed[max(0, len(printed)-400):])
		}
		if part := partOfSecret([]byte(printed)); part != "" {
			t.Errorf("%s printed %q", line, part)
		}
		if strings.Contains(printed, "[secret]") {
			redacted++
		}
		for name, pattern := range idsInOutput {
			if found := pattern.FindAllStringSubmatch(printed, -1); found != nil {
				variables[name] = cmp.Or(found[len(found)-1][1:]...)
			}
		}
	}
	if redacted < 40 {
		t.Errorf("only %d calls met the secret", redacted)
	}
}

// partOfSecret returns a place where a text has some of the secret, in any case, or "".
func partOfSecret(text []byte) string {
	text, wanted := bytes.ToLower(text), bytes.ToLower([]byte(planted))
	for start := range len(wanted) - shortestPart + 1 {
		if at := bytes.Index(text, wanted[start:start+shortestPart]); at >= 0 {
			return string(text[max(0, at-80):min(len(text), at+40)])
		}
	}
	return ""
}

// checkFolder searches every file's name and content, also inside archives. Pictures have a test of their own.
func checkFolder(t *testing.T, folder fs.FS) {
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		// The person's browser keeps its own history and downloads.
		if slices.Contains([]string{"profile", "Downloads", ".cache"}, path) {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // a browser that is ending removes its files
		}
		content, _ := fs.ReadFile(folder, path)
		switch kind := http.DetectContentType(content); {
		case kind == "application/zip":
			archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
			if err != nil {
				return err
			}
			checkFolder(t, archive)
			content = nil
		case strings.HasPrefix(kind, "image/") || strings.HasPrefix(kind, "video/"):
			content = nil
		case kind == "application/pdf":
			content = regexp.MustCompile(`(?s)stream\n.*?endstream`).ReplaceAll(content, nil)
		}
		if part := partOfSecret(append([]byte(path+"\n"), content...)); part != "" {
			t.Errorf("%s has %q", path, part)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

// checkPDF has a user without secrets read the text, which is in no form that a search would find.
func checkPDF(t *testing.T, path string) {
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(path))))
	defer server.Close()
	text, err := newUser(t).Run("--timeout", "300000", "read", server.URL+"/"+filepath.Base(path))
	if part := partOfSecret([]byte(text)); err != nil || part != "" || !strings.Contains(text, "Compute") {
		t.Errorf("the PDF has %q in %.300q: %v", part, text, err)
	}
}
