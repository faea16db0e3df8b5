package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/glob"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/debugger"
	"github.com/agentbrowser/agent-browser/interp/internal/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
	"github.com/agentbrowser/agent-browser/interp/internal/requests"
	"github.com/agentbrowser/agent-browser/interp/internal/session"
	"github.com/agentbrowser/agent-browser/interp/internal/session/logs"
	"github.com/agentbrowser/agent-browser/state"
)

func inspectCommands() cli.Table {
	return cli.Table{
		{Name: "network initiator", Command: &showInitiator{}, Effects: cli.Effects(cli.Eval),
			Summary: "Print the calls that made a request, through source maps", Examples: []string{"network initiator 1234.5"}},
		{Name: "network messages", Command: &listMessages{}, Effects: cli.Effects(cli.Read),
			Summary: "List the last messages of WebSockets and event streams", Examples: []string{"network messages --grep price"}},
		{Name: "network replay", Command: &replay{}, Effects: cli.Effects(cli.Eval),
			Summary:  "Send a request again from the current page, with edits, or print it as a program",
			Details:  "The browser sends it, so with its cookies and TLS, and under the page's CORS rules.",
			Examples: []string{"network replay 1234.5 --header 'Accept: text/csv'", "network replay 1234.5 --as python"}},
	}
}

type requestID struct {
	ID string `arg:"" name:"id" help:"From network requests"`
}

type showInitiator struct {
	command.InSession
	requestID
}

func (c *showInitiator) Run(ctx context.Context, env *command.Env) (output.Result, error) {
	if err := env.Need(drivers.Debugging); err != nil {
		return output.Result{}, err
	}
	e, err := requests.Find(env, c.ID)
	if err != nil {
		return output.Result{}, err
	}
	places, lines := []debugger.Place{}, []string{}
	for _, site := range e.Initiator {
		place := debugger.Locate(ctx, env, site)
		places, lines = append(places, place), append(lines, place.WithCode())
	}
	return output.Listing(stackField{places}, lines, "no script or document made it; it was a navigation, or the browser's own"), nil
}

func framesOf(e logs.Exchange, masking requests.Masking) []socketFrame {
	frames := []socketFrame{}
	for _, frame := range e.Frames {
		direction := "received"
		if frame.Sent {
			direction = "sent"
		}
		frames = append(frames, socketFrame{Direction: direction, Data: masking.Text(frame.Data)})
	}
	return frames
}

type listMessages struct {
	command.InSession
	command.KeepsToSites
	Filter string `placeholder:"GLOB" help:"Only URLs that match"`
	Grep   string `placeholder:"TEXT" help:"Only messages with this text"`
	Last   uint8  `default:"20" placeholder:"N" help:"So many of each connection (default 20; 200 are kept)"`
	requests.Masking
}

func (c *listMessages) Run(_ context.Context, env *command.Env) (output.Result, error) {
	messages, lines := []streamMessage{}, []string{}
	for _, e := range requests.All(env, false) {
		frames := slices.DeleteFunc(framesOf(e, c.Masking), func(frame socketFrame) bool {
			return !strings.Contains(strings.ToLower(env.Redactor.Redact(frame.Data)), strings.ToLower(c.Grep))
		})
		if e = c.Exchange(e); len(frames) == 0 || !glob.Compile(c.Filter).MatchString(e.URL) {
			continue
		}
		lines = append(lines, requests.Line(env, e))
		if earlier := len(frames) - int(c.Last); earlier > 0 {
			frames, lines = frames[earlier:], append(lines, fmt.Sprintf("  … %d earlier", earlier))
		}
		for _, frame := range frames {
			messages = append(messages, streamMessage{e.ID, frame})
			lines = append(lines, fmt.Sprintf("  %s: %s", frame.Direction, shorten.To(env.Redactor.Redact(frame.Data), 300)))
		}
	}
	return output.Listing(streamField{messages}, lines, "no messages"), nil
}

type replay struct {
	command.Reading
	requestID
	URL    string   `name:"url" url:"" help:"Another address, which may be relative to the old one"`
	Method string   `help:"Another method"`
	Header []string `sep:"none" placeholder:"'NAME: VALUE'" typed:"" help:"Set a header or, with no value, leave it out (repeatable)"`
	Body   *string  `typed:"" help:"Another body"`
	As     string   `enum:",curl,python,node" default:"" placeholder:"curl|python|node" help:"Send nothing, and print a program that does"`
	requests.Masking
}

// isBrowsers is true of a header that a script cannot set.
func isBrowsers(name string) bool {
	return regexp.MustCompile(`(?i)^(:|sec-|proxy-|(accept-encoding|connection|content-length|cookie|host|origin|referer|user-agent)$)`).
		MatchString(name)
}

func (c *replay) Validate() error {
	for _, header := range c.Header {
		name, value, found := strings.Cut(header, ":")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return errors.New("write a header as 'NAME: VALUE'")
		} else if isBrowsers(name) && c.As == "" {
			return fmt.Errorf("the browser sets %s itself; use cookies set, --user-agent, or the fetch command", name)
		}
	}
	return nil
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
	maps.DeleteFunc(e.Headers, func(name, _ string) bool { return moved && requests.IsSensitive(name) })
	for _, header := range c.Header {
		name, value, _ := strings.Cut(header, ":")
		maps.DeleteFunc(e.Headers, func(present, _ string) bool { return strings.EqualFold(present, name) })
		if value = strings.TrimSpace(value); value != "" && e.Headers != nil {
			e.Headers[name] = value
		}
	}
	return e, nil
}

func (c *replay) Run(ctx context.Context, env *command.Env) (output.Result, error) {
	e, err := requests.Find(env, c.ID)
	if err == nil {
		e, err = c.edit(e)
	}
	if err != nil {
		return output.Result{}, err
	}
	if c.As != "" {
		program := requests.Program(env, c.Exchange(e), c.As)
		return output.Quote(programField{program}, program), nil
	}
	if host, allowed := env.Session.Allowlist().Check(e.URL); !allowed {
		return output.Result{}, session.BlockedError(host)
	} else if err := env.Scope.CheckSite(e.URL); err != nil {
		return output.Result{}, err
	}
	sent := inpage.Resending{Address: e.URL, Method: e.Method, Body: e.Body, Cookies: logs.Header(e.Headers, "cookie") != "",
		Headers: map[string]string{}}
	for name, value := range e.Headers {
		if !isBrowsers(name) {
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
