package requests

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/glob"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// All returns the log, less the sites that a running flow does not declare. It forgets the log if asked.
func All(env *contract.Env, forget bool) []logs.Exchange {
	return slices.DeleteFunc(env.Session.Logs.Exchanges(forget), func(e logs.Exchange) bool { return !env.Scope.Reaches(e.URL) })
}

// Find returns the request with an ID; of a redirect, the last hop.
func Find(env *contract.Env, id string) (logs.Exchange, error) {
	for _, e := range slices.Backward(All(env, false)) {
		if e.ID == id {
			return e, nil
		}
	}
	return logs.Exchange{}, drivers.Errorf(codes.NoSuchName, "no request has this id").Try("network requests")
}

// Line describes a request that has been masked.
func Line(env *contract.Env, e logs.Exchange) string {
	status := "pending"
	if e.Response.Status > 0 {
		status = strconv.Itoa(e.Response.Status)
	} else if e.Done != nil {
		status = cmp.Or(e.Done.Failure, "done")
	}
	return fmt.Sprintf("[%s] %s %s (%s) %s", e.ID, e.Method, shorten.To(env.Redactor.Redact(e.URL), 300), e.ResourceType, status)
}

// maxBody is how much of a body is printed in passing.
const maxBody = 2000

// Excerpt is the start of a body, masked.
func (r Masking) Excerpt(env *contract.Env, body string) string {
	if !utf8.ValidString(body) {
		return fmt.Sprintf("(%d bytes, not text)", len(body))
	}
	body = env.Redactor.Redact(r.Text(body))
	if cut := shorten.To(body, maxBody); cut != body {
		return fmt.Sprintf("%s (%d bytes in all)", cut, len(body))
	}
	return body
}

type responseField struct {
	Response struct {
		RequestID string `json:"requestId"`
		URL       string `json:"url"`
		Status    int    `json:"status"`
		Body      string `json:"body"`
	} `json:"response"`
}

// AwaitResponse prints the response that --response asks for, to the first such request since an action began.
func AwaitResponse(ctx context.Context, env *contract.Env, since time.Time) (output.Result, error) {
	var masking Masking
	var found logs.Exchange
	pattern := glob.Compile(env.Settings.Response)
	err := act.Retry(ctx, 2*env.Settings.ElementTimeout(), func() error {
		for _, e := range All(env, false) {
			if e.Began.After(since) && e.Done != nil && e.Method != "OPTIONS" && pattern.MatchString(masking.Exchange(e).URL) {
				found, _ = Find(env, e.ID)
				if found = masking.Exchange(found); found.Done != nil {
					return nil
				}
			}
		}
		return act.NotYet(drivers.Errorf(codes.ExpectFailed, "the action was done, but no response that matches --response came").
			Try("network requests, to see what it sent"))
	})
	if err != nil {
		return output.Result{}, err
	}
	body, _ := found.Page.ResponseBody(ctx, found.ID)
	var data responseField
	data.Response.RequestID, data.Response.URL, data.Response.Status = found.ID, found.URL, found.Response.Status
	data.Response.Body = masking.Text(strings.ToValidUTF8(string(body), ""))
	return output.Quote(data, strings.TrimSpace(Line(env, found)+"\n"+masking.Excerpt(env, string(body)))), nil
}
