package act

import (
	"context"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/session"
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
