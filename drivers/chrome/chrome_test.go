package chrome

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

func TestANamedProfileIsOpenedByItsOwnBrowser(t *testing.T) {
	root := t.TempDir()
	m := machine.Machine{System: machine.Windows, Root: root, Env: []string{"PROGRAMFILES=" + root, "LocalAppData=" + root}}
	for path, content := range map[string]string{
		"Google/Chrome/Application/chrome.exe":  "",
		"Microsoft/Edge/Application/msedge.exe": "",
		"Google/Chrome/User Data/Local State": `{"os_crypt": {"app_bound_encrypted_key": "a"},
			"profile": {"info_cache": {"Default": {"name": "Home"}}}}`,
		"Microsoft/Edge/User Data/Local State": `{"profile": {"info_cache": {"Profile 1": {"name": "Work"}}}}`,
	} {
		path = filepath.Join(root, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		name    string
		cookies int
		want    string
	}{{"work", 3, "msedge.exe []"}, {"work", 0, "msedge.exe [no cookie"}, {"home", 3, "chrome.exe [Windows keeps"}} {
		programs, err := programsFor(m, drivers.Options{Profile: c.name})
		if err != nil {
			t.Fatal(err)
		}
		profile, _ := findProfile(m, c.name)
		if got := fmt.Sprint(filepath.Base(programs[0]), " ", profile.lostLogins(m.System, c.cookies)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s with %d cookies: got %s", c.name, c.cookies, got)
		}
	}
}

func TestDebuggingFromChromeInspectHasNoVersionPage(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	host := server.Listener.Addr().String()
	if got, err := remoteOf(drivers.Options{}).resolveAddress(t.Context(), host); got != "ws://"+host+"/devtools/browser" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAGridsRefusalIsToldWithoutItsCapabilities(t *testing.T) {
	grid := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.Header.Get("Content-Type"), "charset=utf-8") {
			http.Error(w, `{"value": {"message": "No node supports {accessKey: walnut}"}}`, http.StatusInternalServerError)
		}
	}))
	defer grid.Close()
	_, _, err := remoteOf(drivers.Options{}).leaseFromGrid(t.Context(), drivers.Options{Grid: grid.URL})
	if err == nil || !strings.HasSuffix(err.Error(), "500: No node supports") {
		t.Errorf("got %v", err)
	}
}
