package daemon

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/machine"
	"github.com/agentbrowser/agent-browser/interp"
)

const startTimeout = 15 * time.Second

// Running reports whether a daemon is listening.
func (f Folder) Running() bool {
	path, _ := f.socket()
	conn, err := net.Dial("unix", path)
	return err == nil && conn.Close() == nil
}

// Run has the daemon run a call, starting one if need be, and returns the call's exit status.
func (f Folder) Run(ctx context.Context, call interp.Call, info host.Info) (int, error) {
	payload, _ := json.Marshal(request{
		Version: host.Version, Args: call.Args, Command: call.Command, Dir: call.Dir, Env: call.Env, HasStdin: call.Stdin != nil,
		StdinIsTerminal: info.StdinIsTerminal, Colour: info.Colour, OneSession: info.OneSession, WantsImages: info.Image != nil,
	})
	conn, reader, err := f.submit(payload)
	if err != nil {
		return 1, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	for {
		kind, payload, err := readFrame(reader)
		if ctx.Err() != nil {
			return 1, drivers.Errorf(codes.Cancelled, "the call was stopped").Try("snapshot -i to see how far it got")
		} else if err != nil {
			return 1, drivers.Errorf(codes.DaemonLost, "the background process died during the call, so its sessions are lost").
				Try("open URL to start again")
		}
		switch kind {
		case frameExit:
			return int(payload[0]), nil
		case frameStdout:
			_, _ = call.Stdout.Write(payload)
		case frameStderr:
			_, _ = call.Stderr.Write(payload)
		case frameImage:
			mimeType, image, _ := bytes.Cut(payload, []byte(" "))
			info.Image(image, string(mimeType))
		default:
			answer, err := answerFor(kind, string(payload), call, info)
			reply := byte(frameNoAnswer)
			if err == nil {
				reply = frameAnswer
			}
			_ = writeFrame(conn, reply, answer)
		}
	}
}

func answerFor(kind byte, question string, call interp.Call, info host.Info) ([]byte, error) {
	if kind == frameReadStdin {
		piece := make([]byte, 256<<10)
		count, err := io.ReadAtLeast(call.Stdin, piece, 1)
		if err == io.EOF {
			err = nil
		}
		return piece[:count], err
	}
	if info.Ask == nil {
		return nil, host.ErrNoTerminal
	}
	answer, err := info.Ask(question, kind == frameAskHidden)
	return []byte(answer), err
}

// submit returns once a daemon has accepted the request. Until then nothing has run, so it is safe to repeat.
func (f Folder) submit(payload []byte) (net.Conn, *bufio.Reader, error) {
	path, err := f.socket()
	var startedAt time.Time
	for deadline := time.Now().Add(startTimeout); err == nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		conn, refused := net.Dial("unix", path)
		if refused != nil {
			// One that we start may find the lock still held by one that is stopping.
			if time.Since(startedAt) > 300*time.Millisecond {
				startedAt, err = time.Now(), f.start()
			}
			continue
		}
		reader := bufio.NewReaderSize(conn, 32<<10)
		_ = conn.SetDeadline(deadline)
		_ = writeFrame(conn, frameRequest, payload)
		kind, version, _ := readFrame(reader)
		if kind == frameAccepted {
			return conn, reader, conn.SetDeadline(time.Time{})
		}
		if _ = conn.Close(); kind == frameOtherVersion {
			return nil, nil, drivers.Errorf(codes.VersionMismatch, "version %s has sessions open, and this is %s; nothing ran",
				version, host.Version).
				Try("state save what you need and close --all, or use --namespace NAME")
		}
	}
	return nil, nil, drivers.Errorf(codes.DaemonUnreachable, "the background process did not start or answer (%v)",
		cmp.Or(err, os.ErrDeadlineExceeded)).
		Try("agent-browser doctor, and see %s", f.logPath())
}

func (f Folder) logPath() string { return filepath.Join(f.Dir, "agent-browser.log") }

func (f Folder) start() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	// The log holds only what a crash prints.
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(f.logPath()); err == nil && info.Size() > 1<<20 {
		flags |= os.O_TRUNC
	}
	log, err := os.OpenFile(f.logPath(), flags, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(program, Argument, f.Dir)
	cmd.Dir, cmd.Stderr, cmd.Env = f.Dir, log, ownEnvironment(machine.This(os.Environ()))
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}
