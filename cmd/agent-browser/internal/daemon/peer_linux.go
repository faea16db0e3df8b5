package daemon

import (
	"fmt"
	"net"
	"os"
	"sync"
	"syscall"
)

var thisProgram = sync.OnceValue(func() os.FileInfo {
	file, _ := os.Stat("/proc/self/exe")
	return file
})

// runsThisProgram reports whether the process at the other end was started from the same file as we were.
func runsThisProgram(conn net.Conn) (same bool) {
	raw, err := conn.(*net.UnixConn).SyscallConn()
	return err == nil && raw.Control(func(socket uintptr) {
		if peer, err := syscall.GetsockoptUcred(int(socket), syscall.SOL_SOCKET, syscall.SO_PEERCRED); err == nil {
			theirs, _ := os.Stat(fmt.Sprintf("/proc/%d/exe", peer.Pid))
			same = os.SameFile(theirs, thisProgram())
		}
	}) == nil && same
}
