package files

import (
	"os"
	"path/filepath"
	"testing"
)

func TestInsideFollowsLinksToWhatDoesNotExist(t *testing.T) {
	root := t.TempDir()
	space := filepath.Join(root, "space")
	if err := os.Mkdir(space, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, target := range map[string]string{"away": filepath.Join(root, "new"), "up": "../new", "hop": "up", "near": "new", "loop": "loop",
		"here": ".", "through": "here/../new"} {
		if err := os.Symlink(target, filepath.Join(space, name)); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]bool{"away": false, "up": false, "hop": false, "hop/below": false, "through": false,
		"near": true, "loop": true, "new/file": true} {
		if got := Inside(space, filepath.Join(space, name)); got != want {
			t.Errorf("%s: inside is %v", name, got)
		}
	}
}
