package act

import (
	"context"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/session"
)

// askEarly asks what came of input before that is sent, which saves a round trip. Call collect after sending it, even in vain.
func askEarly[Out any](frame *session.Frame, ask func(inpage.Timing) (Out, error)) (collect func(context.Context) (Out, error)) {
	var answer Out
	var err error
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		answer, err = ask(inpage.Timing{Early: true})
	}()
	return func(ctx context.Context) (Out, error) {
		select {
		case <-answered:
		case <-time.After(20 * time.Millisecond):
			// The input changed nothing, or the page stopped its event, so none will end the wait.
			_, _ = inpage.StopAwaitingInput.Call(ctx, frame, nil)
			<-answered
		}
		return answer, err
	}
}
