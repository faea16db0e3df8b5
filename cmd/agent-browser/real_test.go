//go:build real

package main_test

import "testing"

// TestReal runs the trials of tools/real/real.mk, which fetches their programs and says where they are.
func TestReal(t *testing.T) {
	runScripts(t, "real", "chrome", "TOOLS", "DIST", "VERSION", "NODE_EXTRA_CA_CERTS")
}
