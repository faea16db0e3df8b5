package act

import (
	"context"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
)

// askEarly asks what came of input before that is sent, which saves a round trip. Call collect after sending it, even in vain.
func askEarly[Out any](ctx context.Context, frame *session.Frame, ask func(inpage.Timing) (Out, error)) (collect func() (Out, error)) {
	var answer Out
	var err error
	var asking sync.WaitGroup
	unanswered, answered := context.WithCancel(ctx)
	asking.Go(func() {
		defer answered()
		answer, err = ask(inpage.Timing{Early: true})
	})
	return func() (Out, error) {
		select {
		case <-unanswered.Done():
		case <-time.After(20 * time.Millisecond):
			// The input changed nothing, or the page stopped its event, so none will end the wait.
			_, _ = inpage.StopAwaitingInput.Call(unanswered, frame, nil)
		}
		asking.Wait()
		return answer, err
	}
}

// withReport adds to an early question the one that would follow the action. Only on the DevTools protocol can its answer not
// overtake the news of a request.
func (a *Actor) withReport(timing inpage.Timing, frame *session.Frame) inpage.Timing {
	if _, isOrdered := a.Tab.Page.(drivers.DevToolsPage); isOrdered && a.EndsAction && frame.Parent == nil {
		timing.Report = new(settle.PlainQuestion())
	}
	return timing
}
