package engine

import (
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
)

// holdToReading makes the browser refuse writes while a flow with access: read acts on a page. A page that is only opened
// may send what it likes, as many fetch their content by POST.
func holdToReading(ctx context.Context, env *command.Env, traits command.Traits) error {
	refusing := env.Session.Setup().RefuseWrite != nil
	wanted := env.Scope.ReadOnly() && (traits.Acts || refusing) && !traits.Opens
	if wanted == refusing {
		return nil
	}
	return env.Session.Configure(ctx, func(setup *drivers.Setup) {
		if setup.RefuseWrite = nil; wanted {
			setup.RefuseWrite = func(string, string) {} // the tab's tracker hears of each
		}
	})
}
