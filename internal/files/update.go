package files

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Update changes a private file that other calls and daemons may be changing too: it locks the file, and replaces it in one move
// with what change returns. If that is nil or an error, the file stays as it is. change reads the file for itself, as any reader does.
func Update(path string, change func() ([]byte, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(strings.TrimSuffix(path, filepath.Ext(path)) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	data, err := change()
	if err != nil || data == nil {
		return err
	}
	return Write(path, data, 0o600)
}
