package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// A Grid ends a session that has sent no WebDriver command for a while, 300 s by default.
const heartbeat = 20 * time.Second

// keepLease keeps a Grid session alive by polling its timeouts, a command that does not touch the page.
func (r remote) keepLease(ctx context.Context, session *url.URL) {
	for beats := time.Tick(heartbeat); ; {
		select {
		case <-ctx.Done():
			return
		case <-beats:
			beat, cancel := context.WithTimeout(ctx, heartbeat)
			_ = r.exchangeJSON(beat, http.MethodGet, session.JoinPath("timeouts").String(), nil, new(any))
			cancel()
		}
	}
}

// retryOnDeadNode repeats a request that the Grid routed to a dead node. The Grid keeps doing that until its next health check.
func retryOnDeadNode(ctx context.Context, request func() error) error {
	deadNode := regexp.MustCompile(`Could not start a new session.*Connect(ion error|Exception)`)
	for {
		err := request()
		if err == nil || !deadNode.MatchString(err.Error()) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(time.Second):
		}
	}
}

// leaseFromGrid starts a W3C WebDriver session and returns the CDP address of its browser.
func (r remote) leaseFromGrid(ctx context.Context, options drivers.Options) (address string,
	release func(context.Context) error, err error) {
	base, err := url.Parse(options.Grid)
	if err != nil {
		return "", nil, err
	}
	var created struct {
		Value struct {
			SessionID    string
			Capabilities struct {
				CDP    string                           `json:"se:cdp"`
				Chrome struct{ DebuggerAddress string } `json:"goog:chromeOptions"`
			}
		}
	}
	capabilities := map[string]any{"browserName": "chrome", "unhandledPromptBehavior": "ignore"}
	maps.Copy(capabilities, wire.Decode[map[string]any]([]byte(options.GridCapabilities)))
	wanted, _ := json.Marshal(cdp.Params{"capabilities": cdp.Params{"alwaysMatch": capabilities}})
	if err := retryOnDeadNode(ctx, func() error {
		return r.exchangeJSON(ctx, http.MethodPost, base.JoinPath("session").String(), wanted, &created)
	}); err != nil {
		return "", nil, err
	}
	session := base.JoinPath("session", created.Value.SessionID)
	leased, endLease := context.WithCancel(context.WithoutCancel(ctx))
	go r.keepLease(leased, session)
	release = func(ctx context.Context) error {
		endLease()
		return withoutAddress(r.exchangeJSON(ctx, http.MethodDelete, session.String(), nil, new(any)))
	}

	switch offered := created.Value.Capabilities; {
	case offered.CDP != "":
		// The Grid forwards this path, and the host that it reports may be one that only it can reach.
		var found *url.URL
		if found, err = url.Parse(offered.CDP); err == nil {
			found.Scheme, found.Host, found.User = strings.Replace(base.Scheme, "http", "ws", 1), base.Host, base.User
			address = found.String()
		}
	case offered.Chrome.DebuggerAddress != "": // a bare chromedriver
		address, err = r.withoutHeaders().resolveAddress(ctx, offered.Chrome.DebuggerAddress)
	default:
		err = errors.New("the grid's browser has no CDP address")
	}
	if err != nil {
		_ = release(ctx)
	}
	return address, release, err
}
