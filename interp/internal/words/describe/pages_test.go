package describe_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers/chrome"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/interp"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/snapshot"
)

var (
	pagesFolder = flag.String("pages", "testdata/pages", "the folder of stored pages")
	record      = flag.String("record", "", "a file of lines NAME: COMMANDS; the page that each ends on is stored")
	list        = flag.String("list", "", "a stored page whose items are to be printed")
)

const pageSuffix = ".json.gz"

// storedFrame is what the page script said of a frame. With a live one, it records that.
type storedFrame struct {
	Walk   json.RawMessage
	Frames map[int]*storedFrame `json:",omitempty"`
	live   snapshot.Frame
	mu     sync.Mutex
}

func (f *storedFrame) Reveal(ctx context.Context) error {
	if f.live == nil {
		return nil
	}
	return f.live.Reveal(ctx)
}

func (f *storedFrame) Call(ctx context.Context, name string, argument, result any) error {
	if f.live != nil {
		if err := f.live.Call(ctx, name, argument, &f.Walk); err != nil {
			return err
		}
	}
	return json.Unmarshal(f.Walk, result)
}

func (f *storedFrame) Enter(ctx context.Context, owner snapshot.Element) (snapshot.Frame, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if owner.Frame = f.live; f.live != nil {
		inner, err := f.live.Enter(ctx, owner)
		if err != nil {
			return nil, err
		}
		f.Frames[owner.Key] = &storedFrame{live: inner, Frames: map[int]*storedFrame{}}
	}
	if f.Frames[owner.Key] == nil {
		return nil, errors.New("the frame was not stored")
	}
	return f.Frames[owner.Key], nil
}

func (f *storedFrame) capture(ctx context.Context) (*snapshot.Tree, error) {
	return snapshot.Capture(ctx, f, snapshot.Scan{Hints: true})
}

func storedPage(t *testing.T, name string) *snapshot.Tree {
	packed, err := os.ReadFile(filepath.Join(*pagesFolder, name+pageSuffix))
	if err != nil {
		t.Fatal(err)
	}
	var top storedFrame
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = json.NewDecoder(unpacked).Decode(&top)
	}
	if err != nil {
		t.Fatal(err)
	}
	tree, err := top.capture(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// store is a command that stores the current page.
type store struct {
	contract.Reading
	path string
}

func (c *store) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	env.Tab.AwaitCalm(ctx)
	top := &storedFrame{live: env.Tab.Top(), Frames: map[int]*storedFrame{}}
	if _, err := top.capture(ctx); err != nil {
		return output.Result{}, err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	return output.Done(nil), errors.Join(json.NewEncoder(packer).Encode(top), packer.Close(), os.WriteFile(c.path, packed.Bytes(), 0o644))
}

func TestRecordPages(t *testing.T) {
	if *record == "" {
		t.Skip("no -record FILE")
	}
	steps, err := os.ReadFile(*record)
	if err != nil {
		t.Fatal(err)
	}
	browser := interp.New(chrome.New())
	defer browser.Close()
	for line := range strings.Lines(os.ExpandEnv(string(steps))) {
		name, commands, _ := strings.Cut(strings.TrimSpace(line), ": ")
		storing := cli.Table{{Name: "store", Command: &store{path: filepath.Join(*pagesFolder, name+pageSuffix)}}}
		ctx := host.With(t.Context(), host.Info{Commands: storing})
		if browser.Run(ctx, interp.Call{Command: commands + " && store", Stderr: os.Stderr}) != 0 {
			t.Errorf("%s failed", name)
		}
	}
}

func TestListPage(t *testing.T) {
	if *list == "" {
		t.Skip("no -list PAGE")
	}
	for _, item := range storedPage(t, *list).Items() {
		fmt.Println(spell(item))
	}
}
