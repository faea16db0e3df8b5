// Package released_test checks the tree against what each release promised. See testdata/README.md.
package released_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const module = "github.com/agentbrowser/agent-browser"

var record = flag.String("record", "", "store this checkout in testdata as the release of this name")

func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("no -record NAME")
	}
	folder := filepath.Join("testdata", *record)
	if exists(folder, "commands.txt") {
		t.Fatalf("%s is recorded already, and a release does not change", folder)
	}
	checkStepsAreComplete(t)
	recordNames(t, folder)
	recordFiles(t, folder)
}

// eachRelease runs a check on the folder of each release.
func eachRelease(t *testing.T, check func(t *testing.T, folder string)) {
	found, _ := filepath.Glob("testdata/*/commands.txt")
	if len(found) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, list := range found {
		folder := filepath.Dir(list)
		t.Run(filepath.Base(folder), func(t *testing.T) { check(t, folder) })
	}
}

type listedPackage struct {
	ImportPath, Name, Dir string
	GoFiles               []string
}

// below returns the package's folder within the module, and false for another module's.
func (p listedPackage) below() (string, bool) { return strings.CutPrefix(p.ImportPath, module+"/") }

func goList(t *testing.T, args ...string) (all []listedPackage) {
	var complaint strings.Builder
	list := exec.Command("go", append([]string{"list", "-json=ImportPath,Name,Dir,GoFiles"}, args...)...)
	list.Stderr = &complaint
	printed, err := list.Output()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, &complaint)
	}
	for decoder := json.NewDecoder(bytes.NewReader(printed)); decoder.More(); {
		var listed listedPackage
		must(t, decoder.Decode(&listed))
		all = append(all, listed)
		// go test keeps a result until something changes that this process itself looked at.
		if _, ours := listed.below(); ours {
			_, _ = os.ReadDir(listed.Dir)
		}
	}
	return all
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}
