//go:build !linux

package daemon

func cacheProgramInHugePages() {}
