package look

import (
	"context"
	"errors"
	"fmt"
	"image"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/imagediff"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

func diffCommands() cli.Table {
	return cli.Table{
		{Name: "diff snapshot", Command: &diffSnapshot{}, Effects: cli.Effects(cli.Read), Categories: []string{"snapshot"},
			Summary: "Compare the page with the last snapshot, or with a saved one", Examples: []string{"diff snapshot"}},
		{Name: "diff screenshot", Command: &diffScreenshot{}, Effects: cli.Effects(cli.Read, cli.File), Categories: []string{"snapshot"},
			Summary: "Compare the page's pixels with a picture", Examples: []string{"'screenshot old.png && diff screenshot --baseline old.png'"}},
		{Name: "diff url", Command: &diffURLs{}, Effects: cli.Effects(cli.Navigate, cli.Read),
			Summary: "Load two pages and compare them", Examples: []string{"diff url example.com example.com/login"}},
	}
}

// diffText compares lines. Ref numbers say nothing about a page, so they do not count as a difference.
func diffText(before, after string) textDiff {
	refs := regexp.MustCompile(`(, | \[)ref=e\d+(\])?`)
	split := func(text string) (lines, plain []string) {
		for line := range strings.Lines(text) {
			line = strings.TrimSuffix(line, "\n")
			if line != "" && !strings.HasPrefix(line, "--- ") {
				lines, plain = append(lines, line), append(plain, refs.ReplaceAllString(line, ""))
			}
		}
		return lines, plain
	}
	old, oldPlain := split(before)
	current, currentPlain := split(after)
	var changes []string
	additions, removals := 0, 0
	for _, edit := range lcs.DiffLines(oldPlain, currentPlain) {
		changes = append(changes,
			fmt.Sprintf("@@ -%d,%d +%d,%d @@", edit.Start+1, edit.End-edit.Start, edit.ReplStart+1, edit.ReplEnd-edit.ReplStart))
		for _, line := range old[edit.Start:edit.End] {
			changes, removals = append(changes, "-"+line), removals+1
		}
		for _, line := range current[edit.ReplStart:edit.ReplEnd] {
			changes, additions = append(changes, "+"+line), additions+1
		}
	}
	return textDiff{
		Changed: len(changes) > 0, Additions: additions, Removals: removals, Unchanged: len(current) - additions,
		Diff: strings.Join(changes, "\n"),
	}
}

func (d textDiff) result() output.Result {
	if !d.Changed {
		return output.Say(d, "(no difference)")
	}
	return output.Quote(d, d.Diff)
}

type diffSnapshot struct {
	contract.Reading
	Baseline string `short:"b" placeholder:"FILE" help:"A saved snapshot to compare with"`
	scope
}

var _ contract.Effectful = (*diffSnapshot)(nil)

func (c *diffSnapshot) MoreEffects() []cli.Effect { return cli.EffectIf(c.Baseline != "", cli.File) }

func (c *diffSnapshot) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	last := session.Extra[lastSnapshot](env.Session)
	before, view, scan := last.printed.Text, c.view(), snapshot.Scan{}
	if c.Baseline != "" {
		data, err := env.Files().ReadFile(c.Baseline, 64<<20)
		if err != nil {
			return output.Result{}, err
		}
		before = files.Text(data)
	} else if !c.Compact && c.Depth == 0 && !c.Selector.Given() {
		// Capture the page with the last snapshot's options, so that the two are comparable.
		view, scan = last.view, last.tree.Rescan()
		scan.Boxes = view.Viewport
		c.Selector, _ = locator.Parse(last.selector)
	}
	tree, err := c.capture(ctx, env, scan)
	if err != nil {
		return output.Result{}, err
	}
	printed := env.Tab.Refs.Print(tree, view)
	lastSnapshot{printed: printed, revision: last.revision, tree: tree, selector: c.Selector.String(), view: view}.keep(env)
	return diffText(before, printed.Text).result(), nil
}

type diffScreenshot struct {
	contract.Reading
	Baseline  string         `short:"b" required:"" placeholder:"FILE" help:"The picture to compare with"`
	Output    string         `short:"o" placeholder:"FILE" help:"Where to save the picture of the differences"`
	Threshold float64        `short:"t" default:"0.1" placeholder:"0-1" help:"How far apart two colours may be (default 0.1)"`
	Selector  locator.Target `short:"s" placeholder:"TARGET" help:"Only this element"`
	Full      bool           `short:"f" help:"The whole page"`
}

func (c *diffScreenshot) Validate() error {
	if c.Threshold < 0 || c.Threshold > 1 {
		return errors.New("--threshold takes 0 to 1")
	}
	return nil
}

func (c *diffScreenshot) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	baseline, err := env.Files().ReadFile(c.Baseline, 256<<20)
	if err != nil {
		return output.Result{}, err
	}
	current, _, err := captureImage(ctx, env, drivers.Shot{}, c.Selector, c.Full)
	if err != nil {
		return output.Result{}, err
	}
	compared, err := imagediff.Compare(baseline, current, c.Threshold)
	if err != nil {
		return output.Result{}, drivers.Errorf(codes.FileError, "cannot use %s: %v", c.Baseline, err).Try("a file from screenshot")
	}
	result := describePixels(compared)
	nothingToSave := compared.Different == 0 && c.Output == ""
	if compared.Resized || nothingToSave {
		return result, nil
	}
	path, err := env.Files().OutputPath(c.Output, "diff", ".png")
	if err == nil {
		_, err = env.Files().SaveOutput(path, "", "", compared.MarkedPNG)
	}
	if err != nil {
		return output.Result{}, err
	}
	return result.With(diffPathField{path}).Success("Saved %s", path), nil
}

type diffURLs struct {
	contract.Reading
	First      string `arg:"" url:""`
	Second     string `arg:"" url:""`
	Screenshot bool   `help:"Compare their pixels too"`
	Full       bool   `help:"With --screenshot: the whole pages"`
	WaitUntil  string `default:"load" enum:"load,domcontentloaded,networkidle" placeholder:"STATE" help:"load (default), domcontentloaded or networkidle"`
	scope
}

func (c *diffURLs) load(ctx context.Context, env *contract.Env, url string) error {
	if err := visit.Load(ctx, env, url); err != nil || c.WaitUntil != "networkidle" {
		return err
	}
	return env.Tab.AwaitIdle(ctx, settle.NetworkIdle)
}
func (c *diffURLs) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	var texts [2]string
	var pictures [2][]byte
	for i, url := range []string{c.First, c.Second} {
		if err := c.load(ctx, env, url); err != nil {
			return output.Result{}, err
		}
		if c.Screenshot {
			var err error
			if pictures[i], _, err = captureImage(ctx, env, drivers.Shot{}, locator.Target{}, c.Full); err != nil {
				return output.Result{}, err
			}
		}
		tree, err := c.capture(ctx, env, snapshot.Scan{})
		if err != nil {
			return output.Result{}, err
		}
		texts[i] = env.Tab.Refs.Print(tree, c.view()).Text
	}
	text := diffText(texts[0], texts[1])
	counts := pagesDiff{textDiff: text, Deletions: text.Removals, Identical: !text.Changed}
	result := output.Done(diffURLsResult{Diff: counts, Snapshot1: texts[0], Snapshot2: texts[1], URL1: c.First, URL2: c.Second})
	result.Parts = text.result().Parts
	if c.Screenshot {
		compared, err := imagediff.Compare(pictures[0], pictures[1], 0.1)
		if err != nil {
			return output.Result{}, err
		}
		pixels := describePixels(compared)
		counted, _ := output.Find[pixelsDiff](pixels)
		result = result.With(screenshotDiffField{counted})
		result.Parts = append(result.Parts, pixels.Parts...)
	}
	return result, nil
}

func describePixels(c imagediff.Comparison) output.Result {
	data := pixelsDiff{Match: c.Different == 0, DifferentPixels: c.Different, TotalPixels: c.Total, MismatchPercentage: 100 * c.Ratio()}
	if c.Resized {
		size := func(p image.Point) pictureSize { return pictureSize{Width: p.X, Height: p.Y} }
		data.DimensionMismatch = &sizeMismatch{Expected: size(c.Sizes[0]), Actual: size(c.Sizes[1])}
		return output.Say(data, "The sizes differ: %v and %v", c.Sizes[0], c.Sizes[1])
	}
	return output.Say(data, "%d of %d pixels differ (%.2f%%)", c.Different, c.Total, 100*c.Ratio())
}
