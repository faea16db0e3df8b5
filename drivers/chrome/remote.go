package chrome

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/coder/websocket"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/chromium"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/httpclient"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

// remote makes the requests to a browser or Grid that we did not launch.
type remote struct {
	client *http.Client
	header http.Header
}

// remoteOf uses the caller's proxy, and sends the headers that the options name.
func remoteOf(options drivers.Options) remote {
	r := remote{client: httpclient.FromEnvironment(options.Getenv), header: http.Header{}}
	for name, value := range options.CDPHeaders {
		r.header.Set(name, value)
	}
	return r
}

// withoutHeaders is for an address that the caller did not give, as the headers may be credentials.
func (r remote) withoutHeaders() remote { return remote{client: r.client} }

type socket struct{ *websocket.Conn }

func (s socket) Receive() ([]byte, error) {
	_, reader, err := s.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	var message wire.Message
	_, err = io.Copy(&message, reader)
	return message.Bytes(), err
}

func (s socket) Send(data []byte) error {
	return s.Write(context.Background(), websocket.MessageText, data)
}

func (s socket) Close() error { return s.CloseNow() }

func (r remote) dial(ctx context.Context, address string) (*wire.Conn, error) {
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPHeader: r.header, HTTPClient: r.client})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1) // Receive has its own
	return wire.NewConn(wire.StreamTransport{MessageStream: socket{conn}}), nil
}

// resolveAddress turns a port, host:port or HTTP address into the browser's WebSocket address.
func (r remote) resolveAddress(ctx context.Context, given string) (string, error) {
	if _, err := strconv.Atoi(given); err == nil {
		given = "127.0.0.1:" + given
	}
	if !strings.Contains(given, "://") {
		given = "http://" + given
	}
	base, err := url.Parse(given)
	if err != nil || strings.HasPrefix(base.Scheme, "ws") {
		return given, err
	}
	var version struct{ WebSocketDebuggerURL string }
	err = r.exchangeJSON(ctx, http.MethodGet, base.JoinPath("json/version").String(), nil, &version)
	if errors.Is(err, statusError(http.StatusNotFound)) {
		// Debugging that was switched on at chrome://inspect has only this address.
		version.WebSocketDebuggerURL = base.JoinPath("devtools/browser").String()
	} else if err != nil {
		return "", err
	}
	found, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil {
		return "", err
	}
	// A browser behind a proxy or in a container reports an address that holds only on its own machine.
	found.Scheme, found.Host, found.User = strings.Replace(base.Scheme, "http", "ws", 1), base.Host, base.User
	if found.RawQuery == "" {
		found.RawQuery = base.RawQuery
	}
	return found.String(), nil
}

// discoverLocal finds a browser of the person's that has remote debugging switched on.
func (r remote) discoverLocal(ctx context.Context, options drivers.Options) (string, error) {
	for _, browser := range chromium.Browsers(machine.This(options.Env)) {
		data, _ := os.ReadFile(filepath.Join(browser.UserData, "DevToolsActivePort"))
		if fields := strings.Fields(string(data)); len(fields) == 2 {
			host := net.JoinHostPort("127.0.0.1", fields[0])
			if probe, err := new(net.Dialer).DialContext(ctx, "tcp", host); err == nil {
				_ = probe.Close()
				return "ws://" + host + fields[1], nil
			}
		}
	}
	return r.withoutHeaders().resolveAddress(ctx, "9222")
}

const plainWords = `^([\w .,'-]|: ){0,200}`

type statusError int

func (e statusError) Error() string { return fmt.Sprintf("it answered with status %d", int(e)) }

func (r remote) exchangeJSON(ctx context.Context, method, address string, body []byte, result any) error {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if r.header != nil {
		request.Header = r.header.Clone()
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8") // a Grid insists on the charset
	response, err := r.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		var refusal struct{ Value struct{ Message string } }
		_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&refusal)
		// WebDriver's reason goes on to list capabilities and addresses, which may be credentials.
		if reason := strings.TrimSpace(regexp.MustCompile(plainWords).FindString(refusal.Value.Message)); reason != "" {
			return fmt.Errorf("%w: %s", statusError(response.StatusCode), reason)
		}
		return statusError(response.StatusCode)
	}
	return json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(result)
}
