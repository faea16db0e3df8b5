package dashboard

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"embed"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/person/watch"
)

//go:embed page
var pageFiles embed.FS

// server is the dashboard at one address.
type server struct {
	address
	board *watch.Board
	http  http.Server
	// hangUp ends the viewers' sockets, and release lets the daemon end.
	hangUp, release func()
}

func listen(board *watch.Board, at address) (*server, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", at.Port))
	if err != nil {
		return nil, err
	}
	at.Port = listener.Addr().(*net.TCPAddr).AddrPort().Port()
	ctx, hangUp := context.WithCancel(context.Background())
	s := &server{address: at, board: board, hangUp: hangUp}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.servePage)
	routes.HandleFunc("GET /picture", s.servePicture)
	routes.HandleFunc("GET /live", s.serveViewer)
	s.http = http.Server{Handler: s.guard(routes), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

// keep has the daemon go on for as long as the server does.
func (s *server) keep(env *contract.Env) {
	if s.release == nil && env.Host.KeepRunning != nil {
		s.release = env.Host.KeepRunning()
	}
}

func (s *server) close() {
	s.hangUp()
	if _ = s.http.Close(); s.release != nil {
		s.release()
	}
}

// guard checks Host against DNS rebinding, and Origin against other pages. The token is in no cookie, as every port would get that.
func (s *server) guard(inner http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'", "Referrer-Policy": "no-referrer",
			"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff",
			"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		switch origin := r.Header.Get("Origin"); {
		case !s.hasHost(r.Host):
			http.Error(w, "This host is not allowed. For a proxy, use dashboard start --allowed-origins.", http.StatusForbidden)
		case origin != "" && !slices.Contains(s.origins(), origin):
			http.Error(w, "This origin is not allowed. For a proxy, use dashboard start --allowed-origins.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.Token)) != 1:
			http.Error(w, "Open the whole link that `agent-browser dashboard start` prints.", http.StatusUnauthorized)
		default:
			inner.ServeHTTP(w, r)
		}
	})
}

// servePage sends the one document. Its policy lets only its own style and script run.
func (s *server) servePage(w http.ResponseWriter, _ *http.Request) {
	read := func(names ...string) (text string) {
		for _, name := range names {
			data, _ := pageFiles.ReadFile("page/" + name)
			text += string(data)
		}
		return text
	}
	hash := func(text string) string {
		digest := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
	}
	style, script := read("style.css"), read("link.js", "render.js", "inbox.js", "screen.js", "main.js")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src "+hash(style)+"; script-src "+hash(script)+
		"; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"+
		"; require-trusted-types-for 'script'")
	_, _ = strings.NewReplacer("<style></style>", "<style>"+style+"</style>", "<script></script>", "<script>"+script+"</script>").
		WriteString(w, read("index.html"))
}

func (s *server) servePicture(w http.ResponseWriter, r *http.Request) {
	picture := s.board.Picture(r.Context(), r.URL.Query().Get("session"))
	if picture == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, _ = w.Write(picture)
}
