package chrome

import (
	"context"
	"io"
	"os/exec"

	"github.com/chromedp/chromedp"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// launchConn is our own connection to a browser that chromedp launches: here a WebSocket on loopback.
// chromedp would drop the messages of sessions that it did not attach, so it gets a silent transport.
type launchConn struct {
	conn   *wire.Conn
	silent chromedp.Transport
}

func (h *launchConn) options() []chromedp.ExecAllocatorOption {
	return []chromedp.ExecAllocatorOption{chromedp.WithDialer(func(ctx context.Context, address string) (_ chromedp.Transport, err error) {
		h.conn, err = remoteOf(drivers.Options{}).dial(ctx, address)
		h.silent = chromedp.NewPipeConn(io.Pipe())
		return h.silent, err
	})}
}

func (h *launchConn) prepare(*exec.Cmd) {}

func (h *launchConn) close() {
	if h.conn != nil {
		h.conn.Close()
		_ = h.silent.Close()
	}
}
