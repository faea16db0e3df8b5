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

// listenerState spares a document's later snapshots the round trips of its first.
type listenerState struct {
	mu       sync.Mutex
	document int
	nodes    map[int]bool
	sources  map[string]bool
}

// revealListeners hands the script the elements of its document that listen for clicks, and those listeners' source.
// It reports whether they have changed.
func (p *Page) revealListeners(ctx context.Context, script handle, shadowed bool) (changed bool, err error) {
	known := script.listened
	known.mu.Lock()
	defer known.mu.Unlock()
	roots, err := p.treeRoots(ctx, script, shadowed)
	if err != nil {
		return false, err
	}
	nodes, sources, err := p.listenersIn(ctx, script.session, roots)
	if err == nil && !maps.Equal(nodes, known.nodes) {
		if changed, err = true, p.handOver(ctx, script, "adoptListeners", slices.Collect(maps.Keys(nodes))); err == nil {
			known.nodes = nodes
		}
	}
	if err == nil && !maps.Equal(sources, known.sources) {
		if _, err = p.invoke(ctx, script, "adoptHandlers", Params{"value": append([]string{}, slices.Collect(maps.Keys(sources))...)}); err == nil {
			changed, known.sources = true, sources
		}
	}
	return changed, err
}

// listenersIn returns the nodes that have click listeners, and the source of those.
//
// Chrome wraps each node that it reports for the world of the node's listener, and corrupts the page when that is not
// the world that asked. So it is asked from the page's own world, and never with "pierce", which reports other worlds'
// and other frames' listeners too. Each shadow root is asked about by itself instead.
func (p *Page) listenersIn(ctx context.Context, session string, roots []int) (nodes map[int]bool, sources map[string]bool, err error) {
	// Only for an object in a group does Chrome describe the listeners' functions.
	const group = "agent-browser-listeners"
	defer p.conn.Send(session, "Runtime.releaseObjectGroup", Params{"objectGroup": group})
	resolving := make([]*wire.Reply, len(roots))
	for i, root := range roots {
		resolving[i] = p.conn.Send(session, "DOM.resolveNode", Params{"backendNodeId": root, "objectGroup": group})
	}
	var listings []*wire.Reply
	for _, reply := range resolving {
		var resolved struct{ Object remoteObject }
		if reply.Wait(ctx, &resolved) == nil && resolved.Object.ObjectID != "" {
			listings = append(listings, p.conn.Send(session, "DOMDebugger.getEventListeners", Params{"objectId": resolved.Object.ObjectID, "depth": -1}))
		}
	}
	nodes, sources = map[int]bool{}, map[string]bool{}
	room := maxHandlerSource
	for _, reply := range listings {
		var found struct {
			Listeners []struct {
				Type          string
				BackendNodeID int
				Handler       struct{ Description string }
			}
		}
		if err := reply.Wait(ctx, &found); err != nil {
			return nil, nil, err
		}
		for _, listener := range found.Listeners {
			if !slices.Contains(clickEvents, listener.Type) || len(nodes) >= maxListeners {
				continue
			}
			nodes[listener.BackendNodeID] = true
			if source := listener.Handler.Description; !sources[source] && len(source) <= room {
				sources[source], room = true, room-len(source)
			}
		}
	}
	return nodes, sources, nil
}

// treeRoots lists the script's document and the shadow roots in it.
func (p *Page) treeRoots(ctx context.Context, script handle, shadowed bool) ([]int, error) {
	depth := documentOnly
	if shadowed {
		counted, err := p.invoke(ctx, script, "shadowCount")
		if err != nil {
			return nil, err
		}
		if count, _ := counted.Value.(float64); count > 0 {
			depth = wholeTree
		}
	}
	if known := script.listened.document; known != 0 && depth == documentOnly {
		return []int{known}, nil
	}
	document, err := p.describeDocument(ctx, script, depth)
	script.listened.document = document.BackendNodeID
	roots := append([]int{document.BackendNodeID}, shadowRoots(document, "open", "closed")...)
	return roots[:min(len(roots), maxListeners)], err
}
