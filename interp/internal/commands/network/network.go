package network

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/glob"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
	"github.com/agentbrowser/agent-browser/state"
)

func networkCommands() cli.Table {
	reads, changes := cli.Effects(cli.Read), cli.Effects(cli.Interact)
	return cli.Table{
		{Name: "network requests", Command: &listRequests{}, Effects: reads, Summary: "List the last 1000 requests",
			Examples: []string{"network requests --type xhr,fetch --status 4xx"}},
		{Name: "network request", Command: &showRequest{}, Effects: reads, Summary: "Show one request with its response, or a WebSocket's frames",
			Details: "Credentials are masked unless --reveal is given.", Examples: []string{"network request 1234.5 --curl"}},
		{Name: "network route", Command: &addRoute{}, Effects: changes, Summary: "Block or answer the requests whose URL matches",
			Examples: []string{"network route '**/ads/*' --abort", `network route '**/api/user' --body '{"name": "Ada"}'`}},
		{Name: "network unroute", Command: &removeRoute{}, Effects: changes, Summary: "Remove a route, or all",
			Examples: []string{"network unroute"}},
		{Name: "network blocked", Command: &listBlocked{}, Effects: reads, Summary: "List the hosts that the allowlist refused, with counts",
			Examples: []string{"network blocked"}},
		{Name: "network allow", Command: &allowHost{}, Outside: true, Summary: "Add a host to the session's allowlist",
			Details: "The operator must have set AGENT_BROWSER_ALLOWLIST_ASK=1.", Examples: []string{"network allow cdn.example.com --always"}},
	}
}

func describeExchange(e logs.Exchange) exchange {
	data := exchange{
		RequestID: e.ID, Method: e.Method, URL: e.URL, ResourceType: e.ResourceType, Headers: e.Headers, PostData: e.Body,
		Timestamp: e.Began.UnixMilli(), DurationMs: millisOf(e), Size: sizeOf(e),
	}
	if e.Response.Status > 0 {
		data.response = &response{Status: e.Response.Status, MimeType: e.Response.MIMEType, ResponseHeaders: e.Response.Headers}
	}
	if e.Done != nil {
		data.Failure = e.Done.Failure
	}
	return data
}

const maxSorted = 20

// millisOf is how long a request took or, if it is still open, has taken.
func millisOf(e logs.Exchange) int {
	return int(cmp.Or(e.Ended, time.Now()).Sub(e.Began).Milliseconds())
}

func sizeOf(e logs.Exchange) int { return cmp.Or(e.Done, &drivers.RequestDone{}).Size }

// hasType reports whether a resource type is among those listed, if any are.
func hasType(types []string, resourceType string) bool {
	return len(types) == 0 || slices.ContainsFunc(types, func(t string) bool { return strings.EqualFold(strings.TrimSpace(t), resourceType) })
}

type listRequests struct {
	contract.InSession
	contract.KeepsToSites
	Filter string   `placeholder:"GLOB" help:"Only URLs that match"`
	Type   []string `help:"Only these types: document, xhr, fetch, script, image, websocket and so on"`
	Method string   `help:"Only this method"`
	Status string   `help:"Only 200, 2xx or 400-499"`
	Sort   string   `enum:",time,size" default:"" placeholder:"time|size" help:"The slowest or largest 20, with both figures"`
	Clear  bool     `help:"Forget them instead"`
	requests.Masking
}

func parseStatuses(given string) (low, high int, err error) {
	from, to, ranged := strings.Cut(strings.ToLower(cmp.Or(given, "0-999")), "-")
	if !ranged {
		from, to = strings.ReplaceAll(from, "x", "0"), strings.ReplaceAll(from, "x", "9")
	}
	if _, err := fmt.Sscan(from+" "+to, &low, &high); err != nil {
		return 0, 0, errors.New("write --status as 200, 2xx or 400-499")
	}
	return low, high, nil
}

func (c *listRequests) Validate() error {
	_, _, err := parseStatuses(c.Status)
	return err
}

func (c *listRequests) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	exchanges := requests.All(env, c.Clear)
	if c.Clear {
		return output.Done(clearedField{true}), nil
	}
	low, high, _ := parseStatuses(c.Status)
	pattern, list, lines := glob.Compile(c.Filter), []exchange{}, []string{}
	if c.Sort != "" {
		measure := map[string]func(logs.Exchange) int{"time": millisOf, "size": sizeOf}[c.Sort]
		slices.SortStableFunc(exchanges, func(a, b logs.Exchange) int { return measure(b) - measure(a) })
	}
	for _, e := range exchanges {
		// Masked first, or a filter could spell a credential out a letter at a time.
		e = c.Exchange(e)
		hasMethod := c.Method == "" || strings.EqualFold(c.Method, e.Method)
		hasStatus := e.Response.Status >= low && e.Response.Status <= high
		matches := pattern.MatchString(e.URL) && hasType(c.Type, e.ResourceType) && hasMethod && hasStatus
		if hasRoom := c.Sort == "" || len(list) < maxSorted; matches && hasRoom {
			list = append(list, describeExchange(e))
			if lines = append(lines, requests.Line(env, e)); c.Sort != "" {
				lines[len(lines)-1] += fmt.Sprintf(" %d ms %d B", millisOf(e), sizeOf(e))
			}
		}
	}
	return output.Listing(requestsField{list}, lines, "no requests"), nil
}

type showRequest struct {
	contract.InSession
	contract.KeepsToSites
	ID   string `arg:"" name:"id" help:"From network requests"`
	Curl bool   `help:"Print it as a curl command"`
	requests.Masking
}

func (c *showRequest) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	e, err := requests.Find(env, c.ID)
	if err != nil {
		return output.Result{}, err
	}
	e = c.Exchange(e)
	data := exchangeDetail{exchange: describeExchange(e)}
	if c.Curl {
		data.Curl = curlCommand(e)
		return output.Quote(data, curlCommand(e)), nil
	}
	lines := slices.Concat([]string{requests.Line(env, e)}, output.Pairs(e.Headers), []string{e.Body, "Response:"},
		output.Pairs(e.Response.Headers))
	if e.ResourceType == "WebSocket" || e.ResourceType == "EventSource" {
		data.Frames = framesOf(e, c.Masking)
		for _, frame := range data.Frames {
			lines = append(lines, frame.Direction+": "+frame.Data)
		}
	} else if body, err := e.Page.ResponseBody(ctx, e.ID); err != nil {
		lines = append(lines, "(the browser no longer has the body)")
	} else if utf8.Valid(body) {
		data.ResponseBody, lines = c.Text(string(body)), append(lines, "", c.Text(string(body)))
	} else {
		data.ResponseBody, data.Base64Encoded = []byte(env.Redactor.Redact(string(body))), true
		lines = append(lines, fmt.Sprintf("(%d bytes, not text; --json has them)", len(body)))
	}
	return output.Quote(data, strings.Join(lines, "\n")), nil
}

// curlCommand quotes for a POSIX shell, and uses only options under which curl reads no file.
func curlCommand(e logs.Exchange) string {
	command := []string{"curl", "--globoff", "--compressed", "-X", e.Method, "--url", e.URL}
	for _, header := range output.Pairs(e.Headers) {
		name, _, _ := strings.Cut(strings.ToLower(header), ":")
		if name != "" && name[0] != '@' && !slices.Contains([]string{"host", "content-length", "connection", "accept-encoding"}, name) {
			command = append(command, "-H", header)
		}
	}
	if e.Body != "" {
		command = append(command, "--data-raw", e.Body)
	}
	return chain.Join(command...)
}

type addRoute struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
	Pattern      string   `arg:"" help:"Part of a URL, or a pattern with *"`
	Abort        bool     `help:"Fail them"`
	Body         *string  `help:"Answer them with this"`
	AllowOrigin  string   `placeholder:"ORIGIN" help:"With --body: let this other origin read the answer"`
	ResourceType []string `aliases:"resource-types" placeholder:"TYPES" help:"Only requests of these types"`
}

func (c *addRoute) Validate() error {
	abortsAndAnswers := c.Abort && c.Body != nil
	canAllowOrigin := c.Body != nil && httpguts.ValidHeaderFieldValue(c.AllowOrigin)
	badOrigin := c.AllowOrigin != "" && !canAllowOrigin
	if abortsAndAnswers || badOrigin {
		return errors.New("give --abort, or --body with an optional --allow-origin")
	}
	return nil
}

var _ contract.Effectful = (*addRoute)(nil)

// MoreEffects counts a body as a script, since it can be one.
func (c *addRoute) MoreEffects() []cli.Effect { return cli.EffectIf(c.Body != nil, cli.Eval) }

func (c *addRoute) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	pattern, scope := glob.Compile(c.Pattern), env.Scope
	origin := state.OriginOf(c.Pattern)
	namesOneOrigin := origin != "" && !strings.Contains(origin, "*")
	if c.Body != nil && namesOneOrigin && !scope.Reaches(origin) {
		return output.Result{}, scope.CheckSite(origin)
	}
	route := drivers.Route{Pattern: c.Pattern, Abort: c.Abort, Body: c.Body, Headers: map[string]string{"Content-Type": "application/json"},
		Matches: func(url, resourceType string) bool {
			if !pattern.MatchString(url) || !hasType(c.ResourceType, resourceType) {
				return false
			}
			return c.Body == nil || scope.Reaches(url)
		}}
	if c.Body != nil && !json.Valid([]byte(*c.Body)) {
		route.Headers["Content-Type"] = http.DetectContentType([]byte(*c.Body))
	}
	if c.AllowOrigin != "" {
		route.Headers["Access-Control-Allow-Origin"] = c.AllowOrigin
	}
	return output.DoneUnless(routedField{c.Pattern},
		env.Session.Configure(ctx, func(setup *drivers.Setup) { setup.Routes = append(slices.Clone(setup.Routes), route) }))
}

type removeRoute struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
	Pattern string `arg:"" optional:""`
}

func (c *removeRoute) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	routes := env.Session.Setup().Routes
	kept := slices.DeleteFunc(slices.Clone(routes), func(route drivers.Route) bool { return c.Pattern == "" || route.Pattern == c.Pattern })
	if c.Pattern != "" && len(kept) == len(routes) {
		return output.Result{}, drivers.Errorf(codes.NoSuchName, "no route has this pattern").Try("network unroute, which removes all")
	}
	return output.DoneUnless(unroutedField{cmp.Or(c.Pattern, "all")},
		env.Session.Configure(ctx, func(setup *drivers.Setup) { setup.Routes = kept }))
}

type listBlocked struct{ contract.InSession }

func (listBlocked) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	counts := env.Session.BlockedHosts()
	list, lines := []blockedHost{}, []string{}
	for _, host := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	}) {
		list = append(list, blockedHost{Host: host, Count: counts[host]})
		lines = append(lines, fmt.Sprintf("%d %s", counts[host], host))
	}
	return output.Listing(blockedField{list}, lines, "nothing was blocked"), nil
}
