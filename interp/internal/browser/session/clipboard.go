package session

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/agentbrowser/agent-browser/drivers"
)

//go:embed clipboard.js
var clipboardScript string

const (
	plainText = "text/plain"
	// maxCopied bounds what a page can make us keep.
	maxCopied = 64 << 20
)

// clipboard is a session's own. A browser has only one, and in the person's browser that is the system's.
type clipboard struct {
	// name is the global under which clipboard.js takes requests. token authenticates the messages in both directions.
	name, token string
	// copies counts the copies in all sessions, and number is its value at this session's last copy.
	copies *atomic.Int64
	number int64
	// content maps media types to text. arriving collects the JSON of the next content, which comes in parts.
	content  map[string]string
	arriving []byte
}

// initClipboard runs before the session starts. A driver without trusted input needs no script, as nothing reaches the real clipboard.
func (s *Session) initClipboard(copies *atomic.Int64) {
	s.clipboard = clipboard{name: "_" + rand.Text(), token: rand.Text(), copies: copies, number: -1, content: map[string]string{}}
	if s.Can(drivers.TrustedInput) {
		s.setup.InitScripts = slices.Concat([]string{s.clipboard.script(false)}, s.setup.InitScripts)
		s.Options.Setup = s.setup
	}
}

// script installs clipboard.js, unless the frame has it. isLate says that the page was there before the session.
func (c *clipboard) script(isLate bool) string {
	return fmt.Sprintf("%s({name: %q, token: %q, isLate: %t});", clipboardScript, c.name, c.token, isLate)
}

func (c *clipboard) keep(content map[string]string) { c.content, c.number = content, c.copies.Add(1) }

// handleClipboardEvent takes what clipboard.js logs, and reports whether the event was that. It runs under the session's mutex.
func (s *Session) handleClipboardEvent(event drivers.Event) bool {
	c := &s.clipboard
	message, _ := event.Detail.(drivers.ConsoleMessage)
	payload, isOurs := strings.CutPrefix(message.Text, c.token)
	if !isOurs || c.token == "" {
		return false
	}
	switch word, part, _ := strings.Cut(strings.TrimPrefix(payload, " "), " "); word {
	case "first":
		c.arriving = []byte(part)
	case "more":
		if len(c.arriving) < maxCopied {
			c.arriving = append(c.arriving, part...)
		}
	case "copied":
		content := map[string]string{}
		_ = json.Unmarshal(c.arriving, &content) // if that fails, an empty clipboard is better than an older copy
		c.arriving = nil
		c.keep(content)
	case "read":
		if tab := s.tabOf(event.Page); tab != nil && s.OnClipboardRead != nil {
			go s.OnClipboardRead(s.life.ctx, tab)
		}
	}
	return true
}

// Copied returns the text on the session's clipboard.
func (s *Session) Copied() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.clipboard.content[plainText]
}

// Copy puts text on the session's clipboard.
func (s *Session) Copy(text string) {
	s.update(func() { s.clipboard.keep(map[string]string{plainText: text}) })
}

// ClipboardRequest is what a frame can be asked about the session's clipboard.
type ClipboardRequest string

// The requests.
const (
	// ListenForCopies installs the frame's script if need be, and returns once the session has received the frame's last copy.
	ListenForCopies ClipboardRequest = "listen"
	// OfferPaste makes a paste in the frame give the session's clipboard, until WithdrawPaste.
	OfferPaste    ClipboardRequest = "offer"
	WithdrawPaste ClipboardRequest = "withdraw"
	// AnswerRead gives the clipboard to the frame's scripts that wait to read it.
	AnswerRead ClipboardRequest = "answer"
)

// CallClipboard sends a request to a frame's clipboard script.
func (s *Session) CallClipboard(ctx context.Context, frame *Frame, request ClipboardRequest) error {
	s.mu.Lock()
	c := s.clipboard
	s.mu.Unlock()
	held := []byte("null")
	if request == OfferPaste || request == AnswerRead {
		held, _ = json.Marshal(map[string]any{"content": c.content, "isLatest": c.number == c.copies.Load()})
	}
	source := fmt.Sprintf("window[%q]?.(%q, %q, %s)", c.name, c.token, request, held)
	if request == ListenForCopies {
		source = c.script(true) + source
	}
	_, err := frame.Evaluate(ctx, source)
	return err
}
