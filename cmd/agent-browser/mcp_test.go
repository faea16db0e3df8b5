package main_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentbrowser/agent-browser/internal/testsite"
)

func TestMCP(t *testing.T) {
	t.Parallel()
	user, fixture := newUser(t), &testsite.Site{}
	site := httptest.NewServer(fixture)
	defer site.Close()
	connect := func() *mcp.ClientSession {
		transport := &mcp.CommandTransport{Command: user.Command("--allowed-domains", "127.0.0.1", "mcp")}
		client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
		if err != nil {
			t.Fatal(err)
		}
		return client
	}
	call := func(ctx context.Context, client *mcp.ClientSession, command string) (*mcp.CallToolResult, error) {
		return client.CallTool(ctx, &mcp.CallToolParams{Name: "browser", Arguments: map[string]string{"command": command}})
	}
	expect := func(client *mcp.ClientSession, command, want string, fails bool) *mcp.CallToolResult {
		t.Helper()
		result, err := call(t.Context(), client, command)
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, want) || result.IsError != fails {
			t.Fatalf("%s: got %q, error %t", command, text, result.IsError)
		}
		return result
	}

	first, second := connect(), connect()
	tools, err := first.ListTools(t.Context(), nil)
	// Three characters a token is on the safe side for English and JSON.
	if listed, _ := json.Marshal(tools); err != nil || len(tools.Tools) != 1 || len(listed) > 3*500 {
		t.Fatalf("the tool list is %s, %v", listed, err)
	}
	expect(first, "open "+site.URL+" && fill #email ada@example.com && click #go", "# Welcome", false)
	expect(second, "open "+site.URL+"/home && get text #user", "nobody", false)
	expect(first, "help snapshot", "--grep", false)
	if shot := expect(first, "screenshot", "Saved", false); !bytes.HasPrefix(shot.Content[1].(*mcp.ImageContent).Data, []byte("\x89PNG")) {
		t.Error("the screenshot did not come back as an image")
	}
	expect(first, "open b.localhost", "domain_blocked", true)
	for _, outside := range []string{"doctor", "confirm c_1", "open --cdp 9222", "--session default get url",
		"open --allowed-domains b.localhost"} {
		expect(first, outside, "not_allowed_here", true)
	}

	waiting, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		_ = eventually(func() error {
			if !strings.Contains(fmt.Sprint(fixture.Hits()), "/waiting") {
				return errors.New("not yet")
			}
			return nil
		})
	}()
	if _, err := call(waiting, first, "wait --timeout 600000 --fn '(window.sent ??= fetch(\"/waiting\"), false)'"); !errors.Is(err,
		context.Canceled) {
		t.Fatalf("got %v, want the call cancelled", err)
	}
	expect(first, "get text #user && close --all", "Signed in as ada", false)
	expect(second, "get title", "Your account", false)

	err = errors.Join(first.Close(), second.Close())
	if sessions, _ := user.Run("session", "list"); err != nil || sessions != "(no sessions)" {
		t.Errorf("after both left: %q, %v", sessions, err)
	}
}
