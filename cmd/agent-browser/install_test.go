package main_test

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInstallDownloadsABrowserThatThenRuns(t *testing.T) {
	t.Parallel()
	needsBrowser(t)
	user, routes := newUser(t), http.NewServeMux()
	server := httptest.NewServer(routes)
	defer server.Close()
	routes.HandleFunc("/index/", func(w http.ResponseWriter, r *http.Request) {
		download := fmt.Sprintf(`"url": "%s/zip?entry=%s"`, server.URL, url.QueryEscape(r.URL.Query().Get("entry")))
		fmt.Fprintf(w, `{"channels": {"Stable": {"version": "1.2",
			"downloads": {"chrome": [{"platform": "linux64", %s}, {"platform": "linux-arm64", %[1]s}]}}}}`, download)
	})
	routes.HandleFunc("/zip", func(w http.ResponseWriter, r *http.Request) {
		header := &zip.FileHeader{Name: r.URL.Query().Get("entry")}
		header.SetMode(0o755)
		archive := zip.NewWriter(w)
		entry, _ := archive.CreateHeader(header)
		fmt.Fprintf(entry, "#!/bin/sh\ntouch $HOME/ran\nexec %s \"$@\"\n", chromium)
		_ = archive.Close()
	})
	install := func(entry string) (string, error) {
		user.Env = append(user.Env, "AGENT_BROWSER_EXECUTABLE_PATH=", "AGENT_BROWSER_CHROME_INDEX="+server.URL+"/index/?entry="+entry)
		return user.Run("install")
	}
	if printed, err := install("../../escape"); err == nil || !strings.Contains(printed, "outside its folder") {
		t.Fatalf("got %s", printed)
	}
	if printed, err := install("chrome-linux64/chrome"); err != nil || !strings.Contains(printed, "100%") {
		t.Fatalf("got %s, %v", printed, err)
	}
	_, err := user.Run("open")
	if _, notOurs := os.Stat(filepath.Join(user.Home, "ran")); err != nil || notOurs != nil {
		t.Errorf("the downloaded browser did not run: %v, %v", err, notOurs)
	}
}
