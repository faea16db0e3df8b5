// Package report keeps what each step did under --report, and writes it up as one page.
package report

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// entry is one line of steps.jsonl. Everything in it is redacted before it is written.
type entry struct {
	Time     time.Time `json:"time"`
	Millis   int64     `json:"ms"`
	Session  string    `json:"session"`
	Step     string    `json:"step"`
	URL      string    `json:"url"`
	Error    string    `json:"error,omitempty"`
	Changes  string    `json:"changes,omitempty"`
	Problems []string  `json:"problems,omitempty"`
	// Image is a file beside the log, and Outline the acted-on element in it, in percent of its size.
	Image   string        `json:"image,omitempty"`
	Outline *drivers.Rect `json:"outline,omitempty"`
}

const (
	logName     = "steps.jsonl"
	maxChanges  = 4000
	maxProblems = 20
	// lookTimeout keeps a stuck page from holding up the report of the step that found it stuck.
	lookTimeout = 3 * time.Second
)

// folder is the session's report folder, which later calls need not name again.
type folder struct{ path atomic.Pointer[string] }

// Folder returns the report folder of the call or else of its session, or "".
func Folder(env *contract.Env) (path string, err error) {
	if env.Settings.Report != "" {
		path, err = env.Files().Path(env.Settings.Report)
	}
	if s := env.Running(); s != nil && err == nil {
		kept := &session.Extra[folder](s).path
		if path != "" && kept.Swap(new(path)) == nil {
			s.Logs.TakeProblems() // they belong to no step of this report
		}
		if last := kept.Load(); last != nil {
			path = cmp.Or(path, *last)
		}
	}
	return path, err
}

// Observe looks at the page before a step, and returns what keeps the step once it has ended.
func (r *Reporter) Observe(ctx context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	if env.Session == nil {
		return nil, nil
	}
	dir, err := Folder(env)
	if dir == "" {
		return func(contract.Outcome) error { return err }, nil
	}
	k := stepRecorder{env: env, typed: r.redactor(dir), entry: entry{Step: step.Describe()}}
	if step.Traits().ActsOnPage {
		k.look(ctx, func(ctx context.Context) {
			k.before, _ = env.Viewer().Capture(ctx, snapshot.Scan{FieldText: typedPlaceholder})
			if targets := step.Targets(); len(targets) > 0 {
				k.outline(ctx, *targets[0])
			}
		})
	}
	k.Time = time.Now()
	return func(outcome contract.Outcome) error {
		k.Millis = time.Since(k.Time).Milliseconds()
		k.look(ctx, k.afterwards)
		k.URL = shorten.WithoutUser(env.Tab.URL())
		problems := env.Session.Logs.TakeProblems()
		k.Problems = problems[:min(len(problems), maxProblems)]
		return r.keep(env, dir, k.entry, outcome.Failure, k.image)
	}, nil
}

type stepRecorder struct {
	entry
	env    *contract.Env
	typed  *secret.Redactor
	before *snapshot.Tree
	image  []byte
}

func (k *stepRecorder) look(ctx context.Context, at func(context.Context)) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	ctx, done, err := k.env.Tab.Use(ctx)
	defer done()
	if err == nil {
		at(ctx)
	}
}

func (k *stepRecorder) screenshot(ctx context.Context) {
	k.image, _ = k.env.Viewer().ScreenshotWithoutInput(ctx, drivers.Shot{JPEG: true, Quality: 60}, k.typed.Forms())
}

// outline takes the picture before the action, which may well remove its element.
func (k *stepRecorder) outline(ctx context.Context, target locator.Target) {
	actor := act.Actor{Tab: k.env.Tab, Finder: k.env.Finder()}
	box, err := actor.Box(ctx, target)
	if err != nil {
		return
	}
	view, err := inpage.Metrics.Call(ctx, actor.Tab.Top(), nil)
	if err != nil || view.Width*view.Height == 0 {
		return
	}
	if box.Y < 0 || box.Y > view.Height {
		_ = actor.Do(ctx, target, inpage.ScrollIntoView)
		box, _ = actor.Box(ctx, target)
	}
	k.Outline = &drivers.Rect{X: 100 * box.X / view.Width, Y: 100 * box.Y / view.Height, Width: 100 * box.Width / view.Width,
		Height: 100 * box.Height / view.Height}
	k.screenshot(ctx)
}

func (k *stepRecorder) afterwards(ctx context.Context) {
	if k.image == nil {
		k.screenshot(ctx)
	}
	if k.before == nil {
		return
	}
	if after, err := k.env.Viewer().Capture(ctx, snapshot.Scan{FieldText: typedPlaceholder}); err == nil && after.SameDocument(k.before) {
		// Refs of its own, so that the agent's keep their meaning.
		k.Changes = new(snapshot.Refs).Changes(k.before, after, snapshot.View{NoRefs: true}).Text
	} else if err == nil {
		k.Changes = "A new page loaded."
	}
}

// keep adds an entry to the log, without any secret or typed text.
func (r *Reporter) keep(env *contract.Env, dir string, kept entry, failure *drivers.Error, image []byte) error {
	kept.Session = env.Settings.Session
	if failure != nil {
		kept.Error = strings.TrimSpace(fmt.Sprintf("%s [%s]\n%s", failure.Message, failure.Code, failure.Quote))
		r.with(dir, func(m *reportState) { m.failures[kept.Session] = keptFailure{failure.Code, time.Now()} })
	}
	texts := []*string{&kept.Step, &kept.URL, &kept.Error, &kept.Changes}
	for i := range kept.Problems {
		texts = append(texts, &kept.Problems[i])
	}
	for _, text := range texts {
		*text = r.redactor(dir).Redact(env.Redactor.Redact(*text))
	}
	kept.Changes = shorten.To(kept.Changes, maxChanges)
	if err := write(env, dir, kept, image); err != nil {
		return fmt.Errorf("the step was not kept for the report: %w", err)
	}
	return nil
}

func write(env *contract.Env, dir string, kept entry, image []byte) error {
	log, err := env.Files().Path(filepath.Join(dir, logName))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if image != nil {
		kept.Image = fmt.Sprintf("%s-%d.jpg", kept.Session, kept.Time.UnixMicro())
		if err := files.Write(filepath.Join(dir, kept.Image), image, 0o600); err != nil {
			return err
		}
	}
	return files.Append(log, append(output.Marshal(kept), '\n'))
}
