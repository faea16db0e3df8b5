package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/interp"
)

// Argument is the first argument with which the program starts itself as the daemon.
const Argument = "__daemon"

const (
	// linger keeps an idle daemon for a moment, as another call often follows.
	linger = 400 * time.Millisecond
	// firstCallGrace is how much longer a new daemon waits for the client that started it.
	firstCallGrace = 2 * time.Second
)

type server struct {
	folder      Folder
	interpreter *interp.Interpreter
	commands    cli.Table

	mu sync.Mutex
	// calls counts those under way, and holds the keepRunning calls that have not been released.
	calls, holds int
	lastCall     time.Time
	stopping     bool
}

// Serve runs the daemon until it has no session left, or ctx ends. It returns at once if another has the folder.
func Serve(ctx context.Context, folder Folder, interpreter *interp.Interpreter, commands cli.Table) error {
	path, err := folder.socket()
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(folder.Dir, "agent-browser.lock"))
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	debug.SetGCPercent(300) // little stays live, so at the default a large snapshot would be collected many times over
	useOwnTempDir()
	_ = os.Remove(path)
	listener, err := listenPrivately(path)
	if err != nil {
		return err
	}
	s := &server{folder: folder, interpreter: interpreter, commands: commands, lastCall: time.Now().Add(firstCallGrace)}
	go s.accept(ctx, listener)
	for ticks := time.Tick(linger / 2); ctx.Err() == nil && !s.stopIfIdle(); {
		<-ticks
	}
	err = listener.Close()
	if short := filepath.Dir(path); short != folder.Dir {
		_ = os.Remove(short)
	}
	return errors.Join(err, interpreter.Close())
}

func (s *server) accept(ctx context.Context, listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(50 * time.Millisecond) // out of descriptors, until a call ends
			continue
		}
		go s.serve(ctx, conn)
	}
}

func (s *server) stopIfIdle() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	unused := s.calls == 0 && s.holds == 0 && time.Since(s.lastCall) > linger
	if unused && s.interpreter.Idle() {
		s.stopping = true
	}
	return s.stopping
}

// admit turns a call away, unanswered, when the daemon is stopping. The client then starts another.
func (s *server) admit(otherVersion bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if otherVersion && s.calls == 0 && s.interpreter.Idle() {
		s.stopping = true // it makes way for a daemon of the caller's version
	}
	if !s.stopping {
		s.calls++
	}
	return !s.stopping
}

// keepRunning stops the daemon from ending as idle, until release is called. Another version may still replace it.
func (s *server) keepRunning() (release func()) {
	add := func(count int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.holds += count
	}
	add(1)
	return sync.OnceFunc(func() { add(-1) })
}

func (s *server) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls--
	s.lastCall = time.Now()
}

// serve reads one request, and runs it unless it is refused.
func (s *server) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	reader := bufio.NewReader(conn)
	var asked request
	if kind, payload, _ := readFrame(reader); kind != frameRequest || json.Unmarshal(payload, &asked) != nil {
		return
	}
	otherVersion := asked.Version != host.Version
	if !s.admit(otherVersion) {
		return
	}
	defer s.leave()
	adoptSessionBus(asked.Env)
	if otherVersion && !s.servesAnyVersion(asked.Args) {
		_ = writeFrame(conn, frameOtherVersion, []byte(host.Version))
		return
	}
	if writeFrame(conn, frameAccepted, nil) == nil {
		s.run(ctx, conn, reader, asked)
	}
}

// servesAnyVersion is true of the commands that list, save and close sessions, which another version needs in order to take over.
func (s *server) servesAnyVersion(args []string) bool {
	_, words, _ := config.TakeLeadingFlags(args, s.commands.IsVerb)
	return len(words) > 0 && slices.Contains([]string{"close", "session", "state"}, words[0])
}

// run runs an accepted call, and cancels it if the client hangs up.
func (s *server) run(ctx context.Context, conn net.Conn, reader *bufio.Reader, asked request) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	c := &caller{conn: conn, answers: make(chan []byte, 1), gone: ctx.Done()}
	go func() {
		defer hangUp()
		for {
			kind, payload, err := readFrame(reader)
			if err != nil {
				return
			}
			if kind == frameNoAnswer {
				payload = nil
			}
			c.answers <- payload
		}
	}()
	call := interp.Call{Args: asked.Args, Command: asked.Command, Dir: asked.Dir, Env: asked.Env,
		Stdout: stream{c, frameStdout}, Stderr: stream{c, frameStderr}}
	info := host.Info{Commands: s.commands, SocketDir: s.folder.Dir, Ask: c.ask, StdinIsTerminal: asked.StdinIsTerminal,
		Colour: asked.Colour, OneSession: asked.OneSession, KeepRunning: s.keepRunning}
	if asked.HasStdin {
		call.Stdin = &remoteStdin{caller: c}
	}
	if asked.WantsImages {
		info.Image = func(data []byte, mimeType string) {
			_ = writeFrame(conn, frameImage, append([]byte(mimeType+" "), data...))
		}
	}
	status := s.interpreter.Run(host.With(ctx, info), call)
	_ = writeFrame(conn, frameExit, []byte{byte(status)})
}

// caller is the client at the other end of one call.
type caller struct {
	conn    net.Conn
	asking  sync.Mutex
	answers chan []byte
	gone    <-chan struct{}
}

// exchange returns nil if the client has no answer.
func (c *caller) exchange(kind byte, question string) []byte {
	c.asking.Lock()
	defer c.asking.Unlock()
	_ = writeFrame(c.conn, kind, []byte(question))
	select {
	case answer := <-c.answers:
		return answer
	case <-c.gone:
		return nil
	}
}

func (c *caller) ask(question string, hidden bool) (string, error) {
	kind := byte(frameAsk)
	if hidden {
		kind = frameAskHidden
	}
	answer := c.exchange(kind, question)
	if answer == nil {
		return "", host.ErrNoTerminal
	}
	return string(answer), nil
}

type stream struct {
	*caller
	kind byte
}

func (s stream) Write(data []byte) (int, error) { return len(data), writeFrame(s.conn, s.kind, data) }

// remoteStdin fetches input only when a step reads it, as a caller's pipe may never close.
type remoteStdin struct {
	*caller
	unread []byte
}

func (r *remoteStdin) Read(into []byte) (int, error) {
	if len(r.unread) == 0 {
		if r.unread = r.exchange(frameReadStdin, ""); r.unread == nil {
			return 0, io.ErrUnexpectedEOF
		} else if len(r.unread) == 0 {
			return 0, io.EOF
		}
	}
	count := copy(into, r.unread)
	r.unread = r.unread[count:]
	return count, nil
}
