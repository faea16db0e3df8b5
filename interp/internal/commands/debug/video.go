package debug

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/video"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/person/watch"
)

func videoCommands() cli.Table {
	records := cli.Effects(cli.Read, cli.File)
	return cli.Table{
		{Name: "record start", Command: &startVideo{}, Effects: records, Summary: "Start a video of the current tab, as .webm or .mp4",
			Details: "It needs ffmpeg.", Examples: []string{"'record start demo.webm && scroll && record stop'"}},
		{Name: "record restart", Command: &startVideo{restart: true}, Effects: records,
			Summary:  "Save the running video, if any, and start another",
			Examples: []string{"'record restart take2.webm && record stop'"}},
		{Name: "record stop", Command: &stopVideo{}, Effects: records, Summary: "Save the video",
			Examples: []string{"'record start demo.mp4 && record stop'"}},
	}
}

// videoSlot holds the session's recording, if one is running.
type videoSlot struct {
	running atomic.Pointer[video.Recording]
}

// closeTimeout is how long a close waits for ffmpeg.
const closeTimeout = 5 * time.Second

// CloseWith implements session.Closer.
func (slot *videoSlot) CloseWith(ctx context.Context, _ *session.Session) error {
	ctx, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	return slot.finish(ctx)
}

func (slot *videoSlot) finish(ctx context.Context) (err error) {
	if recording := slot.running.Swap(nil); recording != nil {
		_, _, err = recording.Stop(ctx)
	}
	return err
}

type startVideo struct {
	contract.Reading
	Path    string `arg:""`
	URL     string `arg:"" optional:"" url:"" help:"A page to load first"`
	FPS     int    `name:"fps" default:"30" placeholder:"1-60" help:"Frames a second (default 30)"`
	restart bool
}

func (c *startVideo) Validate() error {
	extension := filepath.Ext(c.Path)
	isVideo := extension == ".webm" || extension == ".mp4"
	if c.FPS < 1 || c.FPS > 60 || !isVideo {
		return errors.New("give a .webm or .mp4 path, and 1 to 60 frames a second")
	}
	return nil
}

var _ contract.Effectful = (*startVideo)(nil)

func (c *startVideo) MoreEffects() []cli.Effect { return cli.EffectIf(c.URL != "", cli.Navigate) }

func (c *startVideo) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	slot := session.Extra[videoSlot](env.Session)
	if slot.running.Load() != nil && !c.restart {
		return output.Result{}, contract.AlreadyRunning("record stop")
	}
	ffmpeg, err := video.FindEncoder(env.Settings.Getenv("PATH"))
	if err != nil {
		return output.Result{}, err
	}
	page, err := env.DevTools(drivers.Video)
	if err != nil {
		return output.Result{}, err
	}
	path, err := env.Files().Path(c.Path)
	if err != nil {
		return output.Result{}, err
	}
	if err := errors.Join(slot.finish(ctx), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return output.Result{}, err
	}
	if c.URL != "" {
		if err := visit.Load(ctx, env, c.URL); err != nil {
			return output.Result{}, err
		}
	}
	first, err := env.Viewer().Screenshot(ctx, drivers.Shot{JPEG: true, Quality: 85})
	if err != nil {
		return output.Result{}, err
	}
	recording := &video.Recording{Path: path, FPS: c.FPS, Env: env.Settings.Env}
	secrets := func() []string { return env.Runner.Renderer(env.Settings).Redactor.Forms() }
	camera := watch.Censored(page.Screencast, env.Tab, time.Second/time.Duration(c.FPS), secrets)
	if err := recording.Start(ctx, ffmpeg, camera, first); err != nil {
		return output.Result{}, err
	}
	if slot.running.Store(recording); env.Session.Closing() {
		return output.Result{}, errors.Join(session.ClosedMeanwhile(), slot.CloseWith(ctx, env.Session))
	}
	return output.Done(startVideoResult{Started: true, Path: path, FPS: c.FPS, Cursor: false, ContactSheet: false}), nil
}

type stopVideo struct{ contract.InSession }

func (stopVideo) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	recording := session.Extra[videoSlot](env.Session).running.Swap(nil)
	if recording == nil {
		return output.Result{}, contract.NotRunning("record start PATH")
	}
	frames, captured, err := recording.Stop(ctx)
	if err != nil {
		return output.Result{}, err
	}
	return output.Saved(recording.Path).With(stopVideoResult{FPS: recording.FPS, Frames: frames, CapturedFrames: captured}), nil
}
