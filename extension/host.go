package extension

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"
	"unicode/utf8"
)

// envelope is a native message. Text is a session's own message, or a piece of it.
type envelope struct {
	Client int    `json:"client,omitempty"`
	Text   string `json:"text,omitempty"`
	More   bool   `json:"more,omitempty"`
	Closed bool   `json:"closed,omitempty"`
	// From the extension only: its ID, first of all; and a finished download that a session may read.
	ID       string `json:"id,omitempty"`
	Download string `json:"download,omitempty"`
	Path     string `json:"path,omitempty"`
}

// pieceSize stays under the 1 MB at which the browser drops the port, even if every byte is escaped.
const pieceSize = 160 << 10

// host joins any number of sessions to the one port of an extension.
type host struct {
	browser framed
	writing sync.Mutex

	mu         sync.Mutex
	clients    map[int]chan []byte
	lastClient int
	downloads  map[string]string
}

// RunHost is the native host. The browser starts it, and it runs until the browser hangs up or it is uninstalled.
// Sessions dial it, so that a daemon can come and go without the extension noticing.
func (h Home) RunHost(ctx context.Context, fromBrowser io.Reader, toBrowser io.WriteCloser) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &host{browser: framed{bufio.NewReader(fromBrowser), toBrowser}, clients: map[int]chan []byte{}, downloads: map[string]string{}}
	hello, err := s.receive()
	if err != nil {
		return err
	}
	// A socket's path must be short, so it is in a private temporary folder and a file tells where.
	folder, err := os.MkdirTemp("", "agent-browser-host")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	listener, err := net.Listen("unix", filepath.Join(folder, "socket"))
	if err != nil {
		return err
	}
	defer listener.Close()
	address := h.path(filepath.Base(hello.ID) + ".address")
	if err := os.WriteFile(address, []byte(listener.Addr().String()), 0o600); err != nil {
		return err
	}
	// A later host for the same browser overwrites the file, and uninstalling removes it.
	ownsAddress := func() bool {
		written, _ := os.ReadFile(address)
		return string(written) == listener.Addr().String()
	}
	defer func() {
		if ownsAddress() {
			_ = os.Remove(address)
		}
	}()

	s.send(envelope{}) // tells the extension that the host is listening
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.serve(frame(conn))
		}
	}()
	go func() {
		defer stop()
		s.deliver()
	}()
	var offered offer
	defer offered.withdraw()
	for ticks := time.Tick(500 * time.Millisecond); ownsAddress(); {
		offered.follow(ctx, h, hello.ID, s.serve)
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
	}
	return nil
}

func (s *host) receive() (message envelope, err error) {
	data, err := s.browser.Receive()
	if err == nil {
		err = json.Unmarshal(data, &message)
	}
	return message, err
}

func (s *host) send(message envelope) {
	data, _ := json.Marshal(message)
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.browser.Send(data)
}

// deliver passes the extension's messages on until it hangs up.
func (s *host) deliver() {
	for message, err := s.receive(); err == nil; message, err = s.receive() {
		s.mu.Lock()
		if message.Download != "" {
			s.downloads[message.Download] = message.Path
		}
		s.mu.Unlock()
		s.post(message.Client, []byte(message.Text))
	}
}

// post drops a session that does not keep up, rather than stall the others.
func (s *host) post(client int, message []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if outbox := s.clients[client]; outbox != nil {
		select {
		case outbox <- message:
		default:
			s.drop(client)
		}
	}
}

func (s *host) drop(client int) {
	if outbox := s.clients[client]; outbox != nil {
		close(outbox)
		delete(s.clients, client)
	}
}

func (s *host) serve(stream Stream) {
	outbox := make(chan []byte, 1<<14)
	s.mu.Lock()
	s.lastClient++
	client := s.lastClient
	s.clients[client] = outbox
	s.mu.Unlock()
	go func() {
		defer stream.Close()
		for message := range outbox {
			_ = stream.Send(message)
		}
	}()

	for message, err := stream.Receive(); err == nil; message, err = stream.Receive() {
		var call struct {
			ID     int64
			Method string
			Params json.RawMessage
		}
		if json.Unmarshal(message, &call) != nil {
			break
		}
		if call.Method == "Host.readDownload" {
			s.post(client, s.readDownload(call.ID, call.Params))
			continue
		}
		for len(message) > 0 {
			end := pieceEnd(message)
			s.send(envelope{Client: client, Text: string(message[:end]), More: end < len(message)})
			message = message[end:]
		}
	}
	s.send(envelope{Client: client, Closed: true})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(client)
}

// pieceEnd returns the length of a message's first piece, which splits no character.
func pieceEnd(message []byte) int {
	if len(message) <= pieceSize {
		return len(message)
	}
	end := pieceSize
	for end > pieceSize-utf8.UTFMax && !utf8.RuneStart(message[end]) {
		end--
	}
	return end
}

// readDownload replies with a piece of a file that the extension named as a session's download, and no other.
func (s *host) readDownload(id int64, params []byte) []byte {
	var wanted struct {
		GUID   string
		Offset int64
	}
	_ = json.Unmarshal(params, &wanted)
	s.mu.Lock()
	path := s.downloads[wanted.GUID]
	s.mu.Unlock()
	var piece []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		piece, err = io.ReadAll(io.NewSectionReader(file, wanted.Offset, 2<<20))
	}
	reply := map[string]any{"id": id, "result": map[string]any{"data": piece}}
	if err != nil {
		reply = map[string]any{"id": id, "error": map[string]any{"code": -32000, "message": "the download cannot be read"}}
	}
	data, _ := json.Marshal(reply)
	return data
}
