package main_test

import (
	"cmp"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// allowedImports is the first table in docs/architecture.md: what each top folder may import from beyond itself.
var allowedImports = map[string]string{
	"interp":            `^(drivers|snapshot|state|internal/.*)$`,
	"state":             `^(drivers|internal/codes)$`,
	"drivers":           `^internal/.*$`,
	"drivers/extension": `^(drivers.*|internal/.*|extension)$`,
	"extension":         `^$`,
	"snapshot":          `^(drivers|internal/(codes|shorten|spans))$`,
	"skill":             `^$`,
	"internal":          `^$`,
	"cmd":               `^(drivers|extension|internal|interp|skill|snapshot|state)`,
	"tools":             `^(extension|skill|internal/.*)$`,
}

// layers is the second: the folders of interp/internal, each of which imports only those after it.
var layers = []string{"quick", "commands", "engine", "person", "automate", "inspect", "page", "contract", "browser", "words", "rules"}

// layerOf returns the place in layers of a package's folder, or -1.
func layerOf(name string) int {
	folder, _, _ := strings.Cut(name, "/")
	return slices.Index(layers, folder)
}

// ourImports lists the module's packages, each with those of the module that it imports.
func ourImports(t *testing.T) map[string][]string {
	const module = "github.com/agentbrowser/agent-browser/"
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		var ours []string
		for word := range strings.FieldsSeq(line) {
			if name, isOurs := strings.CutPrefix(word, module); isOurs {
				ours = append(ours, name)
			}
		}
		imports[ours[0]] = ours[1:]
	}
	return imports
}

func TestImportsKeepToTheArchitecture(t *testing.T) {
	for importer, names := range ourImports(t) {
		top, _, _ := strings.Cut(importer, "/")
		allowed := regexp.MustCompile(cmp.Or(allowedImports[importer], allowedImports[top], "no such folder"))
		upper, layered := strings.CutPrefix(importer, "interp/internal/")
		if layered && layerOf(upper) < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, name := range names {
			lower, alsoLayered := strings.CutPrefix(name, "interp/internal/")
			leavesFolder := !strings.HasPrefix(name+"/", top+"/")
			goesUp := layered && alsoLayered && layerOf(lower) < layerOf(upper)
			if leavesFolder && !allowed.MatchString(name) || goesUp {
				t.Errorf("%s imports %s", importer, name)
			}
		}
	}
}
