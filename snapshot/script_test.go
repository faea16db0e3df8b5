package snapshot

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

var update = flag.Bool("update", false, "write script.js")

func bundleModules(t *testing.T) api.BuildResult {
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{"page/main.js"}, Bundle: true, Metafile: true, Format: api.FormatIIFE, GlobalName: "main",
		MinifyWhitespace: true, MinifyIdentifiers: true, LineLimit: 400, LogLevel: api.LogLevelWarning,
		Banner: map[string]string{"js": "/* Generated from page/ by `make script`. DO NOT EDIT. */\n" +
			"globalThis[Symbol.for('agent-browser')] ??= (() => {'use strict';"},
		Footer: map[string]string{"js": "return main.default})()"},
	})
	if len(built.Errors)+len(built.Warnings) > 0 {
		t.Fatal("the modules do not bundle cleanly")
	}
	return built
}

func TestScriptIsMadeOfTheModules(t *testing.T) {
	made := bundleModules(t).OutputFiles[0].Contents
	if *update {
		if err := os.WriteFile("script.js", made, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(made) != Script() {
		t.Error("script.js is out of date; run make script")
	}
}

// In a cycle, a module could run before a constant that it imports is set.
func TestEveryModuleIsUsedAndNoneImportsItself(t *testing.T) {
	var graph struct {
		Inputs map[string]struct{ Imports []struct{ Path string } }
	}
	if err := json.Unmarshal([]byte(bundleModules(t).Metafile), &graph); err != nil {
		t.Fatal(err)
	}
	checked := map[string]bool{}
	var follow func(path []string, module string)
	follow = func(path []string, module string) {
		if slices.Contains(path, module) {
			t.Fatalf("a cycle: %s > %s", strings.Join(path, " > "), module)
		}
		for _, imported := range graph.Inputs[module].Imports {
			if !checked[imported.Path] {
				follow(append(path, module), imported.Path)
			}
		}
		checked[module] = true
	}
	follow(nil, "page/main.js")
	files, _ := os.ReadDir("page")
	for _, file := range files {
		if !checked["page/"+file.Name()] {
			t.Errorf("nothing imports %s", file.Name())
		}
	}
}
