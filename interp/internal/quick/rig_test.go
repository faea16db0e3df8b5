// Package quick tests the interpreter on the fake driver, in synctest's time, so that a wait costs nothing.
package quick

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentbrowser/agent-browser/interp"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/quick/fake"
)

type rig struct {
	*testing.T
	*fake.Browser
	interpreter *interp.Interpreter
	home        string
	// stdin is what each call may read.
	stdin string
}

const shopPage = `{"document": "d", "width": 800, "height": 600, "nodes": [
	{"role": "heading", "name": "Shop", "key": 1, "attrs": ["level=1"]},
	{"role": "textbox", "name": "Search", "key": 2, "flags": 1, "box": [0, 0, 9, 9]},
	{"role": "button", "name": "Buy", "key": 3, "flags": 17, "box": [0, 9, 9, 9]}]}`

type raw = json.RawMessage

// onShop runs a test in a session that has a page open, on which every action lands.
func onShop(t *testing.T, test func(*rig)) {
	home := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		browser := &fake.Browser{Script: map[string]any{
			"walk": raw(shopPage), "title": "Shop", "report": inpage.Activity{QuietFor: 1000},
			"pin":       inpage.Pinned{Key: 3, Document: "d"},
			"aim":       inpage.Aimed{Point: inpage.Point{X: 5, Y: 6}, Guarded: true},
			"hitTest":   inpage.HitResult{Hit: "landed"},
			"count":     inpage.Matches{Attached: 2, Visible: 1},
			"beginText": inpage.Field{Editable: true},
			"endText":   inpage.FieldText{Text: "tea"},
			"text":      "Green tea",
		}}
		r := &rig{T: t, Browser: browser, interpreter: interp.New(browser), home: home}
		defer func() { _ = r.interpreter.Close() }()
		r.ok("open shop.localhost/", "Shop\nhttp://shop.localhost/")
		test(r)
	})
}

// run runs a command string, and returns its exit status and all that it printed.
func (r *rig) run(line string, flags ...string) (int, string) {
	var printed bytes.Buffer
	status := r.interpreter.Run(r.Context(), interp.Call{
		Args: append(flags, "--bare"), Command: line, Dir: r.home, Env: []string{"HOME=" + r.home, "USERPROFILE=" + r.home},
		Stdin: strings.NewReader(r.stdin), Stdout: &printed, Stderr: &printed,
	})
	return status, printed.String()
}

func (r *rig) expect(status int, line, want string, flags ...string) string {
	r.Helper()
	got, printed := r.run(line, flags...)
	if got != status || !strings.Contains(printed, want) {
		r.Errorf("%s: exit %d, want %d and %q in:\n%s", line, got, status, want, printed)
	}
	return printed
}

func (r *rig) ok(line, want string, flags ...string) string {
	r.Helper()
	return r.expect(0, line, want, flags...)
}

func (r *rig) fails(line, want string, flags ...string) {
	r.Helper()
	r.expect(1, line, want, flags...)
}

// alone runs a command that a command string may not hold, as a call of its own.
func (r *rig) alone(status int, words, want string) {
	r.Helper()
	r.expect(status, "", want, strings.Fields(words)...)
}

// takes checks how long something lasts on the test's own clock, which no load on the machine can move.
func (r *rig) takes(least, most time.Duration, do func()) {
	r.Helper()
	began := time.Now()
	do()
	if took := time.Since(began); took < least || took > most {
		r.Errorf("it took %v, want %v to %v", took, least, most)
	}
}

func (r *rig) sent(want string) {
	r.Helper()
	if got := r.TakeInput(); got != want {
		r.Errorf("the input was %q, want %q", got, want)
	}
}

func (r *rig) write(name, content string) {
	path := filepath.Join(r.home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) holds(name, want string) {
	r.Helper()
	if content, err := os.ReadFile(filepath.Join(r.home, name)); err != nil || !strings.Contains(string(content), want) {
		r.Errorf("%s: %v, want %q in:\n%s", name, err, want, content)
	}
}
