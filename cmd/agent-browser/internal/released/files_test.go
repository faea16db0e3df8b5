package released_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp"
)

const encryptionKey = "AGENT_BROWSER_ENCRYPTION_KEY=00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"

// homePlaceholder stands in a sample for the home in which it was recorded.
const homePlaceholder = "$HOME"

var stateValues = []string{
	"cookie-7", `"httpOnly":true`, `"sameSite":"Strict"`, `"session":false`, "thé vert", "step-2", "by-mail", "Assam", "valueEncoded",
}

// openings are the offline commands that open the samples, each with values that show the sample to be a full one.
// The log comes first, as the others add to it. Each task is opened too.
var openings = []struct {
	command string
	holds   []string
}{
	{"audit tail -n 1000", []string{`"targets":["#email"]`, `"secret":"shop"`, `"blocked":"b.localhost"`, `"code":"not_found"`}},
	{"state show plain", append([]string{`"encrypted":false`}, stateValues...)},
	{"state show encrypted", append([]string{`"encrypted":true`}, stateValues...)},
	{"secret list", []string{"api.example.com"}},
	{"auth show shop", []string{"ada@example.com", `"submitSelector":"#go"`}},
	{"flow list", []string{"Sign in by email", `"access":"write"`}},
	{"flow show sign-in", []string{"{{email}}", "{{tin}}", "--secret shop"}},
	{"flow show heading", []string{"Read a heading", `"type":"url"`, `"optional":true`}},
	{"flow show title", []string{"getTitle"}},
	{"flow verify", []string{"heading"}},
	{"task list", []string{`"status":"done"`, `"status":"question"`}},
}

// installed returns a home whose installation is a copy of the release's.
func installed(t *testing.T, folder string) (home string) {
	home = t.TempDir()
	must(t, os.CopyFS(filepath.Join(home, ".agent-browser"), os.DirFS(filepath.Join(folder, "installation"))))
	if exists(folder, "home") {
		must(t, os.CopyFS(home, os.DirFS(filepath.Join(folder, "home"))))
	}
	replaceInFiles(t, home, homePlaceholder, home)
	return home
}

// replaceInFiles replaces a text in each file below a folder.
func replaceInFiles(t *testing.T, folder, old, replacement string) {
	must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			write(t, path, strings.ReplaceAll(read(t, path), old, replacement))
		}
		return err
	}))
}

func runOffline(t *testing.T, home, command string) string {
	var printed strings.Builder
	call := interp.Call{
		Args: strings.Fields("--json " + command), Dir: home, Env: []string{"HOME=" + home, encryptionKey},
		Stdout: &printed, Stderr: &printed,
	}
	interp.New().Run(t.Context(), call)
	return printed.String()
}

// dataOf returns a reply's data, less what differs between two copies of an installation.
func dataOf(t *testing.T, printed, home string) map[string]any {
	t.Helper()
	var reply struct{ Data map[string]any }
	if err := json.Unmarshal([]byte(strings.ReplaceAll(printed, home, "HOME")), &reply); err != nil || reply.Data == nil {
		t.Fatalf("no data in %s", printed)
	}
	delete(reply.Data, "modified")
	delete(reply.Data, "summary") // prose
	return reply.Data
}

// lost lists where got lacks a value that want has. It may have more fields.
func lost(path string, want, got any) (losses []string) {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for name, member := range want {
				if found, present := got[name]; present {
					losses = append(losses, lost(path+"."+name, member, found)...)
				} else {
					losses = append(losses, path+"."+name+" is missing")
				}
			}
			return losses
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				losses = append(losses, lost(fmt.Sprintf("%s[%d]", path, i), want[i], got[i])...)
			}
			return losses
		}
	default:
		if want == got {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %v, not %v", path, got, want)}
}

func TestFilesOpenAsInTheRelease(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		var released map[string]any
		must(t, json.Unmarshal([]byte(read(t, folder, "opened.json")), &released))
		home := installed(t, folder)
		// "audit tail" sorts first, and so sees the log before the others add to it.
		for _, command := range slices.Sorted(maps.Keys(released)) {
			for _, loss := range lost("data", released[command], dataOf(t, runOffline(t, home, command), home)) {
				t.Errorf("%s: %s", command, loss)
			}
		}
	})
}

// flow show gives the steps as text. Exporting parses them and finds their parameters.
func TestFlowStepsParse(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		home := installed(t, folder)
		dataOf(t, runOffline(t, home, "flow export sign-in exported.js --playwright"), home)
		exported := read(t, home, "exported.js")
		steps := []string{"/login", "PARAM_EMAIL", "PARAM_TIN", "SECRET_SHOP", "Remember me", "Sign in", "Welcome"}
		if missing := missingFrom(exported, steps); len(missing) > 0 {
			t.Errorf("no %q in:\n%s", missing, exported)
		}
	})
}

func TestIndexStillInstalls(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		if !exists(folder, "home", "published") {
			t.Skip("the release made no index")
		}
		home := installed(t, folder)
		must(t, os.RemoveAll(filepath.Join(home, ".agent-browser", "installed")))
		if printed := runOffline(t, home, "flow install heading --index published --yes"); !strings.Contains(printed, `["heading"]`) {
			t.Error(printed)
		}
	})
}

// No command prints a secret's value.
func TestSecretsKeepTheirValues(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		all, err := secret.Store{Dir: filepath.Join(installed(t, folder), ".agent-browser")}.All()
		must(t, err)
		if want := (secret.Secret{Value: "token-1234", Host: "api.example.com", PlainHTTP: true}); !reflect.DeepEqual(all["api"], want) {
			t.Errorf("api is %+v, not %+v", all["api"], want)
		}
		if shop := all["shop"]; shop.Value != "walnut-5678" || shop.Host != "a.localhost" || shop.Login == nil {
			t.Errorf("shop is %+v", shop)
		}
	})
}

func TestConfigKeepsItsMeaning(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		home, sample := t.TempDir(), read(t, folder, "config.json")
		write(t, filepath.Join(home, ".agent-browser", "config.json"), sample)
		s, err := config.Load(home, []string{"HOME=" + home}, nil)
		must(t, err)
		if len(s.Warnings) > 0 {
			t.Error(s.Warnings)
		}
		meanings := map[string]struct{ got, want any }{
			"session": {s.Session, "work"}, "namespace": {s.Namespace, "team"}, "json": {s.JSON, true}, "debug": {s.Debug, true},
			"contentBoundaries": {s.ContentBoundaries, false}, "maxOutput": {s.MaxOutput, 1234},
			"defaultTimeout": {s.Timeout, 7 * time.Second}, "chainTimeout": {s.ChainTimeout, 90 * time.Second},
			"idleTimeout": {s.IdleTimeout, 3 * time.Minute}, "autosaveInterval": {s.AutosaveInterval, 5 * time.Second},
			"driver": {s.Driver, "playwright"}, "browser": {s.Browser, "firefox"}, "headed": {s.Headed, true}, "isolate": {s.Isolate, true},
			"args": {s.Args, []string{"--lang=fr", "--mute-audio"}}, "profile": {s.Profile, "Work"},
			"extensions":  {s.Extensions, []string{filepath.Join(home, "blocker")}},
			"initScripts": {s.InitScripts, []string{filepath.Join(home, "init.js")}},
			"proxy":       {s.Proxy, "http://127.0.0.1:3128"}, "proxyBypass": {s.ProxyBypass, "a.localhost"},
			"ignoreHttpsErrors": {s.IgnoreHTTPSErrors, true}, "hideScrollbars": {s.HideScrollbars, false},
			"userAgent": {s.UserAgent, "Teapot/1"}, "colorScheme": {s.ColorScheme, "dark"},
			"headers": {s.Headers, map[string]string{"X-Team": "tea"}}, "downloadPath": {s.DownloadPath, "downloads"},
			"noAutoDialog": {s.NoAutoDialog, true}, "pinTab": {s.PinTab, true}, "annotate": {s.Annotate, true},
			"screenshotDir": {s.ScreenshotDir, "shots"}, "screenshotFormat": {s.ScreenshotFormat, "jpeg"},
			"screenshotQuality": {s.ScreenshotQuality, 55}, "restore": {s.RestoreName(), "shop"}, "restoreSave": {s.RestoreSave, "always"},
			"restoreCheckUrl": {s.RestoreCheckURL, "**/home"}, "restoreCheckText": {s.RestoreCheckText, "Welcome"},
			"stateExpireDays": {s.StateExpireDays, 30},
			"allowedDomains":  {[]string(s.AllowedDomains), []string{"*.example.com", "example.com"}},
			"confirmActions":  {s.ConfirmActions, []string{"eval", "download"}}, "confirmInteractive": {s.ConfirmInteractive, true},
			"actionPolicy": {s.ActionPolicy, []string{filepath.Join(home, "policy.json")}},
			"workspace":    {s.Workspace, filepath.Join(home, "work")},
			"allowlistAsk": {s.AllowlistAsk, true}, "guardCredentials": {s.GuardCredentials, true}, "brief": {s.Brief, true},
			"flowIndexes": {s.FlowIndexes, []string{"https://example.com/commands"}},
			"decider":     {s.Decider, "chat"}, "deciderUrl": {s.DeciderURL, "http://127.0.0.1:11434/v1"},
			"deciderModel": {s.DeciderModel, "small"}, "deciderSecret": {s.DeciderSecret, "api"},
			"deciderMaxTokens": {s.DeciderMaxTokens, 5000}, "deciderConfidence": {s.DeciderConfidence, []string{"careful", "field=0.7"}},
		}
		var keys map[string]any
		must(t, json.Unmarshal([]byte(sample), &keys))
		for key := range keys {
			if meaning, known := meanings[key]; !known || fmt.Sprint(meaning.got) != fmt.Sprint(meaning.want) {
				t.Errorf("%s means %v, not %v", key, meaning.got, meaning.want)
			}
		}
	})
}

// missingFrom returns the values that a text lacks.
func missingFrom(text string, values []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return strings.Contains(text, value) })
}
