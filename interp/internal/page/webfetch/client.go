// Package webfetch fetches documents without a browser, under the guards and proxy that a browser would have.
package webfetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/httpclient"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/page/pdftext"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
	"github.com/agentbrowser/agent-browser/state"
)

const maxFetch = 32 << 20

// Document is a text that was fetched.
type Document struct {
	Body, ContentType string
	// Source says how it was found, such as "path-markdown".
	Source string
	URL    *url.URL
	Status int
	IsHTML bool
}

// fetcher checks each address that it is sent to, redirects included.
type fetcher struct {
	*http.Client
	env *contract.Env
	// secure refuses plain HTTP to another machine, and a certificate that cannot be checked.
	secure bool
}

func newFetcher(env *contract.Env, secure bool) fetcher {
	settings := env.Settings
	if running := env.Running(); running != nil && !settings.Given(&settings.Proxy) {
		settings = running.Settings
	}
	tlsConfig := &tls.Config{InsecureSkipVerify: settings.IgnoreHTTPSErrors && !secure}
	f := fetcher{Client: httpclient.New(settings.Gateway(), tlsConfig), env: env, secure: secure}
	f.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) == 10 {
			return errors.New("too many redirects")
		}
		if !session.StaysAt(state.OriginOf(earlier[0].URL.String()), next.URL.String()) {
			maps.DeleteFunc(next.Header, func(name string, _ []string) bool { return !IsSafeCrossOrigin(name) })
		}
		if _, err := f.address(next.URL.String()); err != nil || f.isGuarded(earlier[0]) {
			return err // the first request has been approved, and with it where the site sends it on
		}
		return f.refuseWrite(next)
	}
	return f
}

// isGuarded reports whether a request is a write that the policy or a read-only flow does not simply allow.
func (f fetcher) isGuarded(request *http.Request) bool {
	sent := drivers.Request{Method: request.Method, URL: request.URL.String(),
		Headers: map[string]string{"Content-Type": request.Header.Get("Content-Type")}}
	if request.GetBody != nil {
		reader, _ := request.GetBody()
		body, _ := io.ReadAll(reader)
		sent.Body = string(body)
	}
	rule, isWrite := f.env.WriteRule(sent)
	return isWrite && (rule != policy.Allow || f.env.Scope.ReadOnly())
}

func (f fetcher) refuseWrite(request *http.Request) error {
	if !f.isGuarded(request) {
		return nil
	}
	return drivers.Errorf(codes.PolicyDenied, "it leads to a request that writes, which was not sent").
		Quoting(request.Method + " " + request.URL.Redacted()).Try("fetch that address itself, to have it judged")
}

// IsSafeCrossOrigin is true of the few headers that say nothing of who asks. Any other may hold a key, and so stays with its origin.
func IsSafeCrossOrigin(header string) bool {
	return slices.Contains([]string{"accept", "accept-language", "content-type", "range", "user-agent"}, strings.ToLower(header))
}

func (f fetcher) address(given string) (*url.URL, error) {
	address, err := visit.Address(f.env, given)
	if err != nil {
		return nil, err
	}
	parsed, err := url.Parse(address)
	if err != nil || state.OriginOf(address) == "" {
		return nil, drivers.Errorf(codes.BadValue, "only http and https addresses can be fetched").Try("open URL && read")
	}
	if f.secure && parsed.Scheme != "https" && !allowlist.IsLoopback(parsed.Hostname()) {
		return nil, drivers.Errorf(codes.GuardRefused, "it must come over HTTPS").Quoting(parsed.Redacted()).Try("an https address")
	}
	// Go and browsers could disagree on the host of an odd address, so the one that Go will dial is checked too.
	_, err = visit.Address(f.env, parsed.Scheme+"://"+parsed.Host+"/")
	return parsed, err
}

func (f fetcher) get(ctx context.Context, given string) (page Document, err error) {
	address, err := f.address(given)
	if err != nil {
		return page, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return page, err
	}
	if err := f.refuseWrite(request); err != nil {
		return page, err
	}
	request.Header.Set("Accept", "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.1")
	request.Header.Set("User-Agent", cmp.Or(f.env.Settings.UserAgent, "agent-browser/"+host.Version))
	failed := func(err error) (Document, error) {
		return page, f.failure(err, "open URL && read, which uses the browser and its logins")
	}
	response, err := f.Do(request)
	if err != nil {
		return failed(err)
	}
	defer response.Body.Close()
	if response.StatusCode >= 400 {
		return failed(fmt.Errorf("HTTP %d", response.StatusCode))
	}
	data, err := files.ReadAll(response.Body, maxFetch)
	if err != nil {
		return failed(err)
	}
	declared := cmp.Or(response.Header.Get("Content-Type"), http.DetectContentType(data))
	page = Document{URL: response.Request.URL, Status: response.StatusCode, Source: "text"}
	page.ContentType, _, _ = mime.ParseMediaType(declared)
	switch page.IsHTML = strings.Contains(page.ContentType, "html"); {
	case page.IsHTML:
		page.Source = "html-fallback"
	case http.DetectContentType(data) == "application/pdf":
		page.Source = "pdf"
		page.Body, err = pdftext.Read(ctx, data, f.env.Settings.DataDir("cache"))
		return page, err
	case page.ContentType == "text/markdown":
		page.Source = "accept-markdown"
	case !strings.HasPrefix(http.DetectContentType(data), "text/"):
		return failed(errors.New("it is not text"))
	}
	page.Body, err = decode(data, declared)
	return page, err
}

func decode(data []byte, contentType string) (text string, err error) {
	if encoding, _, _ := charset.DetermineEncoding(data, contentType); !utf8.Valid(data) {
		data, err = encoding.NewDecoder().Bytes(data)
	}
	return files.Text(data), err
}

func (f fetcher) failure(err error, hint string) error {
	switch {
	case drivers.CodeOf(err) != "":
		return err
	case errors.Is(err, context.DeadlineExceeded):
		return drivers.Errorf(codes.Timeout, "the server did not answer in %v", f.env.Settings.Timeout).Try("--timeout MS for a slow site")
	}
	return drivers.Errorf(codes.NavigationFailed, "the fetch failed").Quoting(cmp.Or(errors.Unwrap(err), err).Error()).Try("%s", hint)
}

// nearest looks for a text file in the address's folder and in each one above it.
func (f fetcher) nearest(ctx context.Context, address *url.URL, name string) (Document, bool) {
	for folder := path.Clean("/" + address.Path); ; folder = path.Dir(folder) {
		if page, err := f.get(ctx, address.ResolveReference(&url.URL{Path: path.Join(folder, name)}).String()); err == nil && !page.IsHTML {
			return page, true
		}
		if folder == "/" {
			return Document{}, false
		}
	}
}

// Download returns a file's bytes. It must come over HTTPS, or from this machine.
func Download(ctx context.Context, env *contract.Env, address string, limit int) ([]byte, error) {
	f := newFetcher(env, true)
	defer f.CloseIdleConnections()
	checked, err := f.address(address)
	if err != nil {
		return nil, err
	}
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, checked.String(), nil)
	response, err := f.Do(request)
	if err != nil {
		return nil, f.failure(err, "check the address")
	}
	defer response.Body.Close()
	data, err := files.ReadAll(response.Body, limit)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: HTTP %d", checked.Redacted(), response.StatusCode)
	}
	if err != nil {
		return nil, f.failure(err, "check the address")
	}
	return data, nil
}
