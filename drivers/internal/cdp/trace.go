package cdp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// frameCategory has the events by which the browser says which processes hold the traced tab's frames.
const frameCategory = "disabled-by-default-devtools.timeline"

// Profile implements drivers.DevToolsPage. Chrome traces all of its processes, so the trace is cut down to this tab's.
func (p *Page) Profile(ctx context.Context, categories []string) (func(context.Context) ([]byte, error), error) {
	p.group.swapForeignTabs(map[string]bool{})
	var open struct{ TargetInfos []targetInfo }
	err := p.conn.Call(ctx, "", cmp.Or(p.group.ListsTargets, "Target.getTargets"), nil, &open)
	if p.group.recordForeignTabs(open.TargetInfos...); err == nil {
		config := Params{"includedCategories": append(slices.Clip(categories), frameCategory)}
		err = p.Call(ctx, "Tracing.start", Params{"transferMode": "ReturnAsStream", "traceConfig": config}, nil)
	}
	if err != nil {
		p.group.swapForeignTabs(nil)
		if refusal, ok := errors.AsType[*drivers.Error](err); ok && refusal.Code == codes.BrowserRefused {
			err = refusal.Try("if another session is tracing, wait until it has stopped, or use a session with --isolate")
		}
		return nil, err
	}
	return func(ctx context.Context) ([]byte, error) {
		whole, err := p.stopProfile(ctx)
		// An extension is not told of the tabs that open meanwhile.
		if p.group.ListsTargets != "" {
			for _, loaded := range loadedPage().FindAllSubmatch(whole, -1) {
				p.group.recordForeignTabs(targetInfo{TargetID: string(loaded[1]), Type: "page"})
			}
		}
		foreignTabs := slices.Collect(maps.Keys(p.group.swapForeignTabs(nil)))
		if err != nil {
			return nil, err
		}
		return filterTrace(whole, p.mainID(), foreignTabs)
	}, nil
}

// loadedPage matches the ID of the tab in which an event says that a document has loaded.
var loadedPage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"page":"([0-9A-F]{32})"`) })

func (p *Page) mainID() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.main.id
}

func (g *Group) swapForeignTabs(next map[string]bool) (last map[string]bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	last, g.foreignTabs = g.foreignTabs, next
	return last
}

// recordForeignTabs notes the targets that are not the group's, if a trace is running. A tab's ID is also that of its main frame.
func (g *Group) recordForeignTabs(targets ...targetInfo) {
	pages := g.Pages()
	for _, target := range targets {
		isOwn := slices.ContainsFunc(pages, func(p *Page) bool { return p.id == target.TargetID || p.mainID() == target.TargetID })
		g.mu.Lock()
		isTab := target.Type == "page" && target.Subtype == ""
		if g.foreignTabs != nil && isTab && !isOwn {
			g.foreignTabs[target.TargetID] = true
		}
		g.mu.Unlock()
	}
}

func (p *Page) stopProfile(ctx context.Context) ([]byte, error) {
	completed := p.listen("Tracing.tracingComplete", 1)
	defer completed.Cancel()
	if err := p.Call(ctx, "Tracing.end", nil, nil); err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case event := <-completed.Values:
		return p.readStream(ctx, wire.Decode[struct{ Stream string }](event.params).Stream)
	}
}

type traceEvent struct {
	Name string
	// Phase is M for an event that only names a process or a thread.
	Phase   string `json:"ph"`
	Process int    `json:"pid"`
}

// tabEvents are those of the browser's own process that concern the traced tab alone.
var tabEvents = []string{
	"TracingStartedInBrowser", "FrameCommittedInBrowser", "ProcessReadyInBrowser", "FrameDeletedInBrowser", "Screenshot",
}

// filterTrace keeps the events of the tab's renderers. The browser, network and GPU processes work for every session.
// It fails if a renderer also worked for one of foreignTabs, as those of one browser profile may.
func filterTrace(whole []byte, mainFrame string, foreignTabs []string) ([]byte, error) {
	var trace struct {
		Events   []json.RawMessage `json:"traceEvents"`
		Metadata json.RawMessage   `json:"metadata,omitempty"`
	}
	if err := json.Unmarshal(whole, &trace); err != nil {
		return nil, err
	}
	events, renderers, browser := make([]traceEvent, len(trace.Events)), map[int]bool{}, -1
	for i, raw := range trace.Events {
		if events[i] = wire.Decode[traceEvent](raw); slices.Contains(tabEvents, events[i].Name) {
			for _, process := range processesIn(raw) {
				renderers[process], browser = true, events[i].Process
			}
		}
	}
	// An extension gets none of the browser's own events, so the tab's renderers are those that name it.
	for i, raw := range trace.Events {
		if browser < 0 && bytes.Contains(raw, []byte(mainFrame)) {
			renderers[events[i].Process] = true
		}
	}
	kept := []json.RawMessage{}
	for i, event := range events {
		raw := trace.Events[i]
		concernsTab := event.Phase == "M" || slices.Contains(tabEvents, event.Name)
		switch {
		case event.Process == browser && concernsTab:
		case event.Process == browser || !renderers[event.Process]:
			continue
		case slices.ContainsFunc(foreignTabs, func(id string) bool { return bytes.Contains(raw, []byte(id)) }):
			return nil, drivers.Errorf(codes.BrowserRefused, "the tab shared a process with one that is not the session's, so nothing was saved").
				Try("close the site's other tabs and sessions, or trace in a browser that agent-browser launches")
		}
		kept = append(kept, raw)
	}
	trace.Events = kept
	return json.Marshal(trace)
}

// processesIn returns the renderers that one of tabEvents names.
func processesIn(event []byte) (processes []int) {
	type placed struct{ ProcessID int }
	data := wire.Decode[struct {
		Args struct {
			Data struct {
				placed
				Frames []placed
			}
		}
	}](event).Args.Data
	for _, frame := range append(data.Frames, data.placed) {
		if frame.ProcessID != 0 {
			processes = append(processes, frame.ProcessID)
		}
	}
	return processes
}
