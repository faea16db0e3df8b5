// Package pdftext gives the text of a PDF, by PDFium in WebAssembly, where a bad file can reach nothing of ours.
package pdftext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Read returns the text, with a heading for each page if there are several. The compiled library is kept in cacheDir.
func Read(ctx context.Context, data []byte, cacheDir string) (string, error) {
	runtime := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCloseOnContextDone(true)
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		defer func() { _ = cache.Close(ctx) }()
		runtime = runtime.WithCompilationCache(cache)
	}
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, RuntimeConfig: runtime, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return "", err
	}
	defer pool.Close()
	library, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return "", err
	}
	defer library.Close()

	opened, err := library.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) {
		return "", drivers.Errorf(codes.BadValue, "the PDF needs a password").Try("ask the person for an unlocked copy")
	} else if err != nil {
		return "", drivers.Errorf(codes.BadValue, "the PDF is damaged").Try("open URL && screenshot")
	}
	count, err := library.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", err
	}
	var pages []string
	hasText := false
	for index := range count.PageCount {
		page, err := library.GetPageText(&requests.GetPageText{
			Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}},
		})
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return "", err
		}
		// PDFium marks a hyphen at a line's end with U+FFFE or U+0002.
		text := strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\ufffe", "-", "\x02", "-").Replace(page.Text))
		if hasText = hasText || text != ""; count.PageCount > 1 {
			text = fmt.Sprintf("## Page %d\n\n%s", index+1, cmp.Or(text, "(no text)"))
		}
		pages = append(pages, text)
	}
	if !hasText {
		return "", drivers.Errorf(codes.BadValue, "the PDF has no text, only pictures").Try("open URL && screenshot")
	}
	return strings.Join(pages, "\n\n"), nil
}
