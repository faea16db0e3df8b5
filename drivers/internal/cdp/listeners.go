package cdp

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

const (
	// maxListeners bounds the round trips spent on a page that binds a listener, or gives a shadow root, to everything.
	maxListeners = 5000
	// maxHandlerSource bounds the source of the listeners that the script is given.
	maxHandlerSource = 200_000
)

var clickEvents = []string{"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"}

// listenerState caches what a document's first snapshot found, so that later ones need fewer round trips.
type listenerState struct {
	mu       sync.Mutex
	document int
	nodes    map[int]bool
	sources  map[string]bool
}

// revealListeners hands the script the elements of its document that listen for clicks, and those listeners' source.
func (p *Page) revealListeners(ctx context.Context, script handle, hasShadows func() bool) error {
	known := script.sentListeners
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.document == 0 {
		document, err := p.describeDocument(ctx, script, documentOnly)
		if err != nil {
			return err
		}
		known.document = document.BackendNodeID
	}
	found := listeners{nodes: map[int]bool{}, sources: map[string]bool{}, room: maxHandlerSource}
	if err := found.add(ctx, p.conn, script.session, []int{known.document}); err != nil {
		return err
	}
	if hasShadows() {
		roots, err := p.shadowRootsOf(ctx, script)
		if err != nil {
			return err
		}
		if err := found.add(ctx, p.conn, script.session, roots); err != nil {
			return err
		}
	}
	if !maps.Equal(found.nodes, known.nodes) {
		if err := p.passNodes(ctx, script, "adoptListeners", slices.Collect(maps.Keys(found.nodes))); err != nil {
			return err
		}
		known.nodes = found.nodes
	}
	if !maps.Equal(found.sources, known.sources) {
		texts := slices.AppendSeq([]string{}, maps.Keys(found.sources))
		if _, err := p.invoke(ctx, script, "adoptHandlers", Params{"value": texts}); err != nil {
			return err
		}
		known.sources = found.sources
	}
	return nil
}

// listeners are the nodes that have click listeners, and the listeners' source. room is how many more bytes of source may be kept.
type listeners struct {
	nodes   map[int]bool
	sources map[string]bool
	room    int
}

// add collects the click listeners under some root nodes.
//
// Chrome wraps each node that it reports for the world of the node's listener, and corrupts the page when that is not
// the world that asked. So it is asked from the page's own world, and never with "pierce", which reports other worlds'
// and other frames' listeners too. Each shadow root is asked about by itself instead.
func (l *listeners) add(ctx context.Context, conn *wire.Conn, session string, roots []int) error {
	// Only for an object in a group does Chrome describe the listeners' functions.
	const group = "agent-browser-listeners"
	defer conn.Send(session, "Runtime.releaseObjectGroup", Params{"objectGroup": group})
	resolving := make([]*wire.Reply, len(roots))
	for i, root := range roots {
		resolving[i] = conn.Send(session, "DOM.resolveNode", Params{"backendNodeId": root, "objectGroup": group})
	}
	var listings []*wire.Reply
	for _, reply := range resolving {
		var resolved struct{ Object remoteObject }
		if reply.Wait(ctx, &resolved) == nil && resolved.Object.ObjectID != "" {
			root := Params{"objectId": resolved.Object.ObjectID, "depth": -1}
			listings = append(listings, conn.Send(session, "DOMDebugger.getEventListeners", root))
		}
	}
	for _, reply := range listings {
		var found struct {
			Listeners []struct {
				Type          string
				BackendNodeID int
				Handler       struct{ Description string }
			}
		}
		if err := reply.Wait(ctx, &found); err != nil {
			return err
		}
		for _, listener := range found.Listeners {
			if !slices.Contains(clickEvents, listener.Type) || len(l.nodes) >= maxListeners {
				continue
			}
			l.nodes[listener.BackendNodeID] = true
			if source := listener.Handler.Description; !l.sources[source] && len(source) <= l.room {
				l.sources[source], l.room = true, l.room-len(source)
			}
		}
	}
	return nil
}

// shadowRootsOf lists the shadow roots in the script's document.
func (p *Page) shadowRootsOf(ctx context.Context, script handle) ([]int, error) {
	counted, err := p.invoke(ctx, script, "shadowCount")
	if count, _ := counted.Value.(float64); err != nil || count == 0 {
		return nil, err
	}
	document, err := p.describeDocument(ctx, script, wholeTree)
	roots := shadowRoots(document, "open", "closed")
	return roots[:min(len(roots), maxListeners)], err
}
