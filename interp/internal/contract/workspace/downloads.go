package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// SaveDownload saves the download that trigger causes or, without one, the latest.
func (w Workspace) SaveDownload(ctx context.Context, tab *session.Tab, given string, trigger func() error) (output.Result, error) {
	folder := cmp.Or(w.Settings.DownloadPath, w.Settings.Workspace, w.Settings.DataDir("tmp"))
	path, err := w.Path(cmp.Or(given, folder))
	if err != nil {
		return output.Result{}, err
	}
	begun, err := tab.Session().TakeDownload(ctx, tab, trigger)
	if errors.Is(err, context.DeadlineExceeded) {
		err = drivers.Errorf(codes.Timeout, "no download began in %v", w.Settings.Timeout).Try("snapshot -i to see what happened instead")
	}
	if err != nil {
		return output.Result{}, err
	}
	if given == "" && begun.Saving {
		select {
		case <-begun.Saved:
			path, err = begun.SavedTo, begun.Err
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	} else if info, failure := os.Stat(path); given == "" || failure == nil && info.IsDir() {
		path, err = w.SaveDownloadIn(ctx, path, begun.Download)
	} else {
		if err := WriteStream(path, func(to io.Writer) error { return begun.Save(ctx, to) }); err != nil {
			return output.Result{}, err
		}
		return output.Saved(path), nil
	}
	if err != nil {
		return output.Result{}, err
	}
	return output.Success(pathField{path}, "Saved, under the site's name for it").Quote(path), nil
}

// SaveDownloadIn saves a download in a folder under the name that the site suggests, made safe and unique.
func (w Workspace) SaveDownloadIn(ctx context.Context, folder string, download drivers.Download) (string, error) {
	name := strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-", r) {
			return r
		}
		return '_'
	}, w.Redactor.Redact(download.Filename)), ".")
	name = cmp.Or(strings.ToValidUTF8(name[max(0, len(name)-120):], ""), "download")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", FileError(folder, err)
	}
	extension := filepath.Ext(name)
	for copies, candidate := 1, name; ; copies++ {
		path, err := w.Path(filepath.Join(folder, candidate))
		if err != nil {
			return "", err
		}
		// The empty file reserves the name against another download of it.
		reserved, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			candidate = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), copies, extension)
			continue
		}
		if err != nil {
			return "", FileError(folder, errors.Unwrap(err))
		}
		_ = reserved.Close()
		if err = WriteStream(path, func(to io.Writer) error { return download.Save(ctx, to) }); err != nil {
			_ = os.Remove(path)
		}
		return path, err
	}
}

type pathField struct {
	Path string `json:"path"`
}
