package cdp

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/files"
)

// A relayed answer is held whole, so it has limits.
const (
	maxRelayed   = 64 << 20
	relayTimeout = 2 * time.Minute
)

func transportFor(setup drivers.Setup, address string) http.RoundTripper {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	return setup.Transports[parsed.Scheme+"://"+parsed.Host]
}

// relay makes a paused request by a transport of ours, with other headers if given. It returns the call that answers the browser.
func relay(transport http.RoundTripper, sent pausedRequest, headers map[string]string) (method string, params Params) {
	failed := Params{"errorReason": "ConnectionFailed"}
	given, hasGaps := sent.body()
	ctx, cancel := context.WithTimeout(context.Background(), relayTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, sent.Method, sent.URL, strings.NewReader(given))
	if err != nil || hasGaps {
		return "Fetch.failRequest", failed
	}
	if headers == nil {
		headers = sent.Headers
	}
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	// The browser does not unpack an answer that it is given, so the transport must.
	request.Header.Del("Accept-Encoding")
	response, err := transport.RoundTrip(request)
	if err != nil {
		return "Fetch.failRequest", failed
	}
	defer response.Body.Close()
	body, err := files.ReadAll(response.Body, maxRelayed)
	if err != nil {
		return "Fetch.failRequest", failed
	}
	answered := []Params{}
	for name, values := range response.Header {
		for _, value := range values {
			answered = append(answered, Params{"name": name, "value": value})
		}
	}
	return "Fetch.fulfillRequest", Params{"responseCode": response.StatusCode, "responseHeaders": answered, "body": body}
}
