package webfetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/state"
)

// Exchange is a request to make as the session.
type Exchange struct {
	Method, URL string
	Header      http.Header
	Body        *string
}

// Answer is what the server said. The names of Headers are in lower case, and cookies are left out.
type Answer struct {
	Status  int               `json:"status"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// Send makes a request with the session's cookies, headers and routes, and keeps the cookies that it is given.
func Send(ctx context.Context, env *contract.Env, exchange Exchange) (Answer, error) {
	f := newFetcher(env, false)
	defer f.Transport.(*http.Transport).CloseIdleConnections()
	f.Transport = asSession{env, f.Transport}
	address, err := f.address(exchange.URL)
	if err != nil {
		return Answer{}, err
	}
	var body io.Reader
	if exchange.Body != nil {
		body = strings.NewReader(*exchange.Body)
	}
	request, err := http.NewRequestWithContext(ctx, exchange.Method, address.String(), body)
	if err != nil {
		return Answer{}, drivers.Errorf(codes.BadValue, "that is not a request").Quoting(err.Error()).Try("check the method")
	}
	request.Header = exchange.Header
	response, err := f.Do(request)
	const hint = "check the address; the server may have received the request"
	if err != nil {
		return Answer{}, f.failure(err, hint)
	}
	defer response.Body.Close()
	data, err := files.ReadAll(response.Body, maxFetch)
	if err != nil {
		return Answer{}, f.failure(err, hint)
	}
	answer := Answer{Status: response.StatusCode, URL: shorten.WithoutUser(response.Request.URL.String()), Headers: map[string]string{}}
	response.Header.Del("Set-Cookie")
	for name, values := range response.Header {
		answer.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	answer.Body, err = decode(data, response.Header.Get("Content-Type"))
	return answer, err
}

// asSession gives each request, also after a redirect, what the browser would give it.
type asSession struct {
	env  *contract.Env
	next http.RoundTripper
}

func (t asSession) RoundTrip(request *http.Request) (*http.Response, error) {
	s, ctx := t.env.Session, request.Context()
	setup, origin := s.Setup(), state.OriginOf(request.URL.String())
	if routed, isRouted, err := route(setup, request); isRouted {
		return routed, err
	}
	request = request.Clone(ctx)
	agent := map[string]string{"User-Agent": cmp.Or(setup.UserAgent, "agent-browser/"+host.Version)}
	for _, headers := range []map[string]string{setup.OriginHeaders[origin], setup.Headers, agent} {
		for name, value := range headers {
			request.Header.Set(name, cmp.Or(request.Header.Get(name), value))
		}
	}
	cookies, err := s.Browser().Cookies(ctx)
	if err != nil {
		return nil, err
	}
	if header := cookieHeader(cookies, request.URL); header != "" && request.Header.Get("Cookie") == "" {
		request.Header.Set("Cookie", header)
	}
	next := cmp.Or(setup.Transports[origin], t.next)
	response, err := next.RoundTrip(request)
	if login := setup.Credentials; err == nil && login != nil && asksForBasicAuth(request, response) && setup.LogsInAt(origin) {
		_ = response.Body.Close()
		if request.SetBasicAuth(login.Username, login.Password); request.GetBody != nil {
			request.Body, _ = request.GetBody()
		}
		response, err = next.RoundTrip(request)
	}
	if err != nil {
		return nil, err
	}
	if given := cookiesFrom(response.Cookies(), request.URL); len(given) > 0 {
		if err := s.Browser().SetCookies(ctx, given); err != nil {
			return nil, errors.Join(err, response.Body.Close())
		}
	}
	return response, nil
}

// asksForBasicAuth is true of a Basic challenge to a request that had no credentials.
func asksForBasicAuth(request *http.Request, response *http.Response) bool {
	isChallenge := response.StatusCode == http.StatusUnauthorized && strings.HasPrefix(response.Header.Get("WWW-Authenticate"), "Basic")
	return isChallenge && request.Header.Get("Authorization") == ""
}

// route answers in the server's place if the session is offline, or the newest route that matches says so.
func route(setup drivers.Setup, request *http.Request) (_ *http.Response, isRouted bool, _ error) {
	if setup.Offline {
		return nil, true, errors.New("the session is offline")
	}
	for _, route := range slices.Backward(setup.Routes) {
		if !route.Matches(request.URL.String(), "Fetch") {
			continue
		}
		var answer *drivers.Answer
		if route.Answer != nil {
			answer = route.Answer(request.Method, request.URL.String(), "")
		}
		switch {
		case answer != nil:
		case route.Abort:
			return nil, true, errors.New("a route aborts it")
		case route.Body == nil:
			return nil, false, nil
		default:
			answer = &drivers.Answer{Status: http.StatusOK, Headers: route.Headers, Body: *route.Body}
		}
		response := &http.Response{StatusCode: answer.Status, Header: http.Header{}, Request: request,
			Body: io.NopCloser(strings.NewReader(answer.Body))}
		for name, value := range answer.Headers {
			response.Header.Set(name, value)
		}
		return response, true, nil
	}
	return nil, false, nil
}
