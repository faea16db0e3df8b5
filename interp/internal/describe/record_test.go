package describe_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers/chrome"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/interp"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
	"github.com/agentbrowser/agent-browser/snapshot"
)

var record = flag.String("record", "", "a file of lines NAME: COMMANDS; the page that each ends on is stored in testdata/pages.json.gz")

// capture is a command that keeps the items of the current page.
type capture struct {
	command.Reading
	items *[]snapshot.Item
}

func (c *capture) Run(ctx context.Context, env *command.Env) (output.Result, error) {
	env.AwaitCalm(ctx)
	tree, err := env.Capture(ctx, snapshot.Scan{Hints: true})
	if err == nil {
		*c.items = tree.Items()
	}
	return output.Done(nil), err
}

func TestRecordPages(t *testing.T) {
	if *record == "" {
		t.Skip("no -record FILE")
	}
	steps, err := os.ReadFile(*record)
	if err != nil {
		t.Fatal(err)
	}
	browser, pages := interp.New(chrome.New()), map[string][]snapshot.Item{}
	defer browser.Close()
	for line := range strings.Lines(string(steps)) {
		var items []snapshot.Item
		name, commands, _ := strings.Cut(strings.TrimSpace(line), ": ")
		ctx := host.With(t.Context(), host.Info{Commands: cli.Table{{Name: "capture", Command: &capture{items: &items}}}})
		if browser.Run(ctx, interp.Call{Command: commands + " && capture", Stderr: os.Stderr}) != 0 {
			t.Errorf("%s failed", name)
		}
		pages[name] = items
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(packer).Encode(pages), packer.Close(), os.WriteFile(pagesFile, packed.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
}
