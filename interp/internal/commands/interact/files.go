package interact

import (
	"cmp"
	"context"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func fileCommands() cli.Table {
	return cli.Table{
		{Name: "upload", Command: &upload{}, Effects: cli.Effects(cli.Interact, cli.File),
			Summary:  "Give files or a folder to a file input, the button that opens a picker, or a drop zone",
			Examples: []string{"upload @e4 report.pdf"}},
		{Name: "download", Command: &download{}, Effects: cli.Effects(cli.Interact, cli.File),
			Summary: "Click an element and save the download or PDF that follows", Examples: []string{"download @e5 ledger.csv"}},
	}
}

const (
	maxUpload      = 256 << 20
	maxUploadFiles = 10_000
)

type upload struct {
	targeted
	File []string `arg:""`
}

var _ contract.Uploader = (*upload)(nil)

// GivenFiles is for the audit log.
func (c *upload) GivenFiles() []string { return c.File }

// Waits adds a second for each megabyte, unless the caller has set a time.
func (c *upload) Waits(settings *config.Settings) time.Duration {
	if settings.Given(&settings.Timeout) {
		return settings.Timeout
	}
	var size int64
	visited := 0
	for _, given := range c.File {
		_ = filepath.WalkDir(files.Real(settings.Abs(given)), func(_ string, entry fs.DirEntry, err error) error {
			if visited++; err != nil || visited > 2*maxUploadFiles {
				return fs.SkipAll
			}
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
			return nil
		})
	}
	return settings.Timeout + time.Duration(min(size, maxUpload)>>20)*time.Second
}

func (c *upload) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	var chosen []act.File
	room := maxUpload
	add := func(path, name string) error {
		if len(chosen) == maxUploadFiles {
			return drivers.Errorf(codes.TooLarge, "there are more than %d files", maxUploadFiles).Try("a smaller folder")
		}
		data, err := env.Files().ReadFile(path, room)
		mimeType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		chosen, room = append(chosen, act.File{FileName: inpage.FileName{Name: name, Type: mimeType}, Data: data}), room-len(data)
		return err
	}
	for _, given := range c.File {
		if err := eachFile(env, given, add); err != nil {
			return output.Result{}, err
		}
	}
	if len(chosen) == 0 {
		return output.Result{}, drivers.Errorf(codes.FileError, "the folder has no files").Try("another path")
	}
	return output.DoneUnless(uploadResult{Uploaded: len(chosen), Selector: c.Target.String()}, env.Actor().Upload(ctx, c.Target, chosen))
}

// eachFile visits a file, or all below a folder, each with the name by which a page knows it, such as album/raw/b.txt.
func eachFile(env *contract.Env, given string, visit func(path, name string) error) error {
	folder, err := env.Files().Path(given)
	if info, missing := os.Stat(folder); err != nil || missing != nil || !info.IsDir() {
		return visit(given, filepath.Base(given))
	}
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		return visit(filepath.Join(folder, name), filepath.Base(folder)+"/"+name)
	})
}

func (c *upload) Export(w *export.Writer) []string {
	return export.Await("upload(%s, %s)", w.Locator(c.Target), w.List(c.File))
}

type download struct {
	targeted
	Path string `arg:"" optional:"" help:"A file, or a folder that exists; the site's name for it unless given"`
}

func (c *download) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return env.Files().SaveDownload(ctx, env.Tab, c.Path, func() error { return env.Actor().Download(ctx, c.Target, env.Mark) })
}

func (c *download) Export(w *export.Writer) []string {
	return export.Await("(await Promise.all([page.waitForEvent('download'), %s.click()]))[0].saveAs(%s)",
		w.One(c.Target), w.Text(cmp.Or(c.Path, "download")))
}
