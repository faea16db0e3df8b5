package judge

import (
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// News is the JSON of what a step tells unasked.
type News struct {
	PageErrors   []string       `json:"pageErrors,omitempty"`
	FailedLoads  []settle.Write `json:"failedLoads,omitempty"`
	PageMessages []string       `json:"pageMessages,omitempty"`
	Blank        bool           `json:"blank,omitempty"`
}

// A step tells of so many exceptions or failed requests, and so many messages.
const (
	maxFaults   = 3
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
	// A step may have had news of an earlier one too.
	told, _ := output.Find[News](result)
	for _, one := range thrown[:min(len(thrown), maxFaults)] {
		text := env.Runner.DescribeException(ctx, env, one.PageError)
		told.PageErrors, result = append(told.PageErrors, text), result.Tell("exception", text)
	}
	for _, one := range failed[:min(len(failed), maxFaults)] {
		told.FailedLoads, result = append(told.FailedLoads, one), result.Tell("failed", one.String())
	}
	for _, text := range news.Messages[:min(len(news.Messages), maxMessages)] {
		told.PageMessages, result = append(told.PageMessages, text), result.Tell("message", text)
	}
	for _, more := range []struct {
		count     int
		kind, way string
	}{{len(thrown) - maxFaults, "exceptions", "errors"}, {len(failed) - maxFaults, "failed requests", "network requests"},
		{len(news.Messages) - maxMessages, "messages", "snapshot"}} {
		if more.count > 0 {
			result = result.Aside("[%d more %s: %s]", more.count, more.kind, more.way)
		}
	}
	if told.Blank = told.Blank || news.Blank; news.Blank {
		result = result.Aside("⚠ The page is blank")
	}
	return result.With(told)
}
