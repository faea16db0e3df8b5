package main_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentbrowser/agent-browser/internal/testrig"
	"github.com/agentbrowser/agent-browser/internal/testsite"
)

// The real binary, the quiet browser's launcher, and the npm packages that `make tools` installs.
var binary, chromium, nodeModules string

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "abtest")
	if err == nil {
		binary = filepath.Join(dir, "agent-browser")
		chromium, err = testrig.Chromium(dir)
	}
	if err != nil {
		log.Fatal(err)
	}
	// With a race detector of its own, as the daemon is where the concurrency is.
	if printed, err := exec.Command("go", "build", "-race", "-o", binary, ".").CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, printed)
	}
	nodeModules, _ = filepath.Abs("../../tools/js/node_modules")
	status := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

const raceOptions = "GORACE=atexit_sleep_ms=0"

// drivers are the settings of each driver that the behaviour table runs on. A script's condition is such a name, or a word of one.
var drivers = map[string][]string{
	"chrome":             nil,
	"extension":          {"AGENT_BROWSER_DRIVER=extension"},
	"playwright":         {"AGENT_BROWSER_DRIVER=playwright"},
	"playwright-firefox": {"AGENT_BROWSER_DRIVER=playwright", "AGENT_BROWSER_BROWSER=firefox"},
	"extension-firefox":  {"AGENT_BROWSER_DRIVER=extension"},
}

func TestBehaviour(t *testing.T) {
	t.Parallel()
	for name := range drivers {
		t.Run(name, func(t *testing.T) { runScripts(t, "behaviour", name) })
	}
}

func TestChrome(t *testing.T)       { runScripts(t, "chrome", "chrome") }
func TestExtension(t *testing.T)    { runScripts(t, "extension", "extension") }
func TestFirefox(t *testing.T)      { runScripts(t, "firefox", "extension-firefox") }
func TestRemote(t *testing.T)       { runScripts(t, "remote", "chrome") }
func TestInstallation(t *testing.T) { runScripts(t, "installation", "chrome") }

// runScripts gives each script a home and a site of its own. The site serves the script's site/ folder at $A and
// $B, which are different sites to a browser, and over TLS at port $TLS. A script sees only the passed ones of our variables.
func runScripts(t *testing.T, folder, driver string, passed ...string) {
	needsBrowser(t)
	t.Parallel()
	dir, files := filepath.Join("testdata", folder), []string(nil)
	if folder == "behaviour" && onlySeam(driver) {
		dir, files = "", seamFiles()
	}
	testscript.Run(t, testscript.Params{
		Dir: dir, Files: files, Cmds: scriptCommands,
		Condition: func(name string) (bool, error) {
			if _, known := drivers[name]; !known && name != "firefox" {
				return false, fmt.Errorf("unknown condition %s", name)
			}
			return name == driver || slices.Contains(strings.Split(driver, "-"), name), nil
		},
		Setup: func(env *testscript.Env) (err error) {
			user := newUser(t)
			site := &testsite.Site{Libraries: nodeModules, Dir: filepath.Join(env.WorkDir, "site")}
			plain, secure := httptest.NewServer(site), httptest.NewUnstartedServer(site)
			secure.Config.ErrorLog = log.New(io.Discard, "", 0)
			secure.StartTLS()
			env.Defer(func() {
				if err := finish(user); err != nil {
					env.T().Fatal(err)
				}
			})
			for _, server := range []*httptest.Server{plain, secure} {
				t.Cleanup(server.Close)
			}
			port := portOf(plain.URL)
			env.Vars = slices.Concat(env.Vars, user.Env, drivers[driver], []string{
				"AGENT_BROWSER_CONTENT_BOUNDARIES=0", "CHROMIUM=" + chromium, "NODE_MODULES=" + nodeModules, "NODE_PATH=" + nodeModules,
				"PORT=" + port, "TLS=" + portOf(secure.URL), "A=http://a.localhost:" + port, "B=http://b.localhost:" + port,
			})
			for _, name := range passed {
				env.Setenv(name, os.Getenv(name))
			}
			env.Values["site"], env.Values["user"] = site, user
			switch {
			case driver == "extension":
				err = startPersonsBrowser(user, "profile", "--headless")
			case folder == "firefox": // only these, as pages can tell that Marionette is on
				env.Values["marionette"], err = startMarionette(user)
			case driver == "extension-firefox":
				err = user.StartFirefox()
			}
			return err
		},
	})
}

func portOf(url string) string { return url[strings.LastIndex(url, ":")+1:] }

// needsBrowser keeps a test out of `make check`, which has neither the binary nor a browser.
func needsBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
}

func newUser(t *testing.T) *testrig.User {
	needsBrowser(t)
	user, err := testrig.NewUser(binary)
	if err != nil {
		t.Fatal(err)
	}
	user.Env = append(user.Env, raceOptions, "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"),
		"PLAYWRIGHT_CLI_PATH="+filepath.Join(nodeModules, "playwright-core", "cli.js"))
	t.Cleanup(user.Close)
	return user
}

// finish ends a user's processes, and fails if their daemon logged a race or a panic.
func finish(user *testrig.User) error {
	defer user.Close()
	_, _ = user.Run("close", "--all")
	if logged, _ := os.ReadFile(filepath.Join(user.Home, ".agent-browser", "run", "agent-browser.log")); len(logged) > 0 {
		return fmt.Errorf("the daemon logged:\n%.6000s", logged)
	}
	return nil
}

// eventually polls, as what it waits for happens in another process.
func eventually(check func() error) (err error) {
	for deadline := time.Now().Add(45 * time.Second); ; time.Sleep(100 * time.Millisecond) {
		if err = check(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// startBrowser starts a Chromium that the binary did not launch, with a debugging port for the test's own use.
func startBrowser(user *testrig.User, profile string, switches ...string) (port string, err error) {
	profile = filepath.Join(user.Home, profile)
	_ = os.Remove(filepath.Join(profile, "DevToolsActivePort"))
	cmd := exec.Command(chromium,
		append(switches, "--user-data-dir="+profile, "--remote-debugging-port=0", "--window-size=1280,860", "about:blank")...)
	if cmd.Env = user.Env; cmd.Start() != nil {
		return "", errors.New("the browser did not start")
	}
	go func() { _ = cmd.Wait() }()
	err = eventually(func() error {
		written, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		if port, _, _ = strings.Cut(string(written), "\n"); err == nil && !strings.Contains(string(written), "\n") {
			return errors.New("no port yet")
		}
		return err
	})
	return port, err
}

// startPersonsBrowser starts a browser with the real extension, and waits until it has connected.
func startPersonsBrowser(user *testrig.User, profile string, switches ...string) error {
	connected := func() int {
		status, _ := user.Run("extension", "status")
		return strings.Count(status, "✓")
	}
	before, folder := connected(), filepath.Join(user.Home, ".agent-browser", "extension", "unpacked")
	if _, err := user.Run("extension", "install", "--user-data-dir", profile); err != nil {
		return err
	}
	if _, err := startBrowser(user, profile, append([]string{"--load-extension=" + folder}, switches...)...); err != nil {
		return err
	}
	return eventually(func() error {
		if connected() <= before {
			return errors.New("the extension has not connected")
		}
		return nil
	})
}
