package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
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

func TestReadsAreBounded(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "four")
	if err := Write(path, []byte("1234"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, read := range map[string]func(limit int) ([]byte, error){
		"Read":    func(limit int) ([]byte, error) { return Read(path, limit) },
		"ReadAll": func(limit int) ([]byte, error) { return ReadAll(strings.NewReader("1234"), limit) },
	} {
		if data, err := read(4); string(data) != "1234" || err != nil {
			t.Errorf("%s at the limit: got %q, %v", name, data, err)
		}
		if data, err := read(3); data != nil || !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s past the limit: got %q, %v", name, data, err)
		}
	}
	if _, err := Read(filepath.Join(dir, "missing"), 4); !errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), dir) {
		t.Errorf("a missing file: got %v, want an error without the path", err)
	}
	if _, err := Read(dir, 4); err == nil || err.Error() != "it is not a regular file" {
		t.Errorf("a folder: got %v", err)
	}
}

func TestText(t *testing.T) {
	for data, want := range map[string]string{
		"a\r\nb\rc\n": "a\nb\nc\n", "\ufeffé": "é", "\xff\xfe\xe9\x00\r\x00\n\x00": "é\n", "\xfe\xff\x00\xe9": "é", "": "",
	} {
		if got := Text([]byte(data)); got != want {
			t.Errorf("%q: got %q, want %q", data, got, want)
		}
	}
}

func expectFile(t *testing.T, path, text string, mode fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(path); string(data) != text || info.Mode().Perm() != mode {
		t.Errorf("%s has %q and mode %v, want %q and %v", path, data, info.Mode().Perm(), text, mode)
	}
}

func TestWriteReplacesAFileWholeOrNotAtAll(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	path := filepath.Join(folder, "file")
	if err := errors.Join(Write(path, []byte("private"), 0o600), Write(path, []byte("public"), 0o644)); err != nil {
		t.Fatal(err)
	}
	expectFile(t, folder, "", 0o700)
	err := WriteFrom(path, 0o600, func(to io.Writer) error {
		_, _ = io.WriteString(to, "half")
		return io.ErrUnexpectedEOF
	})
	if left, _ := os.ReadDir(folder); !errors.Is(err, io.ErrUnexpectedEOF) || len(left) != 1 {
		t.Errorf("a failed write gave %v and left %v", err, left)
	}
	expectFile(t, path, "public", 0o644)
	if err := Write(folder, nil, 0o600); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("over a folder: got %v", err)
	}
}

func TestAppendKeepsAFilePrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := errors.Join(Append(path, []byte("a")), Append(path, []byte("b"))); err != nil {
		t.Fatal(err)
	}
	expectFile(t, path, "ab", 0o600)
}

func TestUpdatesAtOnceLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "list.json")
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			err := Update(path, func() ([]byte, error) {
				old, _ := os.ReadFile(path)
				return append(old, 'x'), nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	refused := errors.New("refused")
	if err := Update(path, func() ([]byte, error) { return []byte("half"), refused }); !errors.Is(err, refused) {
		t.Errorf("got %v, want the change's own error", err)
	}
	if data, _ := os.ReadFile(path); string(data) != "xxxxxxxx" {
		t.Errorf("the file holds %q", data)
	}
}
