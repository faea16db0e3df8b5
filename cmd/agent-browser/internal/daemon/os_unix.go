//go:build unix

package daemon

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// shortTempDir is not TMPDIR, which differs between the shells that must find one daemon.
func shortTempDir() string { return "/tmp" }

// makePrivateDir refuses a folder that someone else has put there first.
func makePrivateDir(path string) error {
	_ = os.Mkdir(path, 0o700)
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return fmt.Errorf("%s is not a private folder of yours", path)
	}
	return nil
}

// detach starts the daemon in a session of its own, without the caller's other descriptors: a pipe that stayed open would hang $(...).
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if descriptor, _ := strconv.Atoi(entry.Name()); descriptor > 2 {
			syscall.CloseOnExec(descriptor)
		}
	}
}

// listenPrivately makes a socket that is never open to others, even in a folder that is.
func listenPrivately(path string) (net.Listener, error) {
	defer syscall.Umask(syscall.Umask(0o177))
	return net.Listen("unix", path)
}
