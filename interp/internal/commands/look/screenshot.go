package look

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
	"github.com/agentbrowser/agent-browser/interp/internal/page/imagediff"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

func screenshotCommands() cli.Table {
	captures := cli.Effects(cli.Read, cli.File)
	return cli.Table{
		{Name: "screenshot", Command: &screenshot{}, Effects: captures, Categories: []string{"snapshot"},
			Summary:  "Save a picture of the viewport, the whole page or an element",
			Details:  "With --annotate, label N in the picture is ref @eN.",
			Examples: []string{"screenshot", "screenshot --full page.png", "screenshot --annotate", "screenshot h1 title.png"}},
		{Name: "pdf", Command: &pdf{}, Effects: captures, Categories: []string{"snapshot"},
			Summary:  "Save the page as a PDF, or the PDF that the tab shows",
			Examples: []string{"pdf page.pdf"}},
	}
}

// maxPictureHeight is a little under what a graphics surface can hold.
const maxPictureHeight = 16000

// captureImage captures an element, the whole page or the viewport. cut says that the page was too tall.
func captureImage(ctx context.Context, env *contract.Env, shot drivers.Shot, target locator.Target,
	full bool) (image []byte, cut bool, err error) {
	if target.Given() || full {
		var box drivers.Rect
		var view inpage.View
		if target.Given() {
			if err := env.Actor().Do(ctx, target, inpage.ScrollIntoView); err != nil {
				return nil, false, err
			}
			if box, err = env.Actor().Box(ctx, target); err != nil {
				return nil, false, err
			}
		}
		if view, err = inpage.Metrics.Call(ctx, env.Tab.Top(), nil); err != nil {
			return nil, false, err
		}
		if !target.Given() {
			box = drivers.Rect{X: -view.X, Y: -view.Y, Width: view.PageWidth, Height: view.PageHeight}
		}
		shot.BeyondViewport = box.X < 0 || box.Y < 0 || box.X+box.Width > view.Width || box.Y+box.Height > view.Height
		shot.Clip = &drivers.Rect{X: box.X + view.X, Y: box.Y + view.Y, Width: min(box.Width, maxPictureHeight),
			Height: min(box.Height, maxPictureHeight)}
		if !shot.BeyondViewport {
			shot.ViewportClip = &box
		}
		cut = max(box.Width, box.Height) > maxPictureHeight
	}
	image, err = env.Viewer().Screenshot(ctx, shot)
	return image, cut, err
}

type screenshot struct {
	contract.Reading
	Target    locator.Target `arg:"" optional:""`
	Path      string         `arg:"" optional:""`
	Full      bool           `short:"f" help:"The whole page"`
	IfChanged bool           `help:"Save nothing if it looks as it did the last time with this flag"`
	Threshold *float64       `placeholder:"0-1" help:"The share of pixels that may differ and still count as unchanged"`
}

// Validate also settles whether a lone argument is a path or a target.
func (c *screenshot) Validate() error {
	word := c.Target.String()
	hasImageExtension := slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp"}, strings.ToLower(filepath.Ext(word)))
	isCSS := c.Target.Given() && c.Target.Ref == 0 && c.Target.Parts[0].Kind == "css"
	hasFolder := isCSS && strings.Contains(word, "/") && !strings.Contains(word, "[")
	isPath := hasImageExtension || hasFolder
	if c.Path == "" && isPath {
		c.Target, c.Path = locator.Target{}, word
	}
	switch {
	case strings.EqualFold(filepath.Ext(c.Path), ".webp"):
		return errors.New("a screenshot is .png or .jpg")
	case c.Full && c.Target.Given():
		return errors.New("give --full or an element, not both")
	case c.Threshold != nil && (*c.Threshold < 0 || *c.Threshold > 1):
		return errors.New("--threshold takes 0 to 1")
	}
	return nil
}

// lastScreenshot is what --if-changed compares with.
type lastScreenshot struct {
	image    []byte
	revision int
}

func (c *screenshot) Run(ctx context.Context, env *contract.Env) (result output.Result, err error) {
	settings, extension := env.Settings, strings.ToLower(filepath.Ext(c.Path))
	jpegByName := extension == ".jpg" || extension == ".jpeg"
	jpegBySetting := settings.ScreenshotFormat == "jpeg" && extension != ".png"
	shot := drivers.Shot{Quality: settings.ScreenshotQuality, JPEG: jpegByName || jpegBySetting}
	format := "png"
	if shot.JPEG {
		format = "jpeg"
	}
	given := c.Path
	if given == "" && settings.ScreenshotDir != "" {
		given = filepath.Join(settings.ScreenshotDir, fmt.Sprintf("screenshot-%d.%s", time.Now().UnixMicro(), format))
	}
	path, err := env.Files().OutputPath(given, "screenshot", "."+format)
	if err != nil {
		return result, err
	}
	var legend output.Result
	if settings.Annotate {
		defer func() { _, _ = inpage.Annotate.Call(ctx, env.Tab.Top(), inpage.Labels{}) }()
		if legend, err = c.annotate(ctx, env); err != nil {
			return result, err
		}
	}
	image, cut, err := captureImage(ctx, env, shot, c.Target, c.Full)
	if err != nil {
		return result, err
	}

	result = output.Saved(path)
	if c.IfChanged || c.Threshold != nil {
		last, threshold := session.Extra[lastScreenshot](env.Session), *cmp.Or(c.Threshold, new(0.0))
		ratio := 1.0
		if compared, err := imagediff.Compare(last.image, image, 0); err == nil && !compared.Resized {
			ratio = compared.Ratio()
		}
		last.revision++
		changed := ratio > threshold || last.image == nil
		if !changed {
			result = output.Say(nil, "(unchanged; nothing saved)")
		}
		result = result.With(screenshotResult{Changed: changed, PixelChangeRatio: ratio, Revision: last.revision, Threshold: threshold})
		if !changed {
			return result, nil
		}
		last.image = image
	}
	if err := workspace.WriteFile(path, 0o644, image); err != nil {
		return output.Result{}, err
	}
	if env.Host.Image != nil {
		env.Host.Image(image, "image/"+format)
	}
	if cut {
		result = result.With(truncatedField{true}).Warn("Only the first %d px fit; scroll for the rest", maxPictureHeight)
	}
	return result.Then(legend), nil
}

// annotate draws a numbered label on each control in the picture, and returns the legend.
func (c *screenshot) annotate(ctx context.Context, env *contract.Env) (output.Result, error) {
	if c.Target.Given() {
		if err := env.Actor().Do(ctx, c.Target, inpage.ScrollIntoView); err != nil {
			return output.Result{}, err
		}
	}
	tree, err := scope{Selector: c.Target}.capture(ctx, env, snapshot.Scan{Boxes: true})
	if err != nil {
		return output.Result{}, err
	}
	annotations, labels, lines := []annotation{}, []inpage.Label{}, []string{}
	for _, ref := range env.Tab.Refs.Print(tree, snapshot.View{Interactive: true, Viewport: !c.Full && !c.Target.Given()}).Refs {
		if box := ref.Box; box[2] > 0 && box[3] > 0 {
			number, _ := strconv.Atoi(ref.Ref[1:])
			labels = append(labels, inpage.Label{Number: number, Box: box})
			lines = append(lines, fmt.Sprintf("[%d] @%s %s %q", number, ref.Ref, ref.Role, ref.Name))
			annotations = append(annotations, annotation{Number: number, Ref: ref.Ref, Role: ref.Role, Name: ref.Name,
				Box: drivers.Rect{X: math.Round(box[0]), Y: math.Round(box[1]), Width: math.Round(box[2]), Height: math.Round(box[3])}})
		}
	}
	_, err = inpage.Annotate.Call(ctx, env.Tab.Top(), inpage.Labels{Labels: labels})
	return output.Listing(annotationsField{annotations}, lines, "no controls"), err
}

type pdf struct {
	contract.Reading
	Path string `arg:"" optional:""`
}

func (c *pdf) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	shown, err := inpage.ShownPDF.Call(ctx, env.Tab.Top(), inpage.ShownFile{Limit: act.MaxPDF})
	if err != nil {
		return output.Result{}, err
	}
	if shown != nil {
		return env.Files().SaveOutput(c.Path, "page", ".pdf", func() ([]byte, error) { return shown.Data, nil })
	}
	page, err := env.DevTools(drivers.PDF)
	if err != nil {
		return output.Result{}, err
	}
	return env.Files().SaveOutput(c.Path, "page", ".pdf", func() ([]byte, error) { return env.Viewer().PDF(ctx, page) })
}
