// Package files reads and writes the user's files: bounded, decoded and atomically.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is wrapped by the error for input past its limit.
var ErrTooLarge = errors.New("over the limit")

// ReadAll reads at most limit bytes, and fails if there are more.
func ReadAll(from io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(from, int64(limit)+1))
	if len(data) > limit {
		return nil, tooLarge(limit)
	}
	return data, err
}

func tooLarge(limit int) error { return fmt.Errorf("it is %w of %d MB", ErrTooLarge, limit>>20) }

// Read reads a regular file of at most limit bytes. Its errors leave the path to the caller.
func Read(path string, limit int) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > int64(limit):
		return nil, tooLarge(limit)
	}
	return os.ReadFile(path)
}

// Text decodes UTF-8, or UTF-16 with a byte order mark, and ends every line with LF.
func Text(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
}

// Write replaces a file in one move, making its folder if need be.
func Write(path string, data []byte, mode fs.FileMode) error {
	return WriteFrom(path, mode, func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	})
}

// WriteFrom is Write for a stream. If fill fails, the present file stays as it is.
func WriteFrom(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	folderMode := fs.FileMode(0o755)
	if mode&0o077 == 0 {
		folderMode = 0o700
	}
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".agent-browser-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if err := fill(draft); err != nil {
		return err
	}
	// Private files hold what cannot be made again, so they are worth a flush.
	if mode&0o077 == 0 {
		err = draft.Sync()
	}
	if err := errors.Join(err, draft.Chmod(mode), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Real resolves the symbolic links in an absolute path, even those to something that does not exist yet.
func Real(path string) string {
	linksLeft := 40 // as the system does, to end a loop
	var resolve func(string) string
	resolve = func(path string) string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		folder, name := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
		if name == "" {
			return path
		}
		folder = resolve(folder)
		target, err := os.Readlink(filepath.Join(folder, name))
		if err != nil || linksLeft == 0 {
			return filepath.Join(folder, name)
		}
		if linksLeft--; filepath.IsAbs(target) {
			return resolve(target)
		}
		// Not Join, which would drop a ".." that follows a link.
		return resolve(folder + string(filepath.Separator) + target)
	}
	return resolve(path)
}

// Inside reports whether path is folder or lies below it, once links are resolved.
func Inside(folder, path string) bool {
	relative, err := filepath.Rel(Real(folder), Real(path))
	return err == nil && filepath.IsLocal(relative)
}

// Append adds to a file that only its owner can read.
func Append(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
