package interp_test

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers/chrome"
	"github.com/agentbrowser/agent-browser/internal/testrig"
	"github.com/agentbrowser/agent-browser/interp"
)

func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter,
		_ *http.Request) {
		fmt.Fprint(w, `<h1>Tea</h1><button onclick="this.remove()">Buy</button>`)
	}))
	defer site.Close()

	browser := interp.New(chrome.New())
	defer browser.Close()
	ctx := context.Background()
	browser.Run(ctx, interp.Call{Args: []string{"open", site.URL}})
	status := browser.Run(ctx, interp.Call{Command: "snapshot -i --bare && click @e1", Stdout: os.Stdout, Stderr: os.Stdout})
	fmt.Println("exit", status)
	// Output:
	// - heading "Tea" [level=1]
	// - button "Buy" [ref=e1]
	// ✓ Done
	// exit 0
}

// TestMain gives the example a scratch home and a quiet browser, or under -short leaves it out.
func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		return
	}
	user, err := testrig.NewUser("")
	if err != nil {
		log.Fatal(err)
	}
	defer user.Close()
	for _, variable := range user.Env {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value)
	}
	m.Run()
}
