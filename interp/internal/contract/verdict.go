package contract

import (
	"context"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// Begin starts an action in the step's tab. input need only say what is particular to it.
func (e *Env) Begin(ctx context.Context, input settle.Input) {
	input.Sites, input.AllowsErrors = slices.Concat(e.Scope.Sites()...), e.Settings.AllowErrors
	e.Mark = e.Tab.Begin(ctx, input)
}

// AwaitCalm waits until the page is ready to be looked at, and reports whether it got there.
func (e *Env) AwaitCalm(ctx context.Context) bool {
	return !e.Tab.Await(ctx, settle.BeforeLooking).InVain
}

// Landed is in the data of a step whose input reached the page, and did not work.
type Landed struct {
	Landed       bool `json:"landed"`
	MayHaveSaved bool `json:"mayHaveSaved"`
	// Earlier says that the input was an earlier step's.
	Earlier bool `json:"earlier,omitempty"`
}

// LandedIn returns what a failed step has to say of its input, if that landed.
func LandedIn(result output.Result) (Landed, bool) { return output.Find[Landed](result) }

// WithVerdict adds to a result a verdict on the step's own action.
func (e *Env) WithVerdict(ctx context.Context, result output.Result, verdict settle.Verdict) (output.Result, error) {
	return e.withVerdict(ctx, result, verdict, false)
}

// WithEarlierVerdict is WithVerdict for what has come of an earlier step. lead begins the error's message.
func (e *Env) WithEarlierVerdict(ctx context.Context, result output.Result, verdict settle.Verdict, lead string) (output.Result, error) {
	result, err := e.withVerdict(ctx, result, verdict, true)
	if err != nil {
		failure := *UsageFailure(err)
		failure.Message = lead + failure.Message
		return result, &failure
	}
	return result, nil
}

func (e *Env) withVerdict(ctx context.Context, result output.Result, verdict settle.Verdict, earlier bool) (output.Result, error) {
	// What the page says of a write that could not leave is beside the point.
	if stopped, err := e.Runner.JudgeWrites(e, false); err != nil {
		return result.Then(stopped), err
	}
	result = e.withNews(ctx, withRequests(result, verdict, earlier), verdict.News)
	if verdict.Busy {
		result = result.With(settledField{false}).Aside("⚠ The input landed, and the page is still at work on it; check what comes of that")
	}
	failure := verdict.Failure()
	switch {
	case failure == nil:
		return result, nil
	case !verdict.Allowed:
		return result.With(Landed{Landed: true, MayHaveSaved: verdict.MayHaveSaved, Earlier: earlier}), failure
	}
	// What an earlier step did must not spoil this one's data.
	result.Parts = append(result.Parts, output.Part{Text: warningFor(verdict, failure), Aside: earlier})
	if failure.Quote != "" {
		result.Parts = append(result.Parts, output.Part{Text: failure.Quote, Page: true, Aside: earlier})
	}
	return result, nil
}

func warningFor(verdict settle.Verdict, failure *drivers.Error) string {
	switch {
	case len(verdict.Refused) > 0:
		return "⚠ A request failed, so this may not be saved; snapshot shows what the page says"
	case len(verdict.Open) > 0:
		return "⚠ A request is still open; wait --load networkidle before leaving the page"
	case len(verdict.Unsent) > 0:
		return "⚠ The form was not sent, as a field is invalid"
	}
	return "⚠ T" + strings.TrimPrefix(failure.Message, "t")
}

func withRequests(result output.Result, verdict settle.Verdict, earlier bool) output.Result {
	late := verdict.Overdue
	if earlier {
		late = slices.Concat(verdict.Refused, verdict.Open, late)
	} else if len(verdict.Refused) > 0 {
		result = result.With(failedRequestsField{verdict.Refused})
	}
	if len(verdict.Open) > 0 && !earlier {
		result = result.With(openRequestsField{verdict.Open})
	}
	if len(verdict.Unsent) > 0 {
		result = result.With(formRefusedField{verdict.Unsent[0]})
	}
	if len(late) > 0 {
		result = result.With(earlierRequestsField{late})
	}
	if len(verdict.Overdue) > 0 {
		result = result.Aside("⚠ A request that an earlier step began has not succeeded")
		result.Parts = append(result.Parts, output.Part{Text: settle.List(verdict.Overdue), Page: true, Aside: true})
	}
	return result
}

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

func (e *Env) withNews(ctx context.Context, result output.Result, news settle.News) output.Result {
	thrown := slices.DeleteFunc(news.Exceptions, func(one settle.Exception) bool { return !e.Scope.Reaches(one.Page) })
	failed := slices.DeleteFunc(news.FailedLoads, func(one settle.Write) bool { return !e.Scope.Reaches(one.URL) })
	if e.Tab == nil || !e.Scope.Reaches(e.Tab.URL()) {
		news.Messages = nil
	}
	if len(thrown)+len(failed)+len(news.Messages) == 0 && !news.Blank {
		return result
	}
	// A step may have had news of an earlier one too.
	told, _ := output.Find[News](result)
	for _, one := range thrown[:min(len(thrown), maxFaults)] {
		text := e.Runner.DescribeException(ctx, e, one.PageError)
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

// Finish waits in each tab of a session for what a moment calls for, and adds the verdicts on the earlier steps to a result.
// A tab in which another call is at work is left alone.
func (e *Env) Finish(ctx context.Context, result output.Result, tabs []*session.Tab, at settle.Moment, lead string) (output.Result, error) {
	var first error
	for _, tab := range tabs {
		if tab.InUse() {
			continue
		}
		if tab.Await(ctx, at); at == settle.EndOfCall && tab.Tracker.SeemsBlank() {
			tab.Await(ctx, settle.BeforeLooking) // it may only be loading
		}
		inTab := *e
		inTab.Tab = tab
		var err error
		result, err = inTab.WithEarlierVerdict(ctx, result, tab.Verdict(settle.Taking{Final: at == settle.EndOfCall}), lead)
		if first == nil {
			first = err
		}
	}
	return result, first
}

// BeforeClosing lets what was begun in some tabs finish. They close whatever it returns.
func (e *Env) BeforeClosing(ctx context.Context, tabs ...*session.Tab) (output.Result, error) {
	result, err := e.Finish(ctx, output.Result{}, tabs, settle.BeforeLeaving, "it has closed. In an earlier step, ")
	if slices.ContainsFunc(tabs, func(tab *session.Tab) bool { return !tab.Borrowed && !tab.InUse() && tab.HasUnsaved(ctx) }) {
		result = result.With(UnsavedField{true}).Say("⚠ The page said that it had unsaved changes, which are lost")
	}
	return result, err
}
