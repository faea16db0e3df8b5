// Package watchdog pings a browser during a long wait, to tell a frozen one from a slow page.
package watchdog

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// PingAfter is how long a wait usually is before the browser is asked.
	PingAfter = 2 * time.Second
	// pingTimeout is how long it then has to answer.
	pingTimeout = 8 * time.Second
)

// Start calls ping after a delay, unless stop is called first. ping must disconnect from a browser that misses its deadline.
func Start(after time.Duration, ping func(context.Context) error) (stop func() bool) {
	var stopped atomic.Bool
	timer := time.AfterFunc(after, func() {
		// A browser that was only busy is asked again.
		for late := true; late && !stopped.Load(); {
			ctx, cancel := context.WithTimeout(context.Background(), pingTimeout)
			late = ping(ctx) == nil && ctx.Err() != nil
			cancel()
		}
	})
	return func() bool {
		stopped.Store(true)
		return timer.Stop()
	}
}
