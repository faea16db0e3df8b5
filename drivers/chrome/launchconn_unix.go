//go:build unix

package chrome

import (
	"context"
	"os"
	"os/exec"
	"syscall"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"
	"golang.org/x/sys/unix"

	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// launchConn is our own pipe to a browser that chromedp launches. chromedp would drop the messages of sessions that
// it did not attach, so we take the browser's end and answer chromedp's one call, its check of the launch.
// The browser exits when the pipe closes, so it cannot outlive us.
type launchConn struct {
	conn *wire.Conn
}

func (h *launchConn) options() []chromedp.ExecAllocatorOption { return nil }

func (h *launchConn) prepare(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

	// Each of chromedp's files is kept as a duplicate and then made an end of our pipe, so that chromedp still
	// hands it to the browser and closes it afterwards.
	var kept, ours [2]*os.File
	for i, file := range cmd.ExtraFiles {
		read, write, err := os.Pipe()
		if err != nil {
			cmd.Err = err
			return
		}
		browserEnd := [2]*os.File{read, write}[i]
		ours[i] = [2]*os.File{write, read}[i]
		kept[i], cmd.Err = replace(file, browserEnd)
		if cmd.Err != nil {
			return
		}
	}
	h.conn = wire.NewConn(wire.StreamTransport{MessageStream: wire.NewPipe(ours[1], ours[0])})
	go h.serve(chromedp.NewPipeConn(kept[0], kept[1]))
}

// replace makes file refer to with, which it closes, and returns what file referred to before.
func replace(file, with *os.File) (*os.File, error) {
	defer with.Close()
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	descriptor := int(file.Fd())
	duplicate, err := unix.FcntlInt(uintptr(descriptor), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.Dup2(int(with.Fd()), descriptor); err != nil {
		return nil, err
	}
	unix.CloseOnExec(descriptor)
	return os.NewFile(uintptr(duplicate), file.Name()), nil
}

func (h *launchConn) serve(theirs chromedp.Transport) {
	defer theirs.Close()
	ctx := context.Background()
	var check cdproto.Message
	if theirs.Read(ctx, &check) == nil && h.conn.Call(ctx, "", string(check.Method), nil, nil) == nil {
		_ = theirs.Write(ctx, &cdproto.Message{ID: check.ID, Result: []byte("{}")})
		<-h.conn.Done()
	}
}

func (h *launchConn) close() {
	if h.conn != nil {
		h.conn.Close()
	}
}
