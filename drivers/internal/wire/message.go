package wire

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

const (
	// maxEventText is how much of each string in an event is kept. A page chooses what it logs and sends.
	maxEventText = 1 << 20
	maxEvent     = 32 << 20
	// maxReply has room for the largest file or picture that a command may ask for, in Base64.
	maxReply = 256 << 20
)

// Message gathers one message from the browser, in bounded memory. Its zero value is ready.
// An event has its long strings cut, and is dropped if it is still too long. A reply that is too long becomes a failure.
type Message struct {
	kept     []byte
	clipping bool
	tooLong  bool
	// The state of clip's scan: length counts the bytes of the current string, and escape those left of an escape sequence.
	inString, cutting bool
	length, escape    int
}

func (m *Message) isReply() bool { return bytes.HasPrefix(m.kept, []byte(`{"id":`)) }

// mustBeWhole is true of the events that we asked for and pass on.
func (m *Message) mustBeWhole() bool {
	return m.isReply() || bytes.HasPrefix(m.kept, []byte(`{"method":"Fetch.`)) || bytes.HasPrefix(m.kept, []byte(`{"method":"Page.screencast`))
}

func (m *Message) Write(piece []byte) (int, error) {
	switch {
	case m.tooLong:
	case m.clipping:
		m.clip(piece)
	default:
		if m.kept = append(m.kept, piece...); len(m.kept) > maxEventText && !m.mustBeWhole() {
			start := m.kept
			m.kept, m.clipping = nil, true
			m.clip(start)
		}
	}
	isLongEvent := m.clipping && len(m.kept) > maxEvent
	if len(m.kept) > maxReply || isLongEvent {
		m.kept, m.tooLong = bytes.Clone(m.kept[:32]), true
	}
	return len(piece), nil
}

func (m *Message) clip(piece []byte) {
	for _, b := range piece {
		canCutHere := m.escape == 0 && utf8.RuneStart(b) && b != '"'
		if m.length > maxEventText && !m.cutting && canCutHere {
			m.kept, m.cutting = append(m.kept, shorten.Mark...), true
		}
		switch {
		case m.escape == 5 && b != 'u':
			m.escape = 0
		case m.escape > 0:
			m.escape--
		case b == '\\':
			m.escape = 5 // as in \u00e9
		case b == '"':
			m.inString, m.length, m.cutting = !m.inString, 0, false
		}
		if m.inString {
			m.length++
		}
		if !m.cutting {
			m.kept = append(m.kept, b)
		}
	}
}

// Bytes returns the message as JSON.
func (m *Message) Bytes() []byte {
	var id int64
	if !m.tooLong {
		return m.kept
	} else if _, err := fmt.Sscanf(string(m.kept), `{"id":%d`, &id); err != nil {
		return []byte("{}")
	}
	return fmt.Appendf(nil, `{"id":%d,"error":{"code":-32000,"message":"the answer is over the limit of %d MB"}}`, id, maxReply>>20)
}
