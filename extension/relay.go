package extension

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/flynn/noise"
)

const (
	maxRooms       = 1000
	maxConnections = 5000
	maxPerRoom     = 128
	// agentTimeout is how long an agent waits for the browser's next connection.
	agentTimeout = 4 * time.Second
	pingInterval = 25 * time.Second
)

// NewRelay returns the rendezvous: it joins an agent's WebSocket to a browser's that waits in the same room,
// and copies frames that it cannot read.
func NewRelay() http.Handler {
	r := &relay{rooms: map[string]*room{}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /v1/{room}/{end}", r.serve)
	return routes
}

type relay struct {
	mu          sync.Mutex
	rooms       map[string]*room
	connections int
}

type room struct {
	members int
	waiting chan *party
}

// party is one end's connection. gone is closed when it ends.
type party struct {
	frames  chan []byte
	gone    chan struct{}
	partner chan *party
}

// enter returns nil if the relay or the room is full.
func (r *relay) enter(name string) *room {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := cmp.Or(r.rooms[name], &room{waiting: make(chan *party)})
	tooManyRooms := found.members == 0 && len(r.rooms) == maxRooms
	if tooManyRooms || found.members == maxPerRoom || r.connections == maxConnections {
		return nil
	}
	r.rooms[name] = found
	found.members++
	r.connections++
	return found
}

func (r *relay) leave(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.connections--
	if r.rooms[name].members--; r.rooms[name].members == 0 {
		delete(r.rooms, name)
	}
}

func (r *relay) serve(w http.ResponseWriter, request *http.Request) {
	name, end := request.PathValue("room"), request.PathValue("end")
	if len(name) != 64 || end != agentEnd && end != browserEnd {
		http.Error(w, "no such path", http.StatusBadRequest)
		return
	}
	here := r.enter(name)
	if here == nil {
		http.Error(w, "the relay is full", http.StatusServiceUnavailable)
		return
	}
	defer r.leave(name)
	self := &party{frames: make(chan []byte), gone: make(chan struct{}), partner: make(chan *party, 1)}
	defer close(self.gone)
	if end == agentEnd {
		select {
		case browser := <-here.waiting:
			browser.partner <- self
			self.partner <- browser
		case <-time.After(agentTimeout):
			http.NotFound(w, request)
			return
		}
	}
	conn, err := websocket.Accept(w, request, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(noise.MaxMsgLen)
	ctx, hangUp := context.WithCancel(request.Context())
	defer hangUp()
	go self.read(ctx, conn, hangUp)

	if end == browserEnd {
		select {
		case here.waiting <- self:
		case <-ctx.Done():
			return
		}
	}
	for partner := <-self.partner; err == nil; {
		select {
		case frame := <-partner.frames:
			err = conn.Write(ctx, websocket.MessageBinary, frame)
		case <-partner.gone:
			return
		case <-ctx.Done():
			return
		}
	}
}

// read holds one frame at a time, so a fast end waits for a slow one. Pings find an end that has vanished.
func (p *party) read(ctx context.Context, conn *websocket.Conn, hangUp func()) {
	defer hangUp()
	go func() {
		defer hangUp()
		for err := error(nil); err == nil; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pingInterval):
			}
			waiting, cancel := context.WithTimeout(ctx, pingInterval)
			err = conn.Ping(waiting)
			cancel()
		}
	}()
	for _, frame, err := conn.Read(ctx); err == nil; _, frame, err = conn.Read(ctx) {
		select {
		case p.frames <- frame:
		case <-ctx.Done():
			return
		}
	}
}
