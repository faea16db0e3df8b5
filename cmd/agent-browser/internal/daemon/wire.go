// Package daemon keeps sessions alive between calls: a per-user server on an owner-only socket, and its client.
package daemon

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/agentbrowser/agent-browser/internal/config"
)

// A frame is a kind, a length and a payload. The first exchange, request and accepted or otherVersion, must
// stay as it is, so that any two releases can tell each other apart.
const (
	frameRequest      = 'R'
	frameAccepted     = 'A'
	frameOtherVersion = 'V'
	frameStdout       = 'o'
	frameStderr       = 'e'
	frameImage        = 'm' // a MIME type, a space and the bytes
	frameExit         = 'x'
	// The daemon asks with these, and the client sends frameAnswer or frameNoAnswer.
	frameReadStdin = 'i'
	frameAsk       = 'q'
	frameAskHidden = 'h'
	frameAnswer    = 'a'
	frameNoAnswer  = 'n'
)

const maxFrame = 1 << 30

// request is a call, less its streams.
type request struct {
	Version                           string
	Args, Env                         []string
	Command, Dir                      string
	HasStdin, StdinIsTerminal, Colour bool
	OneSession, WantsImages           bool
}

func writeFrame(conn net.Conn, kind byte, payload []byte) error {
	frame := binary.BigEndian.AppendUint32(append(make([]byte, 0, 5+len(payload)), kind), uint32(len(payload)))
	_, err := conn.Write(append(frame, payload...))
	return err
}

func readFrame(from *bufio.Reader) (kind byte, payload []byte, err error) {
	var header [5]byte
	if _, err := io.ReadFull(from, header[:]); err != nil {
		return 0, nil, err
	}
	length := binary.BigEndian.Uint32(header[1:])
	if length > maxFrame {
		return 0, nil, errors.New("the frame is too large")
	}
	payload = make([]byte, length)
	if _, err := io.ReadFull(from, payload); err != nil {
		return 0, nil, err
	}
	return header[0], payload, nil
}

// Folder is where one daemon lives.
type Folder struct {
	// Dir holds the lock, the log and the SESSION.pid files.
	Dir string
}

// FolderFor returns the folder of the daemon that serves these settings.
func FolderFor(settings *config.Settings) Folder {
	if settings.SocketDir == "" {
		return Folder{settings.NamespaceDir("run")}
	}
	if settings.Namespace != "" {
		return Folder{filepath.Join(settings.SocketDir, "namespaces", settings.Namespace, "run")}
	}
	return Folder{settings.SocketDir}
}

func (f Folder) socket() (string, error) { return SocketPath(f.Dir, "agent-browser.sock") }

// SocketPath returns a path for a socket that belongs in dir. If that would be too long for one, it is in a
// private folder named after dir.
func SocketPath(dir, name string) (string, error) {
	const maxLength = 100
	if path := filepath.Join(dir, name); len(path) <= maxLength {
		return path, os.MkdirAll(dir, 0o700)
	}
	short := fmt.Sprintf("agent-browser-%d-%.6x", os.Getuid(), sha256.Sum256([]byte(dir)))
	folder := filepath.Join(shortTempDir(), short)
	return filepath.Join(folder, name), errors.Join(os.MkdirAll(dir, 0o700), makePrivateDir(folder))
}
