package webfetch

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

// Request is what to fetch.
type Request struct {
	URL string
	// Raw takes the response as it is, and RequireMarkdown refuses any other kind.
	Raw, RequireMarkdown bool
	// LLMs is "index" or "full" for the site's nearest llms.txt or llms-full.txt.
	LLMs string
}

// Fetch gets a document, and prefers the site's own Markdown to its HTML.
func Fetch(ctx context.Context, env *contract.Env, request Request) (Document, error) {
	client := newFetcher(env, false)
	defer client.CloseIdleConnections()
	if request.LLMs != "" {
		return client.llmsFile(ctx, request)
	}
	page, err := client.get(ctx, request.URL)
	wantsAsIs := request.Raw && !request.RequireMarkdown
	switch {
	case err != nil || wantsAsIs || page.ContentType == "text/markdown":
		return page, err
	case request.RequireMarkdown:
		return page, drivers.Errorf(codes.BadValue, "the site did not answer with Markdown").Try("read URL, without --require-md")
	case !page.IsHTML || page.URL.RawQuery != "": // a .md file cannot stand for a page that depends on its query
		return page, nil
	}
	return client.markdownVersion(ctx, page), nil
}

func (f fetcher) llmsFile(ctx context.Context, request Request) (Document, error) {
	address, err := f.address(request.URL)
	if err != nil {
		return Document{}, err
	}
	page, found := f.nearest(ctx, address, map[string]string{"index": "llms.txt", "full": "llms-full.txt"}[request.LLMs])
	if !found {
		return Document{}, drivers.Errorf(codes.NotFound, "the site has no such llms file").Try("read URL")
	}
	page.Source = "llms-" + request.LLMs
	return page, nil
}

// markdownVersion tries the page's address with .md, then the link to it in the nearest llms.txt, and falls back on the page.
func (f fetcher) markdownVersion(ctx context.Context, page Document) Document {
	stem := stemOf(page.URL.Path)
	beside := page.URL.ResolveReference(&url.URL{Path: cmp.Or(stem, "/index") + ".md"})
	if version, err := f.get(ctx, beside.String()); err == nil && !version.IsHTML {
		version.Source = "path-markdown"
		return version
	}
	index, found := f.nearest(ctx, page.URL, "llms.txt")
	if !found || stem == "" {
		return page
	}
	for _, link := range regexp.MustCompile(`\]\(([^)\s]+)\)`).FindAllStringSubmatch(index.Body, -1) {
		target, err := index.URL.Parse(link[1])
		if err != nil || strings.TrimSuffix(stemOf(target.Path), "/index") != strings.TrimSuffix(stem, "/index") {
			continue
		}
		if linked, err := f.get(ctx, target.String()); err == nil && !linked.IsHTML {
			linked.Source = "llms-link"
			return linked
		}
	}
	return page
}

// stemOf is a path without the endings by which the forms of one document differ.
func stemOf(path string) string {
	for _, ending := range []string{".md", ".txt", "/", ".html"} {
		path = strings.TrimSuffix(path, ending)
	}
	return path
}
