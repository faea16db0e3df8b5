package judge

import (
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// News is the JSON of what a step reports besides its own result: exceptions, failed loads, the page's messages and a blank page.
type News struct {
	PageErrors   []string       `json:"pageErrors,omitempty"`
	FailedLoads  []settle.Write `json:"failedLoads,omitempty"`
	PageMessages []string       `json:"pageMessages,omitempty"`
	Blank        bool           `json:"blank,omitempty"`
}

// A step reports at most this many exceptions, failed requests (each), and messages.
const (
	maxErrors   = 3
	maxMessages = 5
)

func withNews(ctx context.Context, env *contract.Env, result output.Result, news settle.News) output.Result {
	thrown := slices.DeleteFunc(news.Exceptions, func(one settle.Exception) bool { return !env.Scope.Reaches(one.Page) })
	failed := slices.DeleteFunc(news.FailedLoads, func(one settle.Write) bool { return !env.Scope.Reaches(one.URL) })
	if env.Tab == nil || !env.Scope.Reaches(env.Tab.URL()) {
		news.Messages = nil
	}
	if len(thrown)+len(failed)+len(news.Messages) == 0 && !news.Blank {
		return result
	}
	// The result may already have news from an earlier step, which is added to.
	reported, _ := output.Find[News](result)
	for _, one := range thrown[:min(len(thrown), maxErrors)] {
		text := env.Runner.DescribeException(ctx, env, one.PageError)
		reported.PageErrors, result = append(reported.PageErrors, text), result.Tell("exception", text)
	}
	for _, one := range failed[:min(len(failed), maxErrors)] {
		reported.FailedLoads, result = append(reported.FailedLoads, one), result.Tell("failed", one.String())
	}
	for _, text := range news.Messages[:min(len(news.Messages), maxMessages)] {
		reported.PageMessages, result = append(reported.PageMessages, text), result.Tell("message", text)
	}
	for _, more := range []struct {
		count         int
		kind, command string
	}{{len(thrown) - maxErrors, "exceptions", "errors"}, {len(failed) - maxErrors, "failed requests", "network requests"},
		{len(news.Messages) - maxMessages, "messages", "snapshot"}} {
		if more.count > 0 {
			result = result.Aside(output.Note("%d more %s: %s", more.count, more.kind, more.command))
		}
	}
	if reported.Blank = reported.Blank || news.Blank; news.Blank {
		result = result.Aside(output.Warning("The page is blank"))
	}
	return result.With(reported)
}
