//go:build !windows

package extension

// register has nothing to do here, as browsers look in their own folder.
func register(string) error { return nil }
