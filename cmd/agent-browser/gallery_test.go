package main_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// TestGallery sets the same form, written with each library of components, by one command.
func TestGallery(t *testing.T) {
	t.Parallel()
	needsBrowser(t)
	gallery := filepath.Join("testdata", "gallery")
	pages, err := os.ReadDir(filepath.Join(gallery, "pages"))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		t.Run(strings.TrimSuffix(page.Name(), filepath.Ext(page.Name())), func(t *testing.T) {
			t.Parallel()
			built := t.TempDir()
			build := exec.Command("node", filepath.Join(gallery, "build.js"), filepath.Join(gallery, "pages", page.Name()), built)
			if printed, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v (has `make tools` run?)\n%s", err, printed)
			}
			site := httptest.NewServer(http.FileServer(http.Dir(built)))
			t.Cleanup(site.Close)
			checkGalleryForm(t, site.URL)
		})
	}
}

func checkGalleryForm(t *testing.T, url string) {
	user := newUser(t)
	user.Env = append(user.Env, "AGENT_BROWSER_CONTENT_BOUNDARIES=0")
	defer func() {
		if err := finish(user); err != nil {
			t.Error(err)
		}
	}()
	run := func(args ...string) string {
		printed, err := user.Run(args...)
		if err != nil {
			t.Fatalf("%s failed:\n%s", args[0], printed)
		}
		return printed
	}
	run("open", url)
	reply := run("form", "Name=Ada Stone", "Quantity=3", "Shelf=Shelf 33", "Colours=Red", "Colours=Blue", "Due=2027-03-14",
		"Gift wrap=yes", "Notes=Boils in a minute", "--submit")
	want := map[string]any{
		"name": "Ada Stone", "quantity": 3.0, "shelf": 1033.0, "colours": []any{"blue", "red"}, "due": "2027-03-14",
		"gift": true, "notes": "Boils in a minute",
	}
	checkSaved := func(after string) {
		var got map[string]any
		if saved := run("eval", "window.saved"); json.Unmarshal([]byte(saved), &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("the page saved %s\nwant %v\nafter:\n%s", saved, want, after)
		}
	}
	checkSaved(reply)

	reply, err := user.Run("form", "Shelf=Shelf 77", "Colours=Green", "Colours=Mauve")
	if err == nil || strings.Count(reply, "no such option") != 2 {
		t.Fatalf("options that are not there were not refused:\n%s", reply)
	}
	run("eval window.saved=null && click ~save")
	checkSaved(reply)
}
