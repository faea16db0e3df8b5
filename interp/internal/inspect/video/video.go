// Package video records a tab with ffmpeg.
package video

import (
	"bytes"
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// Recording feeds ffmpeg the latest frame at a steady rate, as the browser sends frames only when something changes.
type Recording struct {
	// Path ends in .webm or .mp4.
	Path string
	FPS  int
	// Env is ffmpeg's.
	Env []string

	latest   atomic.Pointer[[]byte]
	captured atomic.Int64
	frames   int
	// stop asks ffmpeg to finish, and kill ends it.
	stop, kill func()
	finished   chan error
}

// FindEncoder returns the path of ffmpeg, on the caller's PATH.
func FindEncoder(searchPath string) (string, error) {
	ffmpeg := files.FirstProgram(searchPath, "ffmpeg")
	if ffmpeg == "" {
		return "", drivers.Errorf(codes.Unsupported, "recording needs ffmpeg, which is not on the PATH").
			Try("apt install ffmpeg, or brew install ffmpeg")
	}
	return ffmpeg, nil
}

// Camera passes each picture of a page, as JPEG, to show until stop is called.
type Camera func(ctx context.Context, show func([]byte)) (stop func(), err error)

// Start records a page from a first picture of it until Stop.
func (r *Recording) Start(ctx context.Context, ffmpeg string, camera Camera, first []byte) error {
	show := func(frame []byte) {
		r.latest.Store(&frame)
		r.captured.Add(1)
	}
	show(first)
	stopCast, err := camera(ctx, show)
	if err != nil {
		return err
	}
	recording, cancel := context.WithCancel(context.Background())
	alive, kill := context.WithCancel(context.Background())
	r.stop, r.kill, r.finished = func() { stopCast(); cancel() }, kill, make(chan error, 1)
	go func() { r.finished <- r.encode(alive, recording, ffmpeg) }()
	return nil
}

// Stop finishes the file, or gives it up when ctx ends. It counts the frames in it, and those that the browser sent.
func (r *Recording) Stop(ctx context.Context) (frames, captured int, err error) {
	defer r.kill()
	defer context.AfterFunc(ctx, r.kill)()
	r.stop()
	if err = <-r.finished; err != nil && ctx.Err() != nil {
		err = drivers.Errorf(codes.Failed, "ffmpeg did not finish in time, so the video was not saved").
			Try("record stop with --timeout MS, or fewer --fps")
	}
	return r.frames, int(r.captured.Load()), err
}

func (r *Recording) encode(alive, recording context.Context, ffmpeg string) error {
	// The draft takes the real name only when whole.
	draft := filepath.Join(filepath.Dir(r.Path), ".agent-browser-"+rand.Text()+filepath.Ext(r.Path))
	defer os.Remove(draft)
	codec := []string{"libx264", "-preset", "veryfast"}
	if filepath.Ext(r.Path) == ".webm" {
		codec = []string{"libvpx", "-deadline", "realtime", "-cpu-used", "8", "-b:v", "2M"}
	}
	encoder := exec.CommandContext(alive, ffmpeg,
		slices.Concat([]string{"-loglevel", "error", "-f", "image2pipe", "-c:v", "mjpeg", "-framerate", strconv.Itoa(r.FPS), "-i", "-",
			"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-c:v"}, codec, []string{"file:" + draft})...)
	var stderr bytes.Buffer
	encoder.Stderr, encoder.Env, encoder.WaitDelay = &stderr, r.Env, time.Second
	input, err := encoder.StdinPipe()
	if err != nil {
		return err
	}
	if err = encoder.Start(); err != nil {
		return err
	}
	// A wrapper's child may outlive a kill, and hold up a write.
	defer context.AfterFunc(alive, func() { _ = input.Close() })()
	ticks, began := time.Tick(time.Second/time.Duration(r.FPS)), time.Now()
	for last := false; !last && err == nil; {
		select {
		case <-ticks:
		case <-recording.Done():
			last = true
		}
		due := int(time.Since(began).Seconds()*float64(r.FPS)) + 1
		if last {
			due = max(due, r.frames+1) // the latest picture is always in the video
		}
		for ; r.frames < due && err == nil; r.frames++ {
			_, err = input.Write(*r.latest.Load())
		}
	}
	_ = input.Close()
	// After a failed write ffmpeg still exits with 0, and only prints an error.
	if encoder.Wait() != nil || err != nil || stderr.Len() > 0 {
		message := shorten.To(strings.TrimSpace(stderr.String()), 300)
		return drivers.Errorf(codes.Failed, "ffmpeg failed, so the video was not saved: %s", message).
			Try("a path on a disk with room, and an ffmpeg with libvpx and libx264")
	}
	return os.Rename(draft, r.Path)
}
