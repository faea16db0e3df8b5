package decide

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/httpclient"
)

const (
	maxRetries = 2
	maxReply   = 4 << 20
)

// server is where a remote decider's requests go.
type server struct {
	base   *url.URL
	key    string
	client *http.Client
	// pause comes before the first retry, and doubles.
	pause time.Duration
}

func newServer(settings *config.Settings, base *url.URL, key string, timeout time.Duration) server {
	client := httpclient.New(gatewayTo(base, settings), nil)
	client.Timeout = timeout // for each try
	// A redirect could take the key and the page elsewhere.
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return server{base: base, key: key, client: client, pause: 500 * time.Millisecond}
}

// gatewayTo is the caller's proxy, where that is safe. A model may pass --proxy, and a proxy can read plain HTTP, key and all.
// HTTPS is only tunnelled, and its certificate is checked even with --ignore-https-errors.
func gatewayTo(base *url.URL, settings *config.Settings) allowlist.Gateway {
	chosenByFlag := settings.Flagged(&settings.Proxy) || settings.Flagged(&settings.ProxyBypass)
	couldLeakKey := base.Scheme != "https" && chosenByFlag
	if allowlist.IsLoopback(base.Hostname()) || couldLeakKey {
		return allowlist.Gateway{}
	}
	return settings.Gateway()
}

// post sends a request as JSON and decodes the reply. It tries again after a transient failure.
func (s server) post(ctx context.Context, path string, request, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	for retries := 0; ; retries++ {
		answered, err := s.try(ctx, path, body)
		if err == nil {
			return decode(answered, reply)
		}
		pause := s.pause << retries
		if refused, ok := errors.AsType[*statusError](err); ok {
			if !refused.isTransient() {
				return err
			}
			pause = cmp.Or(refused.retryAfter, pause)
		}
		if retries == maxRetries || !backOff(ctx, pause) {
			return err
		}
	}
}

// backOff waits, and reports whether there is time for another try.
func backOff(ctx context.Context, pause time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < pause {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// try makes one request.
func (s server) try(ctx context.Context, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "agent-browser/"+host.Version)
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	request.Close = true // a server is made for one decision, so nobody would close an idle connection
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answered, err := files.ReadAll(response.Body, maxReply)
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, &statusError{status: response.StatusCode, message: messageIn(answered), retryAfter: retryAfter(response.Header)}
	}
	return answered, err
}

func decode(body []byte, reply any) error {
	// A gateway may send 200 before it learns that the model has failed.
	var failed struct{ Error any }
	if json.Unmarshal(body, &failed) == nil && messageOf(failed.Error) != "" {
		return fmt.Errorf("it answered with an error: %s", messageOf(failed.Error))
	}
	if json.Unmarshal(body, reply) != nil {
		return fmt.Errorf("its reply is not the JSON of this API: %s", body)
	}
	return nil
}

// statusError is a reply whose status is not a success.
type statusError struct {
	status     int
	message    string
	retryAfter time.Duration
}

func (r *statusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("it answered %d %s", r.status, http.StatusText(r.status)))
	if r.message == "" {
		return text
	}
	return text + ": " + r.message
}

func (r *statusError) isTransient() bool {
	return r.status == http.StatusRequestTimeout || r.status == http.StatusTooManyRequests || r.status >= http.StatusInternalServerError
}

// retryAfter is how long the server asks us to wait, or 0.
func retryAfter(header http.Header) time.Duration {
	if milliseconds, err := strconv.ParseUint(header.Get("Retry-After-Ms"), 10, 32); err == nil {
		return time.Duration(milliseconds) * time.Millisecond
	}
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

// messageIn returns the words of an error's body, or all of it if its shape is unknown.
func messageIn(body []byte) string {
	var value any
	_ = json.Unmarshal(body, &value)
	return cmp.Or(messageOf(value), strings.TrimSpace(string(body)))
}

// messageOf finds the message in the JSON of an error, which has one of these shapes:
//
//	{"error": {"message": "…"}}   OpenAI, llama.cpp, and Ollama's /v1
//	{"error": "…"}                Ollama's own API
//	{"message": "…"}              vLLM
//	{"detail": [{"msg": "…"}]}    FastAPI, whose detail may also be a string
func messageOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		if len(value) > 0 {
			return messageOf(value[0])
		}
	case map[string]any:
		return cmp.Or(messageOf(value["message"]), messageOf(value["error"]), messageOf(value["detail"]), messageOf(value["msg"]))
	}
	return ""
}
