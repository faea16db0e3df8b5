package cdp

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

type downloadEvent struct{ GUID, URL, SuggestedFilename, State, FilePath string }

type download struct {
	context *Context
	ended   chan downloadEvent
}

func (c *Context) downloadBegan(page *Page, guid, url, filename string) {
	b := c.browser
	ended := make(chan downloadEvent, 1)
	b.mu.Lock()
	b.downloads[guid] = &download{context: c, ended: ended}
	b.mu.Unlock()

	page.emit(drivers.Download{URL: url, Filename: filename, Save: func(ctx context.Context, to io.Writer) error {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case end := <-ended:
			ended <- end // a save that fails can be repeated
			if end.State != "completed" {
				return drivers.Errorf(codes.DownloadFailed, "the download was interrupted").Try("start it again")
			}
			if c.layout.DownloadDir == "" {
				return c.readBrowserFile(ctx, end.FilePath, to)
			}
			return CopyFile(filepath.Join(c.layout.DownloadDir, guid), to)
		}
	}})
}

func (b *Browser) downloadProgressed(event downloadEvent) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if download := b.downloads[event.GUID]; download != nil && event.State != "inProgress" {
		delete(b.downloads, event.GUID)
		download.ended <- event
	}
}

// CopyFile copies a local file.
func CopyFile(path string, to io.Writer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}

// readBrowserFile reads a file on the browser's machine by choosing it in a file input.
func (c *Context) readBrowserFile(ctx context.Context, path string, to io.Writer) error {
	scratch, err := c.ScratchPage(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Close(context.WithoutCancel(ctx)) }()
	page := scratch.(*Page)
	input, err := page.evaluate(ctx, page.session, "Runtime.evaluate", Params{
		"expression": "Object.assign(document.createElement('input'), {type: 'file'})",
	})
	if err != nil {
		return err
	}
	if err := page.Call(ctx, "DOM.setFileInputFiles", Params{"objectId": input.ObjectID, "files": []string{path}}, nil); err != nil {
		return err
	}
	file, err := page.evaluate(ctx, page.session, "Runtime.callFunctionOn", Params{
		"objectId": input.ObjectID, "functionDeclaration": "function () { return this.files[0] }",
	})
	if err != nil {
		return err
	}
	var blob struct{ UUID string }
	if err := page.Call(ctx, "IO.resolveBlob", Params{"objectId": file.ObjectID}, &blob); err != nil {
		return err
	}
	data, err := page.readStream(ctx, "blob:"+blob.UUID)
	if err == nil {
		_, err = to.Write(data)
	}
	return err
}
