package daemon

import (
	"net"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// On Windows, a user's folders and what is in them are private by inheritance.

func shortTempDir() string { return os.TempDir() }

func makePrivateDir(path string) error { return os.MkdirAll(path, 0o700) }

func listenPrivately(path string) (net.Listener, error) { return net.Listen("unix", path) }

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
