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
	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/drivers/internal/chromium"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

// attached is a session in a browser that someone else started. It uses that browser's logins, and its own tabs.
type attached struct {
	*cdp.Context
	conn    *wire.Conn
	bridge  bridge
	options drivers.Options
	notices []string
	release func(context.Context) error
}

func attach(ctx context.Context, options drivers.Options) (drivers.Context, error) {
	s := &attached{options: options, release: func(context.Context) error { return nil }}
	header := http.Header{}
	for name, value := range options.CDPHeaders {
		header.Set(name, value)
	}
	ctx = withCallersProxy(ctx, options)
	var address string
	var err error
	switch {
	case options.Grid != "":
		address, s.release, err = leaseFromGrid(ctx, options, header)
	case options.AutoConnect:
		address, err = discoverLocal(ctx, options)
	default:
		address, err = resolveAddress(ctx, options.CDP, header)
	}
	if err != nil {
		return nil, connectFailure(err, options)
	}
	if err := s.open(ctx, address, header, options); err != nil {
		if s.conn != nil {
			s.conn.Close()
		}
		_ = s.release(context.WithoutCancel(ctx))
		return nil, connectFailure(err, options)
	}
	return s, nil
}

func (s *attached) open(ctx context.Context, address string, header http.Header, options drivers.Options) (err error) {
	if s.conn, err = dial(ctx, address, header); err != nil {
		return err
	}
	browser, err := cdp.NewBrowser(ctx, s.conn, false)
	if err != nil {
		return err
	}
	s.notices = browser.CheckVersion(ctx)
	s.Context, err = browser.NewContext(ctx, options, cdp.ContextLayout{StaysBehind: options.Grid == ""})
	return err
}

// Notices implements drivers.Notifier.
func (s *attached) Notices() []string { return s.notices }

// CDPAddress is a bridge of ours, because the real address may hold credentials.
func (s *attached) CDPAddress(context.Context) (string, error) { return s.bridge.address(s.conn) }

func (s *attached) Close(ctx context.Context) (err error) {
	s.bridge.close()
	if s.conn.Err() == nil {
		err = s.Context.Close(ctx)
	}
	s.Leave()
	s.conn.Close()
	return errors.Join(err, s.release(withCallersProxy(ctx, s.options)))
}

// connectFailure leaves out the address, whose user, path and query may each be a credential.
func connectFailure(err error, options drivers.Options) error {
	failure := drivers.Errorf(codes.ConnectFailed, "cannot reach the browser: %v", withoutAddress(err))
	if options.Grid != "" {
		return failure.Try("check the address and credentials, and that the grid has a free Chrome")
	}
	return failure.Try("check the address and credentials; in a person's own Chrome, switch on chrome://inspect/#remote-debugging and " +
		"allow the connection; --remote-debugging-port works only with a --user-data-dir of its own")
}

func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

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

func dial(ctx context.Context, address string, header http.Header) (*wire.Conn, error) {
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPHeader: header, HTTPClient: clientOf(ctx)})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1) // Receive has its own
	return wire.NewConn(wire.StreamTransport{MessageStream: socket{conn}}), nil
}

// resolveAddress turns a port, host:port or HTTP address into the browser's WebSocket address.
func resolveAddress(ctx context.Context, given string, header http.Header) (string, error) {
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
	err = exchangeJSON(ctx, http.MethodGet, base.JoinPath("json/version").String(), header, nil, &version)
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
func discoverLocal(ctx context.Context, options drivers.Options) (string, error) {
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
	return resolveAddress(ctx, "9222", nil)
}

const plainWords = `^([\w .,'-]|: ){0,200}`

type statusError int

func (e statusError) Error() string { return fmt.Sprintf("it answered with status %d", int(e)) }

func exchangeJSON(ctx context.Context, method, address string, header http.Header, body []byte, result any) error {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if header != nil {
		request.Header = header.Clone()
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8") // a Grid insists on the charset
	response, err := clientOf(ctx).Do(request)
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
