// Command demo runs a chain on a bundled page: demo BINARY.
package main

import (
	"errors"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"

	"github.com/agentbrowser/agent-browser/internal/testsite"
)

func main() {
	site := httptest.NewServer(&testsite.Site{})
	chain := fmt.Sprintf(`open %s/login && fill ~email ada@example.com && click "~sign in"`, site.URL)
	fmt.Printf("\n$ agent-browser -B '%s'\n", chain)
	run := exec.Command(os.Args[1], "--session", "demo", "-B", chain)
	run.Stdout, run.Stderr = os.Stdout, os.Stderr
	if err := errors.Join(run.Run(), exec.Command(os.Args[1], "--session", "demo", "close").Run()); err != nil {
		log.Fatal(err)
	}
}
