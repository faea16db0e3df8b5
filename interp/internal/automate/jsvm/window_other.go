//go:build !windows

package jsvm

import "os/exec"

func hideWindow(*exec.Cmd) {}
