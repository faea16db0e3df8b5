package dashboard

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/person/watch"
)

const (
	viewInterval = 150 * time.Millisecond
	// viewerTimeout is how long a viewer may take to answer a ping or accept a message before it counts as gone.
	viewerTimeout = 20 * time.Second
	maxRequest    = 1 << 20
)

// request is what the page sends. Besides the session and tab that it shows, it has at most one field.
type request struct {
	Session, Tab string
	// Hidden says that nobody can see the page, so it needs no pictures.
	Hidden  bool
	Control string
	Input   *watch.Input
	Answer  *struct{ ID, Choice, Text string }
}

// message is what the page is sent. It has one field.
type message struct {
	View    *watch.View `json:"view,omitempty"`
	Picture *picture    `json:"picture,omitempty"`
	Problem string      `json:"problem,omitempty"`
}

type picture struct {
	Session string `json:"session"`
	JPEG    []byte `json:"jpeg"`
}

// socket is one viewer's connection.
type socket struct {
	conn   *websocket.Conn
	board  *watch.Board
	viewer *watch.Viewer
	chosen atomic.Pointer[string]
}

func (s *server) serveViewer(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // guard has checked the origin
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxRequest)
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()
	k := &socket{conn: conn, board: s.board, viewer: s.board.Join()}
	defer k.viewer.Leave()
	k.chosen.Store(new(""))
	go func() {
		defer hangUp()
		k.sendViews(ctx)
	}()
	k.serveRequests(ctx)
}

func (k *socket) send(ctx context.Context, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, viewerTimeout)
	defer cancel()
	return k.conn.Write(ctx, websocket.MessageText, data)
}

// sendViews polls, so that no step has to know whether anyone is looking.
func (k *socket) sendViews(ctx context.Context) {
	var sent []byte
	for views, pings := time.Tick(viewInterval), time.Tick(viewerTimeout); ctx.Err() == nil; {
		view := output.Marshal(message{View: new(k.viewer.View(*k.chosen.Load()))})
		if !bytes.Equal(view, sent) && k.send(ctx, view) != nil {
			return
		}
		select {
		case <-views:
		case <-pings:
			waiting, cancel := context.WithTimeout(ctx, viewerTimeout)
			err := k.conn.Ping(waiting)
			if cancel(); err != nil {
				return
			}
		}
		sent = view
	}
}

func (k *socket) serveRequests(ctx context.Context) {
	var filmed request
	stopFilm := func() {}
	defer func() { stopFilm() }()
	for {
		var asked request
		if wsjson.Read(ctx, k.conn, &asked) != nil {
			return
		}
		// The film starts anew on a take-over, which brings its tab to the front.
		if shown := (request{Session: asked.Session, Tab: asked.Tab, Hidden: asked.Hidden}); shown != filmed || asked.Control == "take" {
			stopFilm()
			k.chosen.Store(&shown.Session)
			filmed, stopFilm = shown, k.film(ctx, shown)
		}
		switch {
		case asked.Input != nil:
			k.report(ctx, k.viewer.Send(ctx, asked.Session, asked.Tab, *asked.Input))
		case asked.Control != "":
			k.report(ctx, k.viewer.Control(ctx, asked.Session, asked.Control))
		case asked.Answer != nil:
			// What was approved runs to its end, even if the viewer leaves.
			answer := asked.Answer
			go func() {
				k.report(ctx, k.board.Inbox.Answer(context.WithoutCancel(ctx), answer.ID, answer.Choice, answer.Text))
			}()
		}
	}
}

func (k *socket) film(ctx context.Context, shown request) (stop func()) {
	filming, stop := context.WithCancel(ctx)
	if shown.Session != "" && !shown.Hidden {
		go k.board.Film(filming, shown.Session, shown.Tab, func(jpeg []byte) {
			_ = k.send(ctx, output.Marshal(message{Picture: &picture{shown.Session, jpeg}}))
		})
	}
	return stop
}

func (k *socket) report(ctx context.Context, err error) {
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the page did not answer")
	}
	if err != nil {
		_ = k.send(ctx, output.Marshal(message{Problem: err.Error()}))
	}
}
