package cdp

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

type domNode struct {
	BackendNodeID         int
	ShadowRootType        string
	Children, ShadowRoots []domNode
}

// Reveal implements drivers.Frame.
func (f *frame) Reveal(ctx context.Context) error {
	return f.withScript(ctx, func(script handle) (err error) {
		// Most pages have no shadow tree, so the document's listeners are asked for while that is found out.
		var shadowed bool
		var search sync.WaitGroup
		search.Go(func() { shadowed, err = f.revealClosedRoots(ctx, script) })
		listenersErr := f.page.revealListeners(ctx, script, func() bool {
			search.Wait()
			return shadowed
		})
		search.Wait()
		return cmp.Or(err, listenersErr)
	})
}

// revealClosedRoots fetches the whole DOM only when the browser counts shadow elements that the script cannot see.
// shadowed says that some frame has a shadow tree.
func (f *frame) revealClosedRoots(ctx context.Context, script handle) (shadowed bool, err error) {
	p := f.page
	var search struct {
		SearchID    string
		ResultCount int
	}
	p.conn.Send(script.session, "DOM.enable", nil)
	if err := p.conn.Call(ctx, script.session, "DOM.performSearch", Params{"query": ":not(:root,:root *)"}, &search); err != nil {
		return false, err
	}
	p.conn.Send(script.session, "DOM.discardSearchResults", Params{"searchId": search.SearchID})
	if search.ResultCount == 0 {
		return false, nil
	}
	unseen := search.ResultCount - p.countShadowElements(ctx, script.session)
	p.mu.Lock()
	settled := unseen <= 0 || f.script.unexplained == unseen
	p.mu.Unlock()
	if settled {
		return true, nil
	}

	document, err := p.describeDocument(ctx, script, wholeTree)
	if err != nil {
		return false, err
	}
	if err := p.passNodes(ctx, script, "adoptRoots", shadowRoots(document, "closed")); err != nil {
		return false, err
	}
	unseen = search.ResultCount - p.countShadowElements(ctx, script.session)
	p.mu.Lock()
	f.script.unexplained = unseen
	p.mu.Unlock()
	return true, nil
}

// countShadowElements adds up what the script sees in the frames of one session, as the browser's search spans them.
func (p *Page) countShadowElements(ctx context.Context, session string) (total int) {
	p.mu.Lock()
	scripts := []handle{p.main.script}
	for _, frame := range p.frames {
		scripts = append(scripts, frame.script)
	}
	p.mu.Unlock()
	for _, script := range scripts {
		if script.session == session {
			value, _ := p.invoke(ctx, script, "shadowCount")
			count, _ := value.Value.(float64)
			total += int(count)
		}
	}
	return total
}

// shadowRoots lists the roots of these modes in one document; those of its frames are left out.
func shadowRoots(node domNode, modes ...string) (found []int) {
	if slices.Contains(modes, node.ShadowRootType) {
		found = append(found, node.BackendNodeID)
	}
	for _, child := range slices.Concat(node.ShadowRoots, node.Children) {
		found = append(found, shadowRoots(child, modes...)...)
	}
	return found
}

// The depths of describeDocument.
const (
	documentOnly = 0
	wholeTree    = -1
)

func (p *Page) describeDocument(ctx context.Context, script handle, depth int) (domNode, error) {
	document, err := p.evaluate(ctx, script.session, "Runtime.evaluate", Params{"expression": "document", "contextId": script.world})
	if err != nil {
		return domNode{}, err
	}
	defer p.conn.Send(script.session, "Runtime.releaseObject", Params{"objectId": document.ObjectID})
	var described struct{ Node domNode }
	err = p.conn.Call(ctx, script.session, "DOM.describeNode",
		Params{"objectId": document.ObjectID, "depth": depth, "pierce": true}, &described)
	return described.Node, err
}

// passNodes passes nodes to a method of the script, leaving out any that have gone.
func (p *Page) passNodes(ctx context.Context, script handle, method string, nodes []int) error {
	_, err := p.invokeWithNodes(ctx, script, method, nodes)
	return err
}

func (p *Page) invokeWithNodes(ctx context.Context, script handle, method string, nodes []int) (remoteObject, error) {
	const group = "agent-browser"
	defer p.conn.Send(script.session, "Runtime.releaseObjectGroup", Params{"objectGroup": group})
	replies := make([]*wire.Reply, len(nodes))
	for i, node := range nodes {
		replies[i] = p.conn.Send(script.session, "DOM.resolveNode", Params{
			"backendNodeId": node, "executionContextId": script.world, "objectGroup": group,
		})
	}
	var arguments []Params
	for _, reply := range replies {
		var resolved struct{ Object remoteObject }
		if reply.Wait(ctx, &resolved) == nil && resolved.Object.ObjectID != "" {
			arguments = append(arguments, Params{"objectId": resolved.Object.ObjectID})
		}
	}
	return p.invoke(ctx, script, method, arguments...)
}
