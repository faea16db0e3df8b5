// Package routing decides what becomes of an intercepted request, the same way on every driver.
package routing

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
)

// Action is what to do with a request.
type Action int

// Block ends a request quietly, so that a navigation leaves the present page alone; Fail is a network error.
const (
	Pass Action = iota
	Block
	Fail
	Fulfil
)

// Decision has the response's headers for Fulfil and, if they change, the request's for Pass.
type Decision struct {
	Action Action
	// Status is 200 if it is 0.
	Status  int
	Body    string
	Headers map[string]string
}

// Blank is the answer to every request of a scratch page.
func Blank() Decision {
	return Decision{Action: Fulfil, Body: `<!doctype html><link rel=icon href="data:,">`,
		Headers: map[string]string{"Content-Type": "text/html", "Cache-Control": "no-store"}}
}

// SeesAll reports whether every request must be intercepted.
func SeesAll(options drivers.Options, setup drivers.Setup) bool {
	rewrites := len(setup.Routes)+len(setup.OriginHeaders)+len(setup.Transports) > 0
	enforcesAllowlist := options.Admit != nil && options.Proxy == ""
	return rewrites || enforcesAllowlist || setup.Credentials != nil || setup.Gate != nil
}

// Decide calls apply with a request's decision: at once or, if the gate holds the request, later and from another goroutine.
func Decide(options drivers.Options, setup drivers.Setup, request drivers.Outgoing, apply func(Decision)) {
	decision := route(options, setup, request)
	if decision.Action != Pass || setup.Gate == nil {
		apply(decision)
		return
	}
	setup.Gate(request, func(allow bool) {
		switch {
		case allow:
			apply(decision)
		case strings.EqualFold(request.ResourceType, "document"):
			apply(Decision{Action: Block})
		default:
			apply(Decision{Action: Fail})
		}
	})
}

// route applies the allowlist, then the newest matching route, then the origin's headers.
func route(options drivers.Options, setup drivers.Setup, request drivers.Outgoing) Decision {
	if options.Admit != nil && !options.Admit(request.Page, request.URL, request.TopLevel) {
		return Decision{Action: Block}
	}
	for _, route := range slices.Backward(setup.Routes) {
		if !route.Matches(request.URL, request.ResourceType) {
			continue
		}
		if route.Answer != nil {
			if answer := route.Answer(request.Method, request.URL, request.Body); answer != nil {
				return Decision{Action: Fulfil, Status: answer.Status, Body: answer.Body, Headers: answer.Headers}
			}
		}
		if route.Abort {
			return Decision{Action: Fail}
		}
		if route.Body != nil {
			return Decision{Action: Fulfil, Body: *route.Body, Headers: route.Headers}
		}
		break
	}
	address, err := url.Parse(request.URL)
	if err != nil {
		return Decision{}
	}
	extra := setup.OriginHeaders[address.Scheme+"://"+address.Host]
	if len(extra) == 0 {
		return Decision{}
	}
	headers := map[string]string{}
	maps.Copy(headers, request.Headers)
	for name, value := range extra {
		maps.DeleteFunc(headers, func(present, _ string) bool { return strings.EqualFold(present, name) })
		headers[name] = value
	}
	return Decision{Headers: headers}
}
