package session

import (
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// maxWatched is how many frames besides the top one are asked what came of an action.
const maxWatched = 4

// Begin starts an action: it takes a Mark, and has the tracker follow the action's requests, timers and messages until Tracker.End.
func (t *Tab) Begin(ctx context.Context, input settle.Input) Mark {
	mark := t.Mark()
	var before *inpage.Activity
	if dialog, _ := t.Dialog(); dialog == nil && !input.IsScript {
		if all, err := t.askFrames(func(frame *Frame) (inpage.Activity, error) { return watch(ctx, frame) }); err == nil {
			before = &all
		}
	}
	if before != nil && before.HasPassword && t.session.Setup().Gate != nil {
		t.notePasswords(ctx, input.Typed)
	}
	t.Tracker.Begin(input, before)
	t.session.update(func() { t.leaving.wasUsed = true })
	return mark
}

func watch(ctx context.Context, frame *Frame) (inpage.Activity, error) {
	before, err := inpage.Watch.Call(ctx, frame, nil)
	if before.Untimed {
		_ = inpage.InstallTimers(ctx, frame) // a page that lets no script run has no timers
	}
	return before, err
}

// Watch adds to the action under way a frame that is about to get input, and those around it.
func (t *Tab) Watch(ctx context.Context, frame *Frame) {
	for ; frame.Parent != nil && t.Tracker.Acting(); frame = frame.Parent {
		isNew := false
		t.session.update(func() {
			if isNew = !slices.ContainsFunc(t.watched, func(known *Frame) bool { return known.Frame == frame.Frame }); isNew {
				t.watched = append(slices.Clone(t.watched[max(0, len(t.watched)-maxWatched+1):]), frame)
			}
		})
		if !isNew {
			continue
		}
		if before, err := watch(ctx, frame); err == nil {
			t.Tracker.Include(before)
		}
	}
}

// askFrames joins the answers of the top frame and the watched ones. One of those that has gone is dropped.
func (t *Tab) askFrames(ask func(*Frame) (inpage.Activity, error)) (inpage.Activity, error) {
	all, err := ask(t.top)
	t.session.mu.Lock()
	watched := t.watched
	t.session.mu.Unlock()
	for _, frame := range watched {
		if err != nil {
			break
		}
		if one, gone := ask(frame); gone == nil {
			all.Add(one)
		} else {
			t.session.update(func() {
				t.watched = slices.DeleteFunc(slices.Clone(t.watched), func(known *Frame) bool { return known == frame })
			})
		}
	}
	return all, err
}

// Await waits for what a moment calls for. It returns at once while the page is held up, as by a dialog.
func (t *Tab) Await(ctx context.Context, at settle.Moment) settle.Waited {
	ctx, done, err := t.Use(ctx)
	defer done()
	if err != nil {
		return settle.Waited{}
	}
	return t.Tracker.Await(ctx, trackedPage{t}, at)
}

// Verdict takes what has come of the tab's actions since the last one.
func (t *Tab) Verdict(when settle.VerdictOptions) settle.Verdict {
	when.Interrupted = when.Interrupted || t.Obstacle() != nil
	return t.Tracker.TakeVerdict(when)
}

// Obstacle says why the page cannot be asked anything now, if that is so.
func (t *Tab) Obstacle() error {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.obstacle()
}

// InUse reports whether a step is at work in the tab.
func (t *Tab) InUse() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return len(t.interrupts) > 0
}

// Sent counts what the session's actions have sent that a site may have acted on.
func (s *Session) Sent() int64 { return s.sent.Load() }

// trackedPage implements settle.Page.
type trackedPage struct{ *Tab }

func (p trackedPage) Report(ctx context.Context, question inpage.Question) (inpage.Activity, error) {
	p.session.mu.Lock()
	navigating, _ := p.navigating(true)
	isReady := !navigating && !p.domReadyAt.IsZero()
	p.session.mu.Unlock()
	if !isReady {
		return inpage.Activity{}, drivers.Errorf(codes.DocumentGone, "the tab is between two pages")
	}
	return p.askFrames(func(frame *Frame) (inpage.Activity, error) { return inpage.Report.Call(ctx, frame, question) })
}

func (p trackedPage) ResponseBody(ctx context.Context, requestID string) ([]byte, error) {
	return p.Page.ResponseBody(ctx, requestID)
}

// AwaitCalm waits until the page is ready to be looked at, and reports whether it got there.
func (t *Tab) AwaitCalm(ctx context.Context) bool {
	return !t.Await(ctx, settle.BeforeLooking).TimedOut
}
