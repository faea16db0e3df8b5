package chrome

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"sync"

	"github.com/coder/websocket"

	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// bridge offers a browser's connection as a WebSocket at an unguessable loopback address. It starts on first use.
type bridge struct {
	mu       sync.Mutex
	url      string
	shutDown func()
}

func (b *bridge) address(conn *wire.Conn) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.url != "" {
		return b.url, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	path := "/devtools/browser/" + rand.Text()
	open, cancel := context.WithCancel(context.Background())
	routes := http.NewServeMux()
	routes.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		if client, err := websocket.Accept(w, r, nil); err == nil {
			client.SetReadLimit(maxClientMessage)
			(&bridgeClient{conn: conn, client: socket{client}, outbox: make(chan any, 1<<14)}).serve(open)
		}
	})
	go func() { _ = http.Serve(listener, routes) }()
	b.url = "ws://" + listener.Addr().String() + path
	b.shutDown = func() { cancel(); _ = listener.Close() }
	return b.url, nil
}

func (b *bridge) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.shutDown != nil {
		b.shutDown()
	}
}

// bridgeClient is a client of the bridge. It gets a browser session of its own, so its calls cannot disturb ours.
type bridgeClient struct {
	conn   *wire.Conn
	client socket
	root   string
	outbox chan any
}

func (g *bridgeClient) serve(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = g.client.Close() })
	var root struct{ SessionID string }
	if g.conn.Call(ctx, "", "Target.attachToBrowserTarget", nil, &root) != nil {
		return
	}
	g.root = root.SessionID
	defer g.conn.Send("", "Target.detachFromTarget", cdp.Params{"sessionId": g.root})
	defer g.conn.Forget(g.root, context.Canceled)
	g.forwardEvents(g.root)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case message := <-g.outbox:
				data, _ := json.Marshal(message)
				_ = g.client.Send(data)
			}
		}
	}()

	for {
		var call struct {
			ID                int64
			SessionID, Method string
			Params            map[string]json.RawMessage
		}
		if data, err := g.client.Receive(); err != nil || json.Unmarshal(data, &call) != nil {
			return
		}
		session := cmp.Or(call.SessionID, g.root)
		var params any
		if call.Params != nil {
			params = call.Params
		}
		g.conn.SendThen(session, call.Method, params, func(result []byte, err error) {
			if err != nil {
				g.post(session, cdp.Params{"id": call.ID, "error": cdp.Params{"code": -32000, "message": err.Error()}})
			} else {
				g.post(session, cdp.Params{"id": call.ID, "result": json.RawMessage(result)})
			}
		})
	}
}

func (g *bridgeClient) forwardEvents(session string) {
	g.conn.Handle(session, func(method string, params []byte) {
		switch child := wire.Decode[struct{ SessionID string }](params).SessionID; method {
		case "Target.attachedToTarget":
			g.forwardEvents(child)
		case "Target.detachedFromTarget":
			g.conn.Forget(child, context.Canceled)
		}
		g.post(session, cdp.Params{"method": method, "params": json.RawMessage(params)})
	})
}

// post hangs up on a client that does not keep up, rather than stall the browser's connection.
func (g *bridgeClient) post(session string, message cdp.Params) {
	if session != g.root {
		message["sessionId"] = session
	}
	select {
	case g.outbox <- message:
	default:
		go g.client.Close()
	}
}

const maxClientMessage = 512 << 20
