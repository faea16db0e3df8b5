package task

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/form"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
)

func sendingOn(p *page) *stored.Sending {
	s := &stored.Sending{Address: p.address, Document: p.document, Accepted: p.accepted}
	for _, c := range p.controls {
		s.Names = append(s.Names, c.Called())
	}
	return s
}

// digest is a short hash of some values, which a task's file keeps in their place.
func digest(values ...any) string { return fmt.Sprintf("%.12x", sha256.Sum256(output.Marshal(values))) }

func (r *run) checkCaptcha(p *page) error {
	if p.Captcha && !r.HasYes(stored.AskCaptcha, p.address) {
		return question(stored.AskCaptcha, "the page has a CAPTCHA, which a person must solve").About(p.address).Quoting(p.String())
	}
	return nil
}

// send presses a control that may change something, once. It needs an approval of exactly what it would send, or --irreversible allow.
func (r *run) send(ctx context.Context, p *page, w *placement, m move) error {
	lines, err := r.describeSend(ctx, p, m)
	if err = cmp.Or(err, r.checkCaptcha(p)); err != nil {
		return err
	}
	// The signature leaves out what may vary between loads, so that a second submit of the same form is recognised.
	s, approval := sendingOn(p), digest(p.identity(), m.Row, m.URL, lines)
	set := filter(r.Values, func(value stored.Value) bool { return value.Set })
	s.Signature = digest(pathOf(p.address), labelOf(m.control), p.hasDialog, set)
	repeats := slices.Contains(r.Sent, s.Signature)
	if r.TakeYes(stored.AskConfirm, approval) || (!repeats && r.maySkipApproval(p, w, m)) {
		return r.commit(ctx, p, s, m)
	}
	text := "it is ready to send this, which cannot be undone"
	switch left := r.leftOut(p, w, m); {
	case repeats:
		text = "this was sent before; sending it again may do it twice"
	case len(left) > 0:
		text += "; it would go without " + strings.Join(left, ", ")
	case slices.ContainsFunc(r.Picks, func(answer stored.Pick) bool { return answer.Topic == stored.AskConfirm }):
		text = "this is not what was approved; " + text
	case r.Allowed:
		text = "it is not certain that the goal means this; " + text
	}
	for i := range lines {
		lines[i] = shorten.To(lines[i], 400)
	}
	r.Forget(stored.AskConfirm)
	return question(stored.AskConfirm, text).About(approval).Quoting(strings.Join(lines, "\n"))
}

// maySkipApproval applies --irreversible allow. It checks the policy each time, as a task may be resumed under another one.
func (r *run) maySkipApproval(p *page, w *placement, m move) bool {
	return r.Allowed && r.isSurelyMeant(p, w, m) && CheckAllowed(r.env) == nil
}

// isSurelyMeant is true if the caller or the decider chose a submit on this page, or if every word and value of the goal fits it.
func (r *run) isSurelyMeant(p *page, w *placement, m move) bool {
	isLost := func(field form.Field) bool {
		isEmptied := field.Item.Role == "textbox" && field.Item.Value == "" && field.Value != ""
		return isEmptied && field.Secret == "" && !isField(m.control)
	}
	switch {
	case slices.ContainsFunc(w.placed, isLost):
		return false
	case m.isInformed():
		return true
	case len(r.leftOut(p, w, m)) > 0 || r.onlyLooks() || r.Search.NeedsApproval:
		return false
	case w.isEmpty() && r.isInUnnamedRecord(p, m):
		return false
	case len(r.Hints) > 0 && m.by != byHint:
		return false
	}
	names := slices.Concat(m.Sections, strings.Fields(m.Called()))
	if isField(m.control) && !w.isEmpty() {
		names = append(names, w.names(p)...)
	}
	if m.Record != nil {
		names = append(names, m.Record.Name())
	}
	// If a value has overwritten a field and the form has several buttons, the goal's verb (say "Delete") may act on the old record.
	senders := p.all(func(c *control) bool { return c.Submits && c.IsWith(m.control) })
	if len(r.Search.Replaced) > 0 && len(senders) > 1 && r.goal().Starts(m.Called()) {
		return false
	}
	// The goal's verb must be on the page, unless a hint chose the control, or the verb is "change" or the like and the goal names each field.
	unnamed := filter(w.placed, func(field form.Field) bool { return !r.goal().Has(field.Label) })
	namesEachField := w.isComplete() && !w.byPart && len(unnamed) == 0
	isPlainEdit := namesEachField && r.goal().Starts(describe.Change.Words()...)
	if isPlainEdit || m.by == byHint {
		return r.isAbout(p, names...)
	}
	return len(r.unmatchedWords(p, names...)) == 0
}

// CheckAllowed refuses --irreversible allow where the operator wants to be asked.
func CheckAllowed(env *contract.Env) error {
	rules, err := policy.Load(env.Settings, env.Runner.Commands())
	if err == nil && rules.Confirms() {
		return drivers.Errorf(codes.PolicyDenied, "the operator's policy asks for confirmation").Try("leave --irreversible allow out")
	}
	return err
}

// describeSend lists what a submit would send, for approval: its control, page and record, and every field that goes with it.
func (r *run) describeSend(ctx context.Context, p *page, m move) (lines []string, err error) {
	lines = []string{labelOf(m.control) + " on " + p.String()}
	if len(r.Search.Record) > 0 {
		lines = append(lines, "record: "+strings.Join(r.Search.Record, " | "))
	}
	for _, value := range filter(r.Values, func(value stored.Value) bool { return value.Set && value.Spent }) {
		lines = append(lines, value.Name+" (earlier): "+cmp.Or(value.Text, "[secret]"))
	}
	fields := filter(p.fieldsWith(m.control), func(c *control) bool {
		isOfOtherRow := len(m.Forms) == 0 && actsOnRecord(m.control) && c.Record != m.Record
		return !m.Loads && !isOfOtherRow
	})
	err = r.inPage(ctx, func(ctx context.Context, _ *contract.Env) error {
		sent, err := form.Describe(ctx, m.control, fields)
		for _, line := range sent {
			lines = append(lines, r.redact(line))
		}
		return err
	})
	return append(lines, r.Search.Replaced...), err
}

// commit notes on disk that a submit is under way, and then makes it.
func (r *run) commit(ctx context.Context, p *page, s *stored.Sending, m move) error {
	before := *r.Task
	before.Picks, s.Loads, s.Posts = slices.Clone(r.Picks), len(m.Forms) > 0 || m.Loads, m.Posts
	r.noteMove(p, m)
	r.Sending, r.Sent, r.before = s, append(slices.Clip(r.Sent), s.Signature), p
	var result output.Result
	err := r.save()
	if err == nil {
		result, err = r.press(ctx, m.control)
	}
	nothingSent := append(slices.Clip(notPressed), codes.FileError, codes.PolicyDenied)
	if _, landed := judge.LandedIn(result); !landed && slices.Contains(nothingSent, drivers.CodeOf(err)) {
		before.Steps, before.Trace, r.before = r.Steps, r.Trace, nil
		*r.Task = before
		return err
	}
	return r.noteRefusal(result, err)
}

// noteRefusal keeps the failure of a submit whose input landed, for the task to ask about. It returns any other error.
func (r *run) noteRefusal(result output.Result, err error) error {
	outcome, landed := judge.LandedIn(result)
	if r.Sending == nil || !landed || err == nil || drivers.CodeOf(err) == codes.GuardRefused {
		return err
	}
	failure := contract.AsFailure(err)
	if r.Sending.Failed, r.Sending.Complaint = failure.Message, r.redact(failure.Quote); !outcome.MayHaveSaved {
		r.Sent = filter(r.Sent, func(sent string) bool { return sent != r.Sending.Signature })
	}
	return nil
}

// answerDialog accepts a page's dialog once the caller has approved it, as only its text says what accepting does.
func (r *run) answerDialog(ctx context.Context, text string) error {
	if len(r.Search.Record) > 0 {
		text += "\nrecord: " + strings.Join(r.Search.Record, " | ")
	}
	approval, tab := digest(r.Search.Address, text), r.tab()
	if !r.TakeYes(stored.AskConfirm, approval) || tab == nil {
		return question(stored.AskConfirm, "the page asks this in a dialog, which continue accepts").About(approval).Quoting(r.redact(text))
	}
	if r.Sending == nil && len(r.Stages) > 0 {
		r.Sending = &stored.Sending{Address: r.Search.Address, Document: r.Search.Document, Accepted: tab.Tracker.Accepted()}
	}
	return r.noteRefusal(r.step(ctx, nil, "dialog", "accept"))
}
