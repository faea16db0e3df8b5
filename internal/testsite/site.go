// Package testsite is the loopback site of the tests, the demo, the benchmark and the soak run.
package testsite

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

//go:embed pages
var pages embed.FS

// Site serves the bundled pages, a few behaviours, and the pages that a test adds, under every host name.
type Site struct {
	// Dir, if set, holds pages that come before the bundled ones. In them, PORT stands for the site's port.
	Dir string
	// Libraries, if set, is a node_modules folder, which is served under /npm/.
	Libraries string

	mu   sync.Mutex
	hits []string
	// busyRequests counts those for the stand-in decider's model "busy".
	busyRequests atomic.Int64
}

// Hits lists the requests so far, each as "METHOD host/path?query body [cookies]".
func (s *Site) Hits() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.hits)
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, port, _ := strings.Cut(r.Host, ":")
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	s.hits = append(s.hits[max(0, len(s.hits)-10_000):],
		fmt.Sprintf("%s %s%s %s [%s]", r.Method, host, r.URL.RequestURI(), body, r.Header.Get("Cookie")))
	s.mu.Unlock()

	query := r.URL.Query()
	if delay, _ := strconv.Atoi(query.Get("delay")); delay > 0 {
		select {
		case <-time.After(time.Duration(delay) * time.Millisecond):
		case <-r.Context().Done():
		}
	}
	if s.Libraries != "" && strings.HasPrefix(r.URL.Path, "/npm/") {
		http.StripPrefix("/npm/", http.FileServer(http.Dir(s.Libraries))).ServeHTTP(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	for _, header := range query["header"] {
		name, value, _ := strings.Cut(header, ":")
		w.Header().Set(name, value)
	}
	switch r.URL.Path {
	case "/redirect":
		http.Redirect(w, r, query.Get("to"), http.StatusFound)
	case "/status":
		code, _ := strconv.Atoi(query.Get("code"))
		w.WriteHeader(code)
	case "/echo":
		fmt.Fprintf(w, "<pre>%s</pre>", html.EscapeString(r.Header.Get(query.Get("name"))))
	case "/basic":
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "lovelace" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "<h1>Vault</h1>")
	case "/guarded":
		if r.Header.Get("Authorization") == "" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	case "/file":
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", "attachment; filename=ledger.txt")
		fmt.Fprintln(w, "tea 3")
	case "/half":
		fmt.Fprint(w, "<!doctype html><title>Half</title><p>", strings.Repeat("The first half. ", 200))
		_ = http.NewResponseController(w).Flush()
		time.Sleep(200 * time.Millisecond)
		panic(http.ErrAbortHandler)
	case "/socket":
		if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
			defer func() { _ = conn.CloseNow() }()
			for kind, message, err := conn.Read(r.Context()); err == nil; kind, message, err = conn.Read(r.Context()) {
				_ = conn.Write(r.Context(), kind, append([]byte("echo "), message...))
			}
		}
	case "/v1/systemone", "/v1/chat/completions":
		s.serveDecision(w, r, body)
	case "/events":
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "event: price\ndata: 4\n\n")
	case "/table":
		rows, _ := strconv.Atoi(query.Get("rows"))
		fmt.Fprint(w, "<!doctype html><title>Orders</title><h1>Orders</h1><table><tr><th>Order<th>Note<th>Actions")
		for n := range rows {
			fmt.Fprintf(w, "<tr><td>Order %d<td><label>Paid <input type=checkbox></label><td><a href=#o%d>Open</a>", n, n)
		}
		fmt.Fprint(w, "</table><h2>The end</h2>")
	default:
		s.servePage(w, r.URL.Path, port)
	}
}

func (s *Site) servePage(w http.ResponseWriter, name, port string) {
	if name = path.Clean(name); name == "/" {
		name = "/login"
	}
	if path.Ext(name) == "" {
		name += ".html"
	}
	page, err := pages.ReadFile("pages" + name)
	if own, missing := os.ReadFile(filepath.Join(s.Dir, name)); s.Dir != "" && missing == nil {
		page, err = own, nil
	}
	if err != nil {
		http.Error(w, "not found", http.StatusNotFound)
		return
	}
	if path.Ext(name) == ".html" {
		page = append([]byte("<!doctype html>"), page...)
	} else {
		w.Header().Set("Content-Type",
			cmp.Or(map[string]string{".js": "text/javascript", ".md": "text/markdown", ".pdf": "application/pdf"}[path.Ext(name)], "text/plain"))
	}
	_, _ = w.Write(bytes.ReplaceAll(page, []byte("PORT"), []byte(port)))
}
