package chrome

import (
	"context"
	"net/http"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/httpclient"
)

type clientKey struct{}

// withCallersProxy has the requests to a remote browser go through the proxy in the caller's environment.
func withCallersProxy(ctx context.Context, options drivers.Options) context.Context {
	return context.WithValue(ctx, clientKey{}, httpclient.FromEnvironment(options.Getenv))
}

func clientOf(ctx context.Context) *http.Client {
	if client, found := ctx.Value(clientKey{}).(*http.Client); found {
		return client
	}
	return httpclient.New(allowlist.Gateway{}, nil)
}
