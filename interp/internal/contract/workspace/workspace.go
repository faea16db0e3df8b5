// Package workspace reads and writes the files that a step names, within the guards and without leaking a secret.
package workspace

import (
	"cmp"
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
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// Workspace is the files as one step may use them.
type Workspace struct {
	Settings *config.Settings
	Redactor *secret.Redactor
	Stdin    io.Reader
	// SocketDir is the daemon's folder, or "".
	SocketDir string
	// CheckPath may refuse a resolved path.
	CheckPath func(path string) error
	// CheckInput, if set, may refuse what the step reads from a file or standard input.
	CheckInput func([]byte) error
}

// DashboardFile, in the daemon's folder, has the dashboard's token.
const DashboardFile = "dashboard.json"

// Path resolves a path that a step names. It must lie in the workspace, if there is one, and must not be one
// of the files that set the guards or hold the secrets.
func (w Workspace) Path(given string) (string, error) { return w.resolve(given) }

// StatePath is Path for a state file, which may also be one of those that --restore keeps.
func (w Workspace) StatePath(given string) (string, error) {
	return w.resolve(given, w.Settings.NamespaceDir("sessions"))
}

// resolve is Path. open are folders in our data folder that a step may use, besides tmp and flows.
func (w Workspace) resolve(given string, open ...string) (string, error) {
	settings := w.Settings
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
	setsGuards := slices.ContainsFunc(slices.Concat(settings.ConfigFiles, settings.ActionPolicy, settings.InitScripts), inside)
	hasToken := w.SocketDir != "" && inside(filepath.Join(w.SocketDir, DashboardFile))
	isPrivateData := inside(settings.DataDir()) && !slices.ContainsFunc(open, inside)
	if setsGuards || hasToken || isPrivateData {
		return "", drivers.Errorf(codes.GuardRefused, "%s belongs to agent-browser's own setup", given).Try("another path")
	}
	return path, w.CheckPath(path)
}

// OutputPath is Path, or a fresh name such as screenshot-1700000000000.png in the default folder.
func (w Workspace) OutputPath(given, stem, extension string) (string, error) {
	if given != "" {
		return w.Path(given)
	}
	fresh := fmt.Sprintf("%s-%d%s", stem, time.Now().UnixMicro(), extension)
	if w.Settings.Workspace == "" {
		fresh = w.Settings.DataDir("tmp", fresh)
	}
	// A new file overwrites nothing, so even a flow that may name no file may have one.
	unlimited := Workspace{Settings: w.Settings, CheckPath: func(string) error { return nil }}
	return unlimited.Path(fresh)
}

// ReadFile reads a file that a step names, of at most limit bytes.
func (w Workspace) ReadFile(given string, limit int) ([]byte, error) {
	path, err := w.Path(given)
	if err != nil {
		return nil, err
	}
	data, err := files.Read(path, limit)
	if err != nil {
		return nil, FileError(given, err)
	}
	return data, w.admit(data)
}

// ReadStdin returns standard input as text.
func (w Workspace) ReadStdin() (string, error) {
	if w.Stdin == nil {
		return "", drivers.Errorf(codes.Usage, "this call has no standard input").Try("give the text as an argument or a file")
	}
	data, err := files.ReadAll(w.Stdin, chain.MaxLength)
	if err != nil {
		return "", FileError("standard input", err)
	}
	return files.Text(data), w.admit(data)
}

func (w Workspace) admit(input []byte) error {
	if w.CheckInput == nil {
		return nil
	}
	return w.CheckInput(input)
}

// WriteOutput is WriteFile for what a step makes of a page. It hides the secrets in it.
func (w Workspace) WriteOutput(path string, mode fs.FileMode, data []byte) error {
	redacted, err := w.Redactor.RedactFile(data)
	if err != nil {
		return FileError(path, err)
	}
	return WriteFile(path, mode, redacted)
}

// WriteFile writes a resolved path in one move, as it is.
func WriteFile(path string, mode fs.FileMode, data []byte) error {
	return FileError(path, files.Write(path, data, mode))
}

// Update is files.Update for a file of our own. An error from change is passed on as it is.
func Update(path string, change func() ([]byte, error)) error {
	var unchanged error
	err := files.Update(path, func() (data []byte, _ error) {
		data, unchanged = change()
		return data, unchanged
	})
	return cmp.Or(unchanged, FileError(path, err))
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
	return FileError(path, err)
}

// FileError is the failure of a step that cannot use a file, or nil if err is.
func FileError(name string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, files.ErrTooLarge) {
		return drivers.Errorf(codes.TooLarge, "cannot use %s: %v", name, err).Try("something smaller")
	}
	return drivers.Errorf(codes.FileError, "cannot use %s: %v", name, err).Try("check the path and its permissions")
}

// SaveOutput checks the path before it has the data made.
func (w Workspace) SaveOutput(given, stem, extension string, produce func() ([]byte, error)) (output.Result, error) {
	path, err := w.OutputPath(given, stem, extension)
	if err != nil {
		return output.Result{}, err
	}
	data, err := produce()
	if err == nil {
		err = w.WriteOutput(path, 0o600, data)
	}
	if err != nil {
		return output.Result{}, err
	}
	return output.Saved(path), nil
}
