package main_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentbrowser/agent-browser/extension"
	"github.com/agentbrowser/agent-browser/internal/testrig"
	"github.com/agentbrowser/agent-browser/internal/testsite"
)

// lateRequestWait is how long a test listens before it concludes that nothing was sent. A request that got past a guard
// may arrive after its call has returned, and no event says that none is on its way.
const lateRequestWait = time.Second

var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	// ab ARGS runs the binary. $A, $B and $PORT are expanded inside quotes too.
	"ab": func(ts *testscript.TestScript, negated bool, args []string) {
		if err := runBinary(ts, args); (err != nil) != negated {
			ts.Fatalf("unexpected outcome: %v", err)
		}
	},
	// fails STATUS CODE ARGS expects that exit status and error code.
	"fails": func(ts *testscript.TestScript, _ bool, args []string) {
		exit, _ := errors.AsType[*exec.ExitError](runBinary(ts, args[2:]))
		if exit == nil || strconv.Itoa(exit.ExitCode()) != args[0] || !strings.Contains(ts.ReadFile("stderr"), "["+args[1]+"]") {
			ts.Fatalf("want exit status %s and [%s], got %v", args[0], args[1], exit)
		}
	},
	// until REGEXP ARGS repeats a call until its output matches.
	"until": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(eventually(func() error {
			if _ = runBinary(ts, args[1:]); !regexp.MustCompile(args[0]).MatchString(ts.ReadFile("stdout") + ts.ReadFile("stderr")) {
				return errors.New("no match for " + args[0])
			}
			return nil
		}))
	},
	// capture NAME REGEXP sets a variable to the first group of a match in the last output.
	"capture": func(ts *testscript.TestScript, _ bool, args []string) {
		match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout") + ts.ReadFile("stderr"))
		if match == nil {
			ts.Fatalf("no match for %s", args[1])
		}
		ts.Setenv(args[0], match[1])
	},
	// hit REGEXP waits for the site to have seen a request; ! hit checks that it has not, and that none comes late.
	"hit": func(ts *testscript.TestScript, negated bool, args []string) {
		check := func() error {
			if hits := ts.Value("site").(*testsite.Site).Hits(); slices.ContainsFunc(hits, regexp.MustCompile(args[0]).MatchString) == negated {
				return fmt.Errorf("the site saw:\n%s", strings.Join(hits, "\n"))
			}
			return nil
		}
		if negated {
			time.Sleep(lateRequestWait)
			ts.Check(check())
		} else {
			ts.Check(eventually(check))
		}
	},
	// signal KILL|STOP REGEXP signals the script's own processes whose command line matches.
	"signal": func(ts *testscript.TestScript, _ bool, args []string) {
		ids := ownProcesses(ts, args[1])
		if len(ids) == 0 {
			ts.Fatalf("no process matches %s", args[1])
		}
		for _, id := range ids {
			ts.Check(exec.Command("sh", "-c", fmt.Sprintf("kill -%s %d; true", args[0], id)).Run())
		}
	},
	// processes COUNT REGEXP waits until so many of the script's processes match.
	"processes": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(eventually(func() error {
			if ids := ownProcesses(ts, args[1]); strconv.Itoa(len(ids)) != args[0] {
				return fmt.Errorf("running: %v", testrig.Processes(userOf(ts).Home))
			}
			return nil
		}))
	},
	// mode FILE OCTAL checks permissions.
	"mode": func(ts *testscript.TestScript, _ bool, args []string) {
		info, err := os.Stat(ts.MkAbs(args[0]))
		if ts.Check(err); fmt.Sprintf("%o", info.Mode().Perm()) != args[1] {
			ts.Fatalf("the mode is %o", info.Mode().Perm())
		}
	},
	// expand FILE puts the site's addresses into a file; with windows, it also gives it a BOM and CRLF.
	"expand": func(ts *testscript.TestScript, _ bool, args []string) {
		text := expandSite(ts, ts.ReadFile(args[0]))
		if len(args) > 1 {
			text = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
	},
	// browser PROFILE [extension | SWITCH…] starts a Chromium that the binary did not launch, and sets $CDP to its port.
	"browser": func(ts *testscript.TestScript, _ bool, args []string) {
		if slices.Contains(args[1:], "extension") {
			ts.Check(startPersonsBrowser(userOf(ts), args[0], "--headless"))
			return
		}
		port, err := startBrowser(userOf(ts), args[0], append(args[1:], "--headless")...)
		ts.Check(err)
		ts.Setenv("CDP", port)
	},
	// person COMMANDS acts in the extension's browser by its debugging port, as the person at it would.
	"person": func(ts *testscript.TestScript, _ bool, args []string) {
		if firefox, is := ts.Value("marionette").(*marionette); is {
			personInFirefox(ts, firefox, args)
			return
		}
		port, _, _ := strings.Cut(ts.ReadFile(filepath.Join(userOf(ts).Home, "profile", "DevToolsActivePort")), "\n")
		commands := strings.ReplaceAll(args[0], "POPUP", "chrome-extension://"+extension.ID()+"/popup.html")
		ts.Check(runBinary(ts, []string{"--namespace=person", "--driver=chrome", "--cdp=" + port, commands}))
	},
	// serve NAME PROGRAM ARGS starts a server on a free port, which $NAME and LISTEN in its arguments stand for.
	"serve": func(ts *testscript.TestScript, _ bool, args []string) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		ts.Check(err)
		address := listener.Addr().String()
		ts.Check(listener.Close())
		ts.Setenv(args[0], portOf(address))
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "LISTEN", portOf(address))
		}
		cmd := exec.Command(strings.Replace(args[1], "agent-browser", binary, 1), args[2:]...)
		cmd.Env, cmd.Dir = append(userOf(ts).Env, "PATH="+ts.Getenv("PATH")), ts.MkAbs(".")
		ts.Check(cmd.Start())
		go func() { _ = cmd.Wait() }()
		ts.Check(eventually(func() error {
			conn, err := net.Dial("tcp", address)
			if err == nil {
				err = conn.Close()
			}
			return err
		}))
	},
}

func userOf(ts *testscript.TestScript) *testrig.User { return ts.Value("user").(*testrig.User) }

func expandSite(ts *testscript.TestScript, text string) string {
	return regexp.MustCompile(`\$(A|B|PORT|TLS|CHROMIUM)\b`).ReplaceAllStringFunc(text, func(name string) string {
		return ts.Getenv(name[1:])
	})
}

func runBinary(ts *testscript.TestScript, args []string) error {
	expanded := make([]string, len(args))
	for i, arg := range args {
		expanded[i] = expandSite(ts, arg)
	}
	return ts.Exec(binary, expanded...)
}

// ownProcesses takes "browser" for the main process of each Chromium.
func ownProcesses(ts *testscript.TestScript, pattern string) (ids []int) {
	for id, command := range testrig.Processes(userOf(ts).Home) {
		isBrowser := strings.Contains(command, "--user-data-dir=") && !strings.Contains(command, "--type=")
		if pattern == "browser" && isBrowser || pattern != "browser" && regexp.MustCompile(pattern).MatchString(command) {
			ids = append(ids, id)
		}
	}
	return ids
}
