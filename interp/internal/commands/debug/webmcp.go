package debug

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/debugger"
)

func webMCPCommands() cli.Table {
	reads := cli.Effects(cli.Read)
	return cli.Table{
		{Name: "webmcp list", Command: &listTools{}, Effects: reads, Summary: "List the tools that the page declares; with a name, its schema",
			Examples: []string{"webmcp list"}},
		{Name: "webmcp invoke", Command: &invokeTool{}, Effects: cli.Effects(cli.Eval), Summary: "Call one of the page's tools",
			Examples: []string{`webmcp invoke search --params '{"query": "tea"}'`}},
		{Name: "webmcp result", Command: &toolResult{}, Effects: reads, Summary: "Wait for the outcome of a detached call",
			Examples: []string{"webmcp result 3F2A"}},
		{Name: "webmcp cancel", Command: &cancelTool{}, Effects: cli.Effects(cli.Eval), Summary: "Cancel a detached call",
			Examples: []string{"webmcp cancel 3F2A"}},
	}
}

// toolRegistry is what a session knows of its pages' tools.
type toolRegistry struct {
	mu          sync.Mutex
	tools       map[*session.Tab][]pageTool
	invocations map[string]*invocation
}

const maxTools = 500

func (box *toolRegistry) handleEvent(tab *session.Tab, method string, params []byte) {
	var event struct {
		Tools                           []pageTool
		InvocationID, Status, ErrorText string
		Output                          json.RawMessage
		Exception                       struct{ Description string }
	}
	_ = json.Unmarshal(params, &event)
	box.mu.Lock()
	defer box.mu.Unlock()
	switch call := box.invocations[event.InvocationID]; {
	case method == "WebMCP.toolsAdded" && len(box.tools[tab]) < maxTools:
		box.tools[tab] = append(box.tools[tab], event.Tools...)
	case method == "WebMCP.toolResponded":
		// The outcome may come before the call that asked for it has returned.
		if call == nil {
			call = &invocation{began: time.Now()}
			box.invocations[event.InvocationID] = call
		}
		call.Status = map[string]string{"Completed": "completed", "Canceled": "canceled", "Error": "failed"}[event.Status]
		thrown, _, _ := strings.Cut(event.Exception.Description, "\n")
		call.RawStatus, call.Output, call.Error = event.Status, event.Output, cmp.Or(event.ErrorText, thrown)
		call.DurationMs = time.Since(call.began).Milliseconds()
	}
}

type toolFilter struct {
	Frame string `placeholder:"ID" help:"Only in the frame with this frameId"`
}

// find lists the page's tools. It disables and enables the domain, as the browser reports them all only on being enabled.
func (w toolFilter) find(ctx context.Context, env *contract.Env, name string) (drivers.DevToolsPage, []pageTool, error) {
	page, err := env.DevTools(drivers.Debugging)
	if err != nil {
		return nil, nil, err
	}
	box, tab := session.Extra[toolRegistry](env.Session), env.Tab
	box.mu.Lock()
	if box.tools = map[*session.Tab][]pageTool{}; box.invocations == nil {
		box.invocations = map[string]*invocation{}
	}
	box.mu.Unlock()
	page.Listen("WebMCP", func(method string, params []byte) { box.handleEvent(tab, method, params) })
	_ = debugger.Call(ctx, page, "WebMCP.disable", nil, nil)
	offered, _ := env.Tab.Top().Evaluate(ctx, "!isSecureContext || 'modelContext' in document || 'modelContext' in navigator")
	err = debugger.Call(ctx, page, "WebMCP.enable", nil, nil)
	if drivers.CodeOf(err) == codes.BrowserRefused || string(offered.JSON) == "false" {
		return nil, nil, drivers.Errorf(codes.Unsupported, "this browser does not offer WebMCP").
			Try("a session on the chrome driver, without --no-webmcp")
	} else if err != nil {
		return nil, nil, err
	}
	var tree struct{ FrameTree frameTree }
	err = debugger.Call(ctx, page, "Page.getFrameTree", nil, &tree)
	box.mu.Lock()
	defer box.mu.Unlock()
	tools := []pageTool{}
	for _, tool := range box.tools[tab] {
		tool.Origin = tree.FrameTree.originOf(tool.FrameID)
		hasName, isInFrame := name == "" || name == tool.Name, w.Frame == "" || w.Frame == tool.FrameID
		if hasName && isInFrame && env.Scope.Reaches(tool.Origin) {
			tool.Annotations, tool.InputSchema = orEmpty(tool.Annotations), orEmpty(tool.InputSchema)
			tools = append(tools, tool)
		}
	}
	slices.SortStableFunc(tools, func(a, b pageTool) int { return strings.Compare(a.Name, b.Name) })
	if name != "" && len(tools) == 0 && err == nil {
		err = drivers.Errorf(codes.NoSuchName, "the page has no such tool").Try("webmcp list")
	}
	return page, tools, err
}

func orEmpty(object json.RawMessage) json.RawMessage {
	return json.RawMessage(cmp.Or(string(object), "{}"))
}

type frameTree struct {
	Frame       struct{ ID, SecurityOrigin string }
	ChildFrames []frameTree
}

func (t frameTree) originOf(id string) (origin string) {
	if t.Frame.ID == id {
		return t.Frame.SecurityOrigin
	}
	for _, child := range t.ChildFrames {
		origin = cmp.Or(origin, child.originOf(id))
	}
	return origin
}

type listTools struct {
	contract.Reading
	Tool string `arg:"" optional:""`
	toolFilter
}

func (c *listTools) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	_, tools, err := c.find(ctx, env, c.Tool)
	if err != nil {
		return output.Result{}, err
	}
	var lines []string
	for _, tool := range tools {
		if lines = append(lines, fmt.Sprintf("%s: %s", tool.Name, shorten.To(tool.Description, 200))); c.Tool != "" {
			lines = append(lines, string(tool.InputSchema), "frame "+tool.FrameID)
		}
	}
	return output.Listing(toolsResult{Tools: tools, Experimental: true, Untrusted: true}, lines, "no tools"), nil
}

type invokeTool struct {
	contract.Action
	contract.Scripted
	Tool   string `arg:""`
	Params string `default:"{}" placeholder:"JSON|@FILE" typed:"" help:"Its input"`
	Detach bool   `help:"Return at once; webmcp result waits for it"`
	toolFilter
}

var _ contract.Effectful = (*invokeTool)(nil)

func (c *invokeTool) MoreEffects() []cli.Effect {
	return cli.EffectIf(strings.HasPrefix(c.Params, "@"), cli.File)
}

func (c *invokeTool) Run(ctx context.Context, env *contract.Env) (_ output.Result, err error) {
	given := []byte(c.Params)
	if path, isFile := strings.CutPrefix(c.Params, "@"); isFile {
		if given, err = env.Files().ReadFile(path, 1<<20); err != nil {
			return output.Result{}, err
		}
	}
	input := json.RawMessage(files.Text(given))
	if json.Unmarshal(input, new(map[string]any)) != nil {
		return output.Result{}, drivers.Errorf(codes.BadValue, "--params is not a JSON object").Try("webmcp list %s, for its schema", c.Tool)
	}
	page, tools, err := c.find(ctx, env, c.Tool)
	if err == nil && len(tools) > 1 {
		err = drivers.Errorf(codes.Ambiguous, "%d frames have such a tool", len(tools)).Try("--frame ID, from webmcp list %s", c.Tool)
	}
	if err != nil {
		return output.Result{}, err
	}
	var started struct{ InvocationID string }
	began, tool := time.Now(), tools[0]
	request := map[string]any{"frameId": tool.FrameID, "toolName": tool.Name, "input": input}
	if tool.ToolID != nil {
		delete(request, "toolName")
		request["toolId"] = tool.ToolID
	}
	if err := debugger.Call(ctx, page, "WebMCP.invokeTool", request, &started); err != nil {
		return output.Result{}, err
	}
	box := session.Extra[toolRegistry](env.Session)
	box.mu.Lock()
	call := cmp.Or(box.invocations[started.InvocationID], &invocation{Status: "pending"})
	call.InvocationID, call.ToolName, call.FrameID, call.Origin = started.InvocationID, tool.Name, tool.FrameID, tool.Origin
	call.began, call.page, box.invocations[call.InvocationID] = began, page, call
	maps.DeleteFunc(box.invocations, func(_ string, old *invocation) bool { return time.Since(old.began) > time.Hour })
	asStarted := *call
	box.mu.Unlock()
	if c.Detach {
		return output.Success(asStarted, "Started; webmcp result %s waits for it", started.InvocationID), nil
	}
	return invocationID{started.InvocationID}.await(ctx, env, "completed")
}

type invocationID struct {
	ID string `arg:"" name:"id"`
}

func (i invocationID) lookUp(env *contract.Env) (invocation, error) {
	box := session.Extra[toolRegistry](env.Session)
	box.mu.Lock()
	defer box.mu.Unlock()
	if call := box.invocations[i.ID]; call != nil && call.page != nil {
		return *call, nil
	}
	return invocation{}, drivers.Errorf(codes.NoSuchName, "no call has this id").Try("the id that webmcp invoke --detach printed")
}

// await waits for the call to end, and fails unless it has the wanted status.
func (i invocationID) await(ctx context.Context, env *contract.Env, wanted string) (output.Result, error) {
	var call invocation
	err := act.Retry(ctx, env.Settings.Timeout*9/10, func() (err error) {
		if call, err = i.lookUp(env); err == nil && call.Status == "pending" {
			err = act.NotYet(drivers.Errorf(codes.Timeout, "the tool has not answered").Try("webmcp result %s, or webmcp cancel %[1]s", i.ID))
		}
		return err
	})
	switch {
	case err != nil:
		return output.Result{}, err
	case call.Status != wanted:
		return output.Done(call), drivers.Errorf(codes.ScriptError, "the call has ended as %s", call.Status).Quoting(call.Error).
			Try("webmcp list TOOL, for its schema")
	case call.Output == nil:
		return output.Done(call), nil
	}
	return output.Quote(call, output.ReadableJSON(call.Output)), nil
}

type toolResult struct {
	contract.InSession
	invocationID
}

func (c *toolResult) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return c.await(ctx, env, "completed")
}

type cancelTool struct{ toolResult }

func (c *cancelTool) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	call, err := c.lookUp(env)
	if err == nil && call.Status == "pending" {
		err = debugger.Call(ctx, call.page, "WebMCP.cancelInvocation", map[string]any{"invocationId": c.ID}, nil)
	}
	if err != nil {
		return output.Result{}, err
	}
	return c.await(ctx, env, "canceled")
}
