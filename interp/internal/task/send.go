package task

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
	"github.com/agentbrowser/agent-browser/interp/internal/policy"
)

// sending is a submit, with the page as it was before.
type sending struct {
	Signature, Address, Document string
	Button                       mark
	// Fields are the names of the form's fields, and Values what was put in them.
	Fields []string
	Values []Value
	// Shown counts how often the page showed each value.
	Shown                                map[string]int
	Messages, Invalid, Buttons, Troubles []string
	Accepted                             int
	// GoesOn says that it is not the form's last step, and Posts that a page which follows came by a write.
	GoesOn, Posts bool
	// Affirmed says that the page's "Are you sure?" has been answered, and Reloaded that the page has been loaded anew.
	Affirmed, Reloaded bool
	// Failed is what the site refused. Unseen says that the browser was lost before the outcome could be seen.
	Failed string
	Unseen bool
}

func (r *run) setValues() []Value {
	return slices.DeleteFunc(slices.Clone(r.Values), func(value Value) bool { return !value.Set })
}

func (r *run) sendingOf(p *page, w *work) *sending {
	s := &sending{Address: p.address, Document: p.document, Values: r.setValues(), Shown: map[string]int{}, Invalid: p.invalid,
		Accepted: p.accepted, Troubles: troublesOn(p, nil)}
	for _, value := range r.Values {
		s.Shown[value.Name] = mentions(p, value.Text)
	}
	for _, message := range p.messages {
		s.Messages = append(s.Messages, message.Text)
	}
	for _, c := range p.controls {
		if c.Role == "button" && !c.Blocked {
			s.Buttons = append(s.Buttons, c.called())
		}
	}
	if w.button != nil {
		s.Button, s.Posts = p.markOf(w.button, w.within), w.button.Posts
	}
	if w.form != nil {
		for _, field := range w.form.fields {
			s.Fields = append(s.Fields, field.called())
		}
	}
	return s
}

// describeSend is what the caller is asked to approve: the button, its page, and what the fields hold.
func (r *run) describeSend(p *page, w *work) string {
	what := "Enter"
	if w.button != nil {
		what = (&work{button: w.button}).String()
	}
	lines := []string{fmt.Sprintf("%s on %.70q, %.100s", what, p.title, p.address)}
	for _, value := range r.setValues() {
		field, text := value.Name, cmp.Or(value.Text, "[secret]")
		if found := w.fields[value.Name]; len(found) == 1 {
			field = found[0].called()
		}
		lines = append(lines, fmt.Sprintf("%.40s: %.60s", field, text))
	}
	return strings.Join(lines, "\n")
}

// send submits a work, once. It asks first, unless that is only a login, a search or a form's next step.
func (r *run) send(ctx context.Context, p *page, w *work, goesOn bool) error {
	s, shown := r.sendingOf(p, w), r.describeSend(p, w)
	// The signature leaves out what a page may vary, so that a form which comes back is known.
	s.GoesOn, s.Signature = goesOn, digest([]any{pathOf(p.address), s.Button, s.Fields, s.Values})
	on, words := w.button, []string{"click", ""}
	if on == nil {
		if on = p.marked(r.Search.Last); on == nil || r.Search.SavedItself != nil || !on.isSearchBox() && on.Role != "textbox" {
			// Nothing is left to press.
			r.Sending = cmp.Or(r.Search.SavedItself, s)
			return nil
		}
		words = []string{"press", "Enter"}
	}
	if p.captcha && !r.hasYes(askCaptcha, p.address) {
		return &Question{Kind: askCaptcha, Subject: p.address, Text: "the page has a CAPTCHA, which a person must solve", Quote: p.address}
	}
	if words[0] == "press" {
		if _, err := r.step(ctx, on, "focus", on.target()); err != nil {
			return err
		}
		on = nil
	} else {
		words[1] = on.target()
	}
	if r.onlyShows(w) && !slices.Contains(r.Search.Seen, s.Signature) {
		r.Search.Seen = append(r.Search.Seen, s.Signature)
		wantedToWrite, err := r.try(ctx, on, words...)
		if s.GoesOn = goesOn || w.button != nil && w.button.isNext(); err == nil && !wantedToWrite || isHeld(err) {
			r.Sending = s
		}
		return err
	}
	repeats := slices.Contains(r.Sent, s.Signature)
	unasked := r.goal.intent == signIn && w.fit >= sure || r.Search.Anchored && r.goal.intent == signIn && !r.Search.Doubtful ||
		goesOn && r.isEarlyStep(p, w) || r.mayGoUnasked() && !r.Search.Doubtful
	if approved := r.takeYes(askConfirm, s.Signature); !approved && (repeats || !unasked) {
		text := "it is ready to send this, which cannot be undone"
		if repeats {
			text = "this was sent before; sending it again may do it twice"
		}
		return &Question{Kind: askConfirm, Subject: s.Signature, Text: text, Quote: shown}
	}
	return r.commit(ctx, s, on, words...)
}

// digest stands for a value in a task's file.
func digest(value any) string { return fmt.Sprintf("%x", sha256.Sum256(output.Marshal(value))) }

// commit notes on disk that a submit is under way, and then makes it.
func (r *run) commit(ctx context.Context, s *sending, on *control, words ...string) error {
	sent, before := r.Sent, r.Sending
	r.Sending, r.Sent = s, append(slices.Clip(sent), s.Signature)
	if err := r.store.Save(r.Task); err != nil {
		r.Sending, r.Sent = before, sent
		return err
	}
	result, err := r.step(ctx, on, words...)
	// These say that the click was not made.
	if slices.Contains([]drivers.Code{codes.NotVisible, codes.NotActionable, codes.Covered, codes.PolicyDenied}, drivers.CodeOf(err)) {
		r.Sending, r.Sent = before, sent
	}
	return s.noteRefusal(result, err)
}

// noteRefusal keeps the verdict of a submit that landed and failed, for the task to ask about.
func (s *sending) noteRefusal(result output.Result, err error) error {
	if _, landed := command.LandedIn(result); !landed || err == nil || drivers.CodeOf(err) == codes.GuardRefused {
		return err
	}
	failure := command.UsageFailure(err)
	s.Failed = cmp.Or(failure.Quote, failure.Message)
	return nil
}

// onlyShows reports whether a work looks like a search, or a step that the page takes by itself. It is then sent with writes refused.
func (r *run) onlyShows(w *work) bool {
	if w.button != nil && len(w.button.name.verbs().without(list("apply submit view"))) > 0 {
		return false
	}
	return r.goal.intent == reach && w.form != nil && !w.form.Posts || w.button != nil && w.button.isNext() && !w.button.Submits
}

// isEarlyStep reports whether a form's "Next" surely is not its last. "Continue" often is, and money is never risked.
func (r *run) isEarlyStep(p *page, w *work) bool {
	money := list("card cc cvc cvv iban amount")
	if r.goal.verbs.hasAny(list("pay send transfer donate delete")) || w.button == nil ||
		w.form != nil && slices.ContainsFunc(w.form.fields, func(c *control) bool { return c.words().hasAny(money) }) {
		return false
	}
	if counted := regexp.MustCompile(`(?i)\b(?:step|part) (\d) ?(?:of|/) ?(\d)\b`).FindStringSubmatch(p.text); counted != nil {
		return counted[1] < counted[2]
	}
	return w.button.name.has("next")
}

// mayGoUnasked is checked at each submit, as a task may be resumed under another policy.
func (r *run) mayGoUnasked() bool { return r.Allowed && CheckAllowed(r.env) == nil }

// CheckAllowed refuses --irreversible allow where the operator wants to be asked.
func CheckAllowed(env *command.Env) error {
	rules, err := policy.Load(env.Settings, env.Runner.Commands())
	if err == nil && rules.Confirms() {
		return drivers.Errorf(codes.PolicyDenied, "the operator's policy asks for confirmation").Try("leave --irreversible allow out")
	}
	return err
}

// asksIfSure reports whether a page's question is only about what has been approved, and offers nothing more.
func (r *run) asksIfSure(text string) bool {
	for line := range strings.Lines(text) {
		asked := wordsOf(line)
		if strings.Contains(line, "?") && (asked.hasAny(list("sure really confirm proceed")) || asked.hasAny(r.goal.verbs) ||
			asked.within(list("continue ok"))) || asked.has("undone") {
			return true
		}
	}
	return false
}

// answerDialog accepts the "Are you sure?" of an approved submit, and dismisses one that comes after it.
func (r *run) answerDialog(ctx context.Context, text string) error {
	if s := r.Sending; s != nil && !s.Affirmed && slices.Contains(r.Sent, s.Signature) && !goodNews().MatchString(text) {
		if r.readGoal(); !r.asksIfSure(text) {
			return &Question{Kind: askStuck, Text: "the page asks something in a dialog", Quote: text}
		}
		s.Affirmed = true
		return r.commit(ctx, s, nil, "dialog", "accept")
	}
	_, err := r.step(ctx, nil, "dialog", "dismiss")
	return err
}
