package extension

import (
	"cmp"
	"context"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/flynn/noise"
)

// The two ends of a pairing, which name its files and the relay's paths.
const (
	browserEnd = "browser"
	agentEnd   = "agent"
)

// pairing is a shared secret and the relay at which its holders meet. As a code it is "ab1.SECRET.RELAY",
// the last in base64.
type pairing struct {
	secret, relay string
	// browser is the ID of the one browser that the browser's end offers.
	browser string
	client  *http.Client
}

func (h Home) parseCode(code string) (pairing, error) {
	parts := strings.Split(strings.Join(strings.Fields(code), ""), ".")
	if len(parts) == 3 && parts[0] == "ab1" && len(parts[1]) == len(rand.Text()) {
		if relay, err := base64.RawURLEncoding.DecodeString(parts[2]); err == nil {
			return pairing{secret: parts[1], relay: string(relay), client: h.Client}, nil
		}
	}
	return pairing{}, errors.New("that is not a whole pairing code")
}

func (h Home) pairing(end string) (pairing, error) {
	data, err := os.ReadFile(h.path(end + ".pairing"))
	if err != nil {
		return pairing{}, err
	}
	code, browser, _ := strings.Cut(string(data), "\n")
	found, err := h.parseCode(code)
	found.browser = browser
	return found, err
}

func (h Home) savePairing(end, text string) error {
	if err := os.MkdirAll(h.path(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(h.path(end+".pairing"), []byte(text), 0o600)
}

// Offer lets whoever holds the returned code use a connected browser by way of a relay. It ends any earlier offer.
func (h Home) Offer(ctx context.Context, relay, browserID string) (code string, err error) {
	code = "ab1." + rand.Text() + "." + base64.RawURLEncoding.EncodeToString([]byte(strings.TrimSuffix(relay, "/")))
	if err := h.savePairing(browserEnd, code+"\n"+browserID); err != nil {
		return "", err
	}
	if err := h.tryCode(ctx, code); err != nil {
		return "", errors.Join(err, os.Remove(h.path(browserEnd+".pairing")))
	}
	return code, nil
}

// Join keeps a code, once it is seen to reach a browser.
func (h Home) Join(ctx context.Context, code string) error {
	if err := h.tryCode(ctx, code); err != nil {
		return err
	}
	return h.savePairing(agentEnd, strings.Join(strings.Fields(code), ""))
}

func (h Home) tryCode(ctx context.Context, code string) error {
	p, err := h.parseCode(code)
	if err != nil {
		return err
	}
	return (&Browser{Dial: p.dialBrowser}).greet(ctx)
}

// Revoke forgets this machine's pairings, and reports whether it had any. The browser's end hangs up within a second.
func (h Home) Revoke() (had bool) {
	offered, joined := os.Remove(h.path(browserEnd+".pairing")), os.Remove(h.path(agentEnd+".pairing"))
	return offered == nil || joined == nil
}

// derive makes a key for each purpose, so that the room's name tells the relay nothing of the encryption key.
func (p pairing) derive(purpose string) []byte {
	key, _ := hkdf.Key(sha256.New, []byte(p.secret), nil, "agent-browser relay "+purpose, 32)
	return key
}

func (p pairing) dial(ctx context.Context, end string) (*websocket.Conn, error) {
	address := fmt.Sprintf("%s/v1/%x/%s", p.relay, p.derive("room"), end)
	conn, response, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: p.client})
	if response != nil && response.StatusCode == http.StatusNotFound {
		return nil, errors.New("no browser is waiting at the relay for this code")
	}
	if err != nil {
		return nil, errors.New("the relay cannot be reached")
	}
	conn.SetReadLimit(noise.MaxMsgLen)
	return conn, nil
}

func (p pairing) dialBrowser(ctx context.Context) (Stream, error) {
	conn, err := p.dial(ctx, agentEnd)
	if err != nil {
		return nil, err
	}
	return p.handshake(ctx, conn, true)
}

// handshake runs Noise NNpsk0: the code authenticates both ends, and each session has keys of its own.
func (p pairing) handshake(ctx context.Context, conn *websocket.Conn, initiator bool) (Stream, error) {
	state, err := noise.NewHandshakeState(noise.Config{
		CipherSuite: noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashSHA256),
		Pattern:     noise.HandshakeNN, Initiator: initiator, PresharedKey: p.derive("key"), Prologue: []byte("agent-browser relay 1"),
	})
	var toBrowser, toAgent *noise.CipherState
	for writing := initiator; err == nil && toBrowser == nil; writing = !writing {
		var message []byte
		if writing {
			if message, toBrowser, toAgent, err = state.WriteMessage(nil, nil); err == nil {
				err = conn.Write(ctx, websocket.MessageBinary, message)
			}
		} else if _, message, err = conn.Read(ctx); err == nil {
			_, toBrowser, toAgent, err = state.ReadMessage(nil, message)
		}
	}
	if err != nil {
		_ = conn.CloseNow()
		return nil, errors.New("the other end does not have this code")
	}
	if initiator {
		return &sealed{conn: conn, out: toBrowser, in: toAgent}, nil
	}
	return &sealed{conn: conn, out: toAgent, in: toBrowser}, nil
}

// sealed is an encrypted Stream. A message travels in pieces, each led by a byte that says whether more follow.
type sealed struct {
	conn    *websocket.Conn
	out, in *noise.CipherState
}

func (s *sealed) Send(message []byte) error {
	for more := true; more; {
		size := min(len(message), noise.MaxMsgLen-64)
		piece := append([]byte{0}, message[:size]...)
		if message, more = message[size:], size < len(message); more {
			piece[0] = 1
		}
		encrypted, err := s.out.Encrypt(nil, nil, piece)
		if err == nil {
			err = s.conn.Write(context.Background(), websocket.MessageBinary, encrypted)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sealed) Receive() (message []byte, err error) {
	for len(message) <= maxMessage {
		_, piece, err := s.conn.Read(context.Background())
		if err == nil {
			piece, err = s.in.Decrypt(nil, nil, piece)
		}
		if err != nil || len(piece) == 0 {
			return nil, cmp.Or(err, io.ErrUnexpectedEOF)
		}
		if message = append(message, piece[1:]...); piece[0] == 0 {
			return message, nil
		}
	}
	return nil, errors.New("the message is too large")
}

func (s *sealed) Close() error { return s.conn.CloseNow() }

// offer keeps a connection waiting at the relay for as long as the pairing file says so.
type offer struct {
	pairing pairing
	cancel  context.CancelFunc
}

func (o *offer) withdraw() {
	if o.cancel != nil {
		o.cancel()
	}
	*o = offer{}
}

// follow starts, replaces or withdraws the offer to match the pairing file.
func (o *offer) follow(ctx context.Context, home Home, browserID string, serve func(Stream)) {
	wanted, err := home.pairing(browserEnd)
	if wanted == o.pairing {
		return
	}
	if o.withdraw(); err != nil || wanted.browser != browserID {
		return
	}
	ctx, o.cancel = context.WithCancel(ctx)
	o.pairing = wanted
	go func() {
		for ctx.Err() == nil {
			var stream Stream
			conn, err := wanted.dial(ctx, browserEnd)
			if err == nil {
				stream, err = wanted.handshake(ctx, conn, false)
			}
			if err != nil {
				time.Sleep(time.Second)
				continue
			}
			go func() {
				defer context.AfterFunc(ctx, func() { _ = stream.Close() })()
				serve(stream)
			}()
		}
	}()
}
