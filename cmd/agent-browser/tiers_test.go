package main_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	seam "github.com/agentbrowser/agent-browser/drivers"
)

// seamScripts are the behaviour scripts that `make test` runs on every driver, each with the primitives that it is chosen for.
var seamScripts = map[string][]string{
	"navigation": {
		"Driver.Open", "Context.NewPage", "Page.ID", "Page.MainFrame", "Page.Navigate", "Page.Traverse", "Page.Mouse", "Page.Screenshot",
		"Page.CatchFileChooser", "Page.AnswerDialog", "Page.BringToFront", "Page.Close", "Frame.Call", "Frame.Evaluate", "Frame.Child",
	},
	"refusals": {"Page.InsertText", "Page.ResponseBody"},
	"silence":  {"Context.Ping", "Page.StopLoading"},
	"snapshot": {"Frame.Reveal"},
	"state":    {"Context.ScratchPage", "Context.Cookies", "Context.SetCookies", "Context.Close"},
	"typing":   {"Page.Keys"},
	// The guards, which each driver enforces in its own way.
	"allowlist": {"Options.AllowedDomains"},
	"readonly":  {"Context.Configure", "Setup.Gate"},
}

// onlySeam reports whether a driver runs only seamScripts and its own folder, as all but chrome do in `make test`.
func onlySeam(driver string) bool { return driver != "chrome" && os.Getenv("ONLY_SEAMS") != "" }

func seamFiles() (files []string) {
	for _, name := range slices.Sorted(maps.Keys(seamScripts)) {
		files = append(files, filepath.Join("testdata", "behaviour", name+".txtar"))
	}
	return files
}

func TestSeamScriptsExistAndNameEveryPrimitive(t *testing.T) {
	for _, file := range seamFiles() {
		if _, err := os.Stat(file); err != nil {
			t.Errorf("seamScripts: %v", err)
		}
	}
	named := slices.Concat(slices.Collect(maps.Values(seamScripts))...)
	exist := []string{"Driver.Open"}
	for _, part := range []reflect.Type{reflect.TypeFor[seam.Context](), reflect.TypeFor[seam.Page](), reflect.TypeFor[seam.Frame]()} {
		for method := range part.Methods() {
			exist = append(exist, part.Name()+"."+method.Name)
		}
	}
	for _, primitive := range exist {
		if !slices.Contains(named, primitive) {
			t.Errorf("add %s to seamScripts, beside a script that uses it", primitive)
		}
	}
	for _, settings := range []reflect.Type{reflect.TypeFor[seam.Options](), reflect.TypeFor[seam.Setup]()} {
		for field := range settings.Fields() {
			exist = append(exist, settings.Name()+"."+field.Name)
		}
	}
	for _, primitive := range named {
		if !slices.Contains(exist, primitive) {
			t.Errorf("seamScripts names %s, which the seam does not have", primitive)
		}
	}
}
