//go:build !linux

package daemon

import "net"

// runsThisProgram is asked only of the shortcut, which only Linux takes.
func runsThisProgram(net.Conn) bool { return false }
