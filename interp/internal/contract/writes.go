package contract

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/writes"
)

// Sender is a command that sends a request by itself, where the session's gate does not see it.
type Sender interface {
	// Request is what it would send while the tab is at an address.
	Request(page string) drivers.Request
}

// SendsWrite reports whether a step itself sends a request that writes, as fetch can.
func SendsWrite(step *Step) bool {
	sender, sends := step.Command.(Sender)
	return sends && writes.IsWrite(sender.Request(""))
}

// WriteRule says what becomes of a request that the step sends by itself: the tighter of its own rule and its session's,
// and whether the request is one that a rule is for.
func (e *Env) WriteRule(request drivers.Request) (rule policy.Ruling, isWrite bool) {
	rule, safe := e.OnWrites, writes.Addresses(e.Settings.SafeAddresses)
	if s := e.Running(); s != nil {
		if ofSession, itsSafe := s.WriteRule(); ofSession != policy.Allow {
			rule, safe = max(rule, ofSession), itsSafe
		}
	}
	return rule, writes.IsWrite(request) && !safe.Has(request)
}

// ShownRequest is a request that has not been sent, with its credentials masked.
type ShownRequest struct {
	Method string         `json:"method"`
	URL    string         `json:"url"`
	Fields []writes.Field `json:"fields"`
	// PartlyKnown says that the browser does not tell all of its body.
	PartlyKnown bool `json:"partlyKnown,omitempty"`
}

// Heading is the request without its fields.
func (r ShownRequest) Heading() string { return r.Method + " " + r.URL }

func (r ShownRequest) String() string {
	lines := append([]string{r.Heading()}, SpellFields(r.Fields)...)
	if r.PartlyKnown {
		lines = append(lines, "  (and content that the browser does not show, such as a file's)")
	}
	return strings.Join(lines, "\n")
}

// Whatever is left out of a question is counted in it.
const (
	maxFields      = 100
	maxValueLength = 1000
)

// SpellFields gives each field one indented line, and the empty ones one together. Their secrets must have been redacted.
func SpellFields(fields []writes.Field) (lines []string) {
	oneLine := func(text string) string {
		if cut := shorten.To(text, maxValueLength); cut != text {
			text = fmt.Sprintf("%s (%d characters in all)", cut, utf8.RuneCountInString(text))
		}
		return strings.NewReplacer("\r\n", `\n`, "\n", `\n`, "\r", `\n`).Replace(text)
	}
	var empty []string
	for _, field := range fields {
		if field.Value == "" {
			empty = append(empty, field.Name)
		} else {
			lines = append(lines, "  "+oneLine(field.Name)+": "+oneLine(field.Value))
		}
	}
	if more := len(lines) - maxFields; more > 0 {
		lines = append(lines[:maxFields], fmt.Sprintf("  … and %d more fields", more))
	}
	if len(empty) > 0 {
		lines = append(lines, "  (empty: "+oneLine(strings.Join(empty, ", "))+")")
	}
	return lines
}

// SpellRequests spells each request with its fields.
func SpellRequests(shown []ShownRequest) string {
	var texts []string
	for _, request := range shown {
		texts = append(texts, request.String())
	}
	return strings.Join(texts, "\n")
}

type requestsField struct {
	Requests []ShownRequest `json:"requests"`
}

// RefusedWrites is the failure of a step that would have sent them.
func RefusedWrites(shown []ShownRequest, why session.Refusal) (output.Result, error) {
	failure := drivers.Errorf(codes.PolicyDenied, "the session is read-only, so this was not sent").
		Try("tell the person what it would send; if it only reads or signs in, the operator can add its address to safeAddresses")
	switch why {
	case session.OnlyReading:
		failure = OnlyReads("send a request that writes")
	case session.GivenUp:
		failure.Message = "this was not sent, as it needs confirmation and the page did not wait for that"
	case session.Denied:
	}
	return output.Done(requestsField{shown}), failure.Quoting(SpellRequests(shown))
}
