package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/internal/testrig"
)

// tool is one of the programs compared, with its own spelling of each operation.
type tool struct {
	*testrig.User
	name string
	// chain says how it runs several steps in one call, if it can.
	chain func(steps []string) []string
	// openURL is the page that its browser shows, or "" if none runs.
	openURL string
}

func newTools(ours, nodeModules string) (tools []*tool, err error) {
	architecture := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	vercel := filepath.Join(nodeModules, "agent-browser", "bin", "agent-browser-"+runtime.GOOS+"-"+architecture)
	for _, t := range []struct {
		name, program string
		chain         func([]string) []string
	}{
		{"ours", ours, func(steps []string) []string { return []string{strings.Join(steps, " && ")} }},
		{"Vercel's", vercel, func(steps []string) []string { return append([]string{"batch", "--bail"}, steps...) }},
		{playwrightCLI, filepath.Join(nodeModules, ".bin", "playwright-cli"), nil},
	} {
		user, err := testrig.NewUser(t.program)
		if err = errors.Join(err, os.Chmod(t.program, 0o755)); err != nil {
			return nil, err
		}
		user.Env = append(user.Env, "AGENT_BROWSER_CONTENT_BOUNDARIES=0", "AGENT_BROWSER_MAX_OUTPUT=100000000", "NO_UPDATE_NOTIFIER=1", "CI=1",
			"PLAYWRIGHT_MCP_BROWSER=chromium", "PLAYWRIGHT_MCP_EXECUTABLE_PATH="+filepath.Join(user.Home, "quiet-chromium"))
		tools = append(tools, &tool{User: user, name: t.name, chain: t.chain})
	}
	return tools, nil
}

const playwrightCLI = "@playwright/cli"

// do runs a command, given in our spelling, and returns what it printed.
func (t *tool) do(args ...string) string {
	if t.name == playwrightCLI {
		other := map[string][]string{"get url": {"eval", "location.href"}, "snapshot -i": {"snapshot"},
			"close --all": {"close-all"}}[strings.Join(args, " ")]
		if args[0] == "open" && t.openURL != "" {
			other = []string{"goto", args[1]}
		}
		if other != nil {
			args = other
		}
	}
	printed, err := t.Run(args...)
	if err != nil {
		panic(fmt.Errorf("%s: %w", t.name, err))
	}
	return printed
}

// timed returns the milliseconds that a whole process takes.
func (t *tool) timed(want string, args ...string) float64 {
	time.Sleep(40*time.Millisecond + rand.N(20*time.Millisecond)) // so that a turn falls anywhere in a frame
	began := time.Now()
	if printed := t.do(args...); !strings.Contains(printed, want) {
		panic(fmt.Errorf("%s: %q printed no %q: %.300s", t.name, args, want, printed))
	}
	return time.Since(began).Seconds() * 1000
}

func (t *tool) visit(url string) {
	if t.openURL != url {
		t.do("open", url)
		t.openURL = url
		time.Sleep(1500 * time.Millisecond) // a new browser is busy for a while
	}
}

func (t *tool) stop() {
	t.do("close", "--all")
	testrig.KillAll(t.Home)
	t.openURL = ""
}

// task signs in and reads the greeting, as an agent that knows the tool would: it looks, acts and checks.
func (t *tool) task(site string) (turns int, printed string) {
	turn := func(args ...string) string {
		reply := t.do(args...)
		turns, printed = turns+1, printed+strings.Join(args, " ")+"\n"+reply+"\n"
		return reply
	}
	ref := func(snapshot, name string) string {
		return regexp.MustCompile(regexp.QuoteMeta(name) + `.*ref=(\w+)`).FindStringSubmatch(snapshot)[1]
	}
	var last string
	if t.chain == nil {
		turn("open", site+"/login")
		seen := turn("snapshot")
		turn("fill", ref(seen, `textbox "Email"`), "ada@example.com")
		turn("fill", ref(seen, `textbox "Password"`), "secret")
		turn("click", ref(seen, `button "Sign in"`))
		last = turn("snapshot")
	} else {
		seen := turn(t.chain([]string{"open " + site + "/login", "snapshot -i"})...)
		steps := []string{"fill @" + ref(seen, `textbox "Email"`) + " ada@example.com", "fill @" + ref(seen, `textbox "Password"`) + " secret",
			"click @" + ref(seen, `button "Sign in"`)}
		if t.name == "Vercel's" {
			steps = append(steps, "wait --url **/home*")
		}
		last = turn(t.chain(append(steps, "snapshot"))...)
	}
	if !strings.Contains(last, "Signed in as ada") {
		panic(fmt.Errorf("%s did not sign in: %s", t.name, last))
	}
	return turns, printed
}
