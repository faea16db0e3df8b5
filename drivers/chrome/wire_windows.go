package chrome

import (
	"context"
	"io"
	"os/exec"

	"github.com/chromedp/chromedp"

	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
)

// wire is our own connection to a browser that chromedp launches: here a WebSocket on loopback.
// chromedp would drop the messages of sessions that it did not attach, so it gets a silent transport.
type wire struct {
	conn   *cdp.Conn
	silent chromedp.Transport
}

func (w *wire) options() []chromedp.ExecAllocatorOption {
	return []chromedp.ExecAllocatorOption{chromedp.WithDialer(func(ctx context.Context, address string) (_ chromedp.Transport, err error) {
		w.conn, err = dial(ctx, address, nil)
		w.silent = chromedp.NewPipeConn(io.Pipe())
		return w.silent, err
	})}
}

func (w *wire) prepare(*exec.Cmd) {}

func (w *wire) close() {
	if w.conn != nil {
		w.conn.Close()
		_ = w.silent.Close()
	}
}
