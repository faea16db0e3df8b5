package extension

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"time"
)

// Stream carries one session's messages to a browser and back: DevTools calls, replies and events, as JSON.
type Stream interface {
	Receive() ([]byte, error)
	Send([]byte) error
	Close() error
}

// maxMessage is the most that a browser sends its native host at once.
const maxMessage = 64 << 20

// framed puts each message after its length, as native messaging does.
type framed struct {
	io.Reader
	io.WriteCloser
}

func frame(conn net.Conn) framed { return framed{bufio.NewReader(conn), conn} }

func (f framed) Receive() ([]byte, error) {
	var length uint32
	if err := binary.Read(f, binary.NativeEndian, &length); err != nil {
		return nil, err
	}
	if length > maxMessage {
		return nil, errors.New("the message is too large")
	}
	message := make([]byte, length)
	_, err := io.ReadFull(f, message)
	return message, err
}

func (f framed) Send(message []byte) error {
	_, err := f.Write(append(binary.NativeEndian.AppendUint32(nil, uint32(len(message))), message...))
	return err
}

// Browser is a browser profile whose extension is connected.
type Browser struct {
	ID               string `json:"id"`
	Name             string `json:"browser"`
	Version          string `json:"browserVersion"`
	ExtensionVersion string `json:"extensionVersion"`
	// Paused is "paused" or "cancelled" if the person has stopped agents.
	Paused string `json:"paused,omitempty"`
	// Remote says that it is reached through the relay.
	Remote bool `json:"remote,omitempty"`
	// Dial opens a session's stream.
	Dial func(context.Context) (Stream, error) `json:"-"`
}

// Browsers lists the connected browsers: this machine's, then the paired one.
func (h Home) Browsers(ctx context.Context) []Browser {
	var candidates []Browser
	addresses, _ := filepath.Glob(h.path("*.address"))
	for _, address := range addresses {
		socket, _ := os.ReadFile(address)
		candidates = append(candidates, Browser{Dial: func(ctx context.Context) (Stream, error) {
			conn, err := new(net.Dialer).DialContext(ctx, "unix", string(socket))
			return frame(conn), err
		}})
	}
	if pairing, err := h.pairing(agentEnd); err == nil {
		candidates = append(candidates, Browser{Remote: true, Dial: pairing.dialBrowser})
	}
	connected := []Browser{}
	for _, browser := range candidates {
		if browser.greet(ctx) == nil {
			connected = append(connected, browser)
		}
	}
	return connected
}

// greet asks the extension to describe itself, and fills in b from its answer.
func (b *Browser) greet(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 8*time.Second)
	defer cancel()
	stream, err := b.Dial(ctx)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = stream.Close() })
	if err := stream.Send([]byte(`{"id": 1, "method": "Relay.hello"}`)); err != nil {
		return err
	}
	message, err := stream.Receive()
	if err != nil {
		return err
	}
	remote := b.Remote
	err = json.Unmarshal(message, &struct{ Result *Browser }{b})
	b.Remote = remote
	return err
}
