package contract

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// Path resolves a path that a step names. It must lie in the workspace, if there is one, and must not be one
// of the files that set the guards or hold the secrets.
func (e *Env) Path(given string) (string, error) { return e.resolve(given) }

// StatePath is Path for a state file, which may also be one of those that --restore keeps.
func (e *Env) StatePath(given string) (string, error) {
	return e.resolve(given, e.Settings.NamespaceDir("sessions"))
}

// resolve takes the folders of the installation that are open besides the usual.
func (e *Env) resolve(given string, open ...string) (string, error) {
	settings := e.Settings
	path := settings.Abs(given)
	if settings.Workspace != "" {
		if !filepath.IsAbs(given) && !strings.HasPrefix(given, "~") {
			path = filepath.Join(settings.Workspace, given)
		}
		if !files.Inside(settings.Workspace, path) {
			return "", drivers.Errorf(codes.GuardRefused, "%s is outside the workspace", given).Try("a path inside %s", settings.Workspace)
		}
	}
	inside := func(folder string) bool { return files.Inside(folder, path) }
	open = append(open, settings.DataDir("tmp"), settings.DataDir("flows"))
	if slices.ContainsFunc(slices.Concat(settings.ConfigFiles, settings.ActionPolicy, settings.InitScripts), inside) ||
		e.Host.SocketDir != "" && inside(filepath.Join(e.Host.SocketDir, DashboardFile)) ||
		inside(settings.DataDir()) && !slices.ContainsFunc(open, inside) {
		return "", drivers.Errorf(codes.GuardRefused, "%s belongs to agent-browser's own setup", given).Try("another path")
	}
	return path, e.Scope.checkFile(path)
}

// OutputPath is Path, or a fresh name such as screenshot-1700000000000.png in the default folder.
func (e *Env) OutputPath(given, stem, extension string) (string, error) {
	if given != "" {
		return e.Path(given)
	}
	fresh := fmt.Sprintf("%s-%d%s", stem, time.Now().UnixMicro(), extension)
	if e.Settings.Workspace == "" {
		fresh = e.Settings.DataDir("tmp", fresh)
	}
	// A new file is nobody's, so even a flow that may name none may have one.
	unlimited := Env{Settings: e.Settings}
	return unlimited.Path(fresh)
}

// ReadFile reads a file that a step names, of at most limit bytes.
func (e *Env) ReadFile(given string, limit int) ([]byte, error) {
	path, err := e.Path(given)
	if err != nil {
		return nil, err
	}
	data, err := files.Read(path, limit)
	if err != nil {
		return nil, fileError(given, err)
	}
	return data, e.admit(data)
}

// WriteOutput is WriteFile for what a step makes of a page. It hides the secrets in it.
func (e *Env) WriteOutput(path string, mode fs.FileMode, data []byte) error {
	redacted, err := e.Redactor.RedactFile(data)
	if err != nil {
		return fileError(path, err)
	}
	return WriteFile(path, mode, redacted)
}

// WriteFile writes a resolved path in one move, as it is.
func WriteFile(path string, mode fs.FileMode, data []byte) error {
	return fileError(path, files.Write(path, data, mode))
}

// WriteStream is WriteFile for data that arrives over time.
func WriteStream(path string, fill func(io.Writer) error) error {
	var unfilled error
	err := files.WriteFrom(path, 0o644, func(to io.Writer) error {
		unfilled = fill(to)
		return unfilled
	})
	if unfilled != nil {
		return unfilled
	}
	return fileError(path, err)
}

func fileError(name string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, files.ErrTooLarge) {
		return drivers.Errorf(codes.TooLarge, "cannot use %s: %v", name, err).Try("something smaller")
	}
	return drivers.Errorf(codes.FileError, "cannot use %s: %v", name, err).Try("check the path and its permissions")
}

// SaveOutput checks the path before it has the data made.
func (e *Env) SaveOutput(given, stem, extension string, produce func() ([]byte, error)) (output.Result, error) {
	path, err := e.OutputPath(given, stem, extension)
	if err != nil {
		return output.Result{}, err
	}
	data, err := produce()
	if err == nil {
		err = e.WriteOutput(path, 0o600, data)
	}
	if err != nil {
		return output.Result{}, err
	}
	return output.Saved(path), nil
}
