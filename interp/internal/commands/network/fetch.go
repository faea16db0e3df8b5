package network

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/page/webfetch"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/writes"
	"github.com/agentbrowser/agent-browser/state"
)

func fetchCommands() cli.Table {
	return cli.Table{{
		Name: "fetch", Command: &fetch{}, Effects: cli.Effects(cli.Navigate, cli.Read),
		Summary: "Send a request with the session's cookies, and print the answer",
		Details: "An address that starts with / is on the current page's site. A status of 400 or more fails. " +
			"Headers do not follow a redirect to another origin.",
		Examples: []string{"fetch example.com/", `fetch /login -X PUT -H 'X-Token: 1' -d '{"name": "Tea"}'`},
	}}
}

type fetch struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
	contract.Shows
	URL    string   `arg:"" url:""`
	Method string   `short:"X" literal:"" help:"GET, or POST if there is data"`
	Header []string `short:"H" sep:"none" typed:"" placeholder:"'NAME: VALUE'" help:"A header (repeatable)"`
	Data   *string  `short:"d" typed:"" body:"" placeholder:"TEXT" help:"The body: JSON, or else a form, unless a header says otherwise"`
}

func (c *fetch) method() string {
	if c.Data != nil {
		return cmp.Or(strings.ToUpper(c.Method), http.MethodPost)
	}
	return cmp.Or(strings.ToUpper(c.Method), http.MethodGet)
}

func (c *fetch) headers() (http.Header, error) {
	headers := http.Header{}
	for _, line := range c.Header {
		name, value, found := strings.Cut(line, ":")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("write a header as 'NAME: VALUE', on one line")
		}
		headers.Add(name, strings.TrimSpace(value))
	}
	if c.Data != nil && headers.Get("Content-Type") == "" {
		if headers.Set("Content-Type", "application/x-www-form-urlencoded"); json.Valid([]byte(*c.Data)) {
			headers.Set("Content-Type", "application/json")
		}
	}
	return headers, nil
}

func (c *fetch) Validate() error {
	_, err := c.headers()
	return err
}

var _ contract.Sender = (*fetch)(nil)

// Request implements contract.Sender.
func (c *fetch) Request(page string) drivers.Request {
	request := drivers.Request{Method: c.method(), URL: c.URL, Headers: map[string]string{}}
	if address, err := c.address(page); err == nil {
		request.URL = visit.CompleteURL(address)
	}
	headers, _ := c.headers()
	for name, values := range headers {
		request.Headers[name] = strings.Join(values, ", ")
	}
	if c.Data != nil {
		request.Body = *c.Data
	}
	return request
}

var _ contract.Effectful = (*fetch)(nil)

func (c *fetch) MoreEffects() []cli.Effect {
	return cli.EffectIf(writes.IsWrite(c.Request("")), cli.Interact)
}

func (c *fetch) address(page string) (string, error) {
	if !strings.HasPrefix(c.URL, "/") && !strings.HasPrefix(c.URL, "?") && !strings.HasPrefix(c.URL, ".") {
		return c.URL, nil
	}
	base, err := url.Parse(page)
	if err == nil && state.OriginOf(page) != "" {
		if address, err := base.Parse(c.URL); err == nil {
			return address.String(), nil
		}
	}
	return "", drivers.Errorf(codes.BadValue, "the address is relative, and no web page is open").Try("a whole address")
}

func (c *fetch) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	address, badAddress := c.address(env.Tab.URL())
	headers, badHeader := c.headers()
	if err := cmp.Or(badAddress, badHeader); err != nil {
		return output.Result{}, err
	}
	answer, err := webfetch.Send(ctx, env, webfetch.Exchange{Method: c.method(), URL: address, Header: headers, Body: c.Data})
	if err != nil {
		return output.Result{}, err
	}
	result := output.Done(answer)
	if result.Origin = answer.URL; answer.Status >= http.StatusBadRequest {
		return result, drivers.Errorf(codes.RequestFailed, "the server answered with HTTP %d", answer.Status).
			Quoting(strings.TrimSpace(shorten.To(answer.Body, 300))).Try("network request ID shows how the page sends such a request")
	}
	if answer.Body == "" {
		return result.Success("HTTP %d, with no body", answer.Status), nil
	}
	return result.Quote(answer.Body), nil
}
