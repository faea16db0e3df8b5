package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
	"github.com/agentbrowser/agent-browser/interp/internal/page/webfetch"
	"github.com/agentbrowser/agent-browser/state"
)

type replay struct {
	contract.Reading
	requestID
	URL    string   `name:"url" url:"" help:"Another address, which may be relative to the old one"`
	Method string   `help:"Another method"`
	Header []string `sep:"none" placeholder:"'NAME: VALUE'" typed:"" help:"Set a header or, with no value, leave it out (repeatable)"`
	Body   *string  `typed:"" help:"Another body"`
	As     string   `enum:",curl,python,node" default:"" placeholder:"curl|python|node" help:"Send nothing, and print a program that does"`
	requests.Masking
}

// isForbiddenHeader is true of a header that a script cannot set.
func isForbiddenHeader(name string) bool {
	return regexp.MustCompile(`(?i)^(:|sec-|proxy-|(accept-encoding|connection|content-length|cookie|host|origin|referer|user-agent)$)`).
		MatchString(name)
}

func (c *replay) Validate() error {
	for _, header := range c.Header {
		name, value, found := strings.Cut(header, ":")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return errors.New("write a header as 'NAME: VALUE'")
		} else if isForbiddenHeader(name) && c.As == "" {
			return fmt.Errorf("the browser sets %s itself; use cookies set, --user-agent, or the fetch command", name)
		}
	}
	return nil
}

var _ contract.Effectful = (*replay)(nil)

// MoreEffects are those of fetch. The method is not known before the step runs, so it counts as one that writes.
func (c *replay) MoreEffects() []cli.Effect {
	if c.As != "" {
		return c.Masking.MoreEffects()
	}
	return append(c.Masking.MoreEffects(), cli.Navigate, cli.Read, cli.Interact)
}

var _ contract.Composite = (*replay)(nil)

// AlsoDoes implements contract.Composite.
func (c *replay) AlsoDoes() []string {
	if c.As != "" {
		return nil
	}
	return []string{"fetch"}
}

func (c *replay) edit(e logs.Exchange) (logs.Exchange, error) {
	old, err := url.Parse(e.URL)
	var address *url.URL
	if err == nil {
		address, err = old.Parse(c.URL)
	}
	if err != nil || !strings.HasPrefix(address.Scheme, "http") {
		return e, drivers.Errorf(codes.BadValue, "only an HTTP request can be sent again").Try("another request, or another --url")
	}
	length, _ := strconv.Atoi(logs.Header(e.Headers, "content-length"))
	if c.Body != nil {
		e.Body = *c.Body
	} else if length > len(e.Body) || strings.ContainsRune(e.Body, utf8.RuneError) {
		return e, drivers.Errorf(codes.TooLarge, "its body was not kept, as it is long or not text").Try("--body TEXT")
	}
	moved := state.OriginOf(address.String()) != state.OriginOf(e.URL)
	e.URL, e.Method, e.Headers = address.String(), strings.ToUpper(cmp.Or(c.Method, e.Method)), maps.Clone(e.Headers)
	// One site's credentials do not go to another.
	maps.DeleteFunc(e.Headers, func(name, _ string) bool {
		isSiteSpecific := c.As == "" && !webfetch.IsSafeCrossOrigin(name)
		return moved && (requests.IsSensitive(name) || isSiteSpecific)
	})
	for _, header := range c.Header {
		name, value, _ := strings.Cut(header, ":")
		maps.DeleteFunc(e.Headers, func(present, _ string) bool { return strings.EqualFold(present, name) })
		if value = strings.TrimSpace(value); value != "" && e.Headers != nil {
			e.Headers[name] = value
		}
	}
	return e, nil
}

// checkCredentialLeak refuses to send a request's masked credentials to another origin, or from another site's page.
func (c *replay) checkCredentialLeak(env *contract.Env, original, edited logs.Exchange) error {
	site := settle.SiteOf(env.Tab.URL())
	isOwnPage := site == settle.SiteOf(original.URL) || site == settle.SiteOf(logs.Header(original.Headers, "referer"))
	if isOwnPage && session.StaysAt(state.OriginOf(original.URL), edited.URL) {
		return nil
	}
	// Check only what is carried over from the original: the caller may send values that it supplied itself.
	kept := drivers.Request{Headers: map[string]string{}}
	if _, query, _ := strings.Cut(original.URL, "?"); strings.Contains(edited.URL, query) {
		kept.URL = "?" + query
	}
	if c.Body == nil {
		kept.Body = edited.Body
	}
	for name, value := range edited.Headers {
		if !isForbiddenHeader(name) && value == original.Headers[name] {
			kept.Headers[name] = value
		}
	}
	if !requests.HasCredential(env, kept) {
		return nil
	}
	return drivers.Errorf(codes.SecretRefused, "the request holds a password or token, which stays with its own site").
		Try("send it from the page that made it, to the same origin; or give a --body without that")
}

func (c *replay) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	original, err := requests.Find(env, c.ID)
	if err != nil {
		return output.Result{}, err
	}
	e, err := c.edit(original)
	if err != nil {
		return output.Result{}, err
	}
	if c.As != "" {
		program := requests.Program(env, c.Exchange(e), c.As)
		return output.Quote(programField{program}, program), nil
	}
	if host, allowed := env.Session.Allowlist().Check(e.URL); !allowed {
		return output.Result{}, session.BlockedError(host)
	} else if err := cmp.Or(env.Scope.CheckSite(e.URL), c.checkCredentialLeak(env, original, e)); err != nil {
		return output.Result{}, err
	}
	sent := inpage.Resending{Address: e.URL, Method: e.Method, Body: e.Body, Cookies: logs.Header(e.Headers, "cookie") != "",
		Headers: map[string]string{}}
	for name, value := range e.Headers {
		if !isForbiddenHeader(name) {
			sent.Headers[name] = value
		}
	}
	reply, err := inpage.Resend.Call(ctx, env.Tab.Frame(), sent)
	if err == nil && reply.Failure != "" {
		err = drivers.Errorf(codes.RequestFailed, "the page could not send it, or may not read the answer").Quoting(reply.Failure).
			Try("open the page that made it; console shows a CORS refusal; the server may have received it")
	}
	if err != nil {
		return output.Result{}, err
	}
	shown := c.Exchange(logs.Exchange{Request: drivers.Request{URL: reply.Address}, Response: drivers.Response{Headers: reply.Headers}})
	result := output.Say(replayResult{reply.Status, shown.URL, shown.Response.Headers, c.Text(reply.Body)}, "HTTP %d", reply.Status)
	return result.Quote(c.Excerpt(env, reply.Body)), nil
}
