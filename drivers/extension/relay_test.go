package extension

import (
	"encoding/base64"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
)

// A session runs in the daemon, which has none of its caller's variables.
func TestTheRelayIsReachedThroughTheCallersProxy(t *testing.T) {
	asked := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { asked <- r.Host }))
	defer proxy.Close()
	installation := t.TempDir()
	code := "ab1." + strings.Repeat("A", 26) + "." + base64.RawURLEncoding.EncodeToString([]byte("ws://relay.localhost"))
	if err := errors.Join(os.Mkdir(filepath.Join(installation, "extension"), 0o700),
		os.WriteFile(filepath.Join(installation, "extension", "agent.pairing"), []byte(code), 0o600)); err != nil {
		t.Fatal(err)
	}

	matching(t.Context(), drivers.Options{DataDir: installation, Env: []string{"HTTP_PROXY=" + proxy.URL}})
	if len(asked) == 0 || <-asked != "relay.localhost" {
		t.Error("the proxy was not asked for the relay")
	}
}
