package task

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/decide"
	"github.com/agentbrowser/agent-browser/interp/internal/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/spelling"
)

// formIn returns the form that was sent, if the page still has it.
func (s *sending) formIn(p *page) *pageForm {
	for _, form := range p.forms {
		var names []string
		for _, field := range form.fields {
			names = append(names, field.called())
		}
		if len(s.Fields) > 0 && words(s.Fields).shareIn(names) > 0.7 {
			return form
		}
	}
	return nil
}

// newButton returns a button that the submit has brought up.
func (s *sending) newButton(p *page, wanted func(*control) bool) *control {
	return p.find(func(c *control) bool {
		return c.Role == "button" && c.isFree() && !c.Furniture && len(c.name) > 0 && wanted(c) &&
			(!slices.Contains(s.Buttons, c.called()) || c.InPopup && p.markOf(c, s.Button.Within) != s.Button)
	})
}

// judge looks for what came of a submit, for a while, and asks if it cannot tell.
func (r *run) judge(ctx context.Context, p *page) (err error) {
	s := r.Sending
	if r.takeYes(string(decide.Done), "") {
		r.endStage(Evidence{Reason: "you have said that it is done", Sent: true})
		return nil
	}
	for deadline := time.Now().Add(settle.Restless); ; {
		if settled, err := r.conclude(ctx, p); settled || err != nil {
			return err
		}
		if s.Unseen || r.goal.intent == reach && r.Search.Doubtful || time.Now().After(deadline) {
			break
		}
		if err = r.inPage(ctx, func(ctx context.Context, env *command.Env) error {
			// A page that never falls idle is looked at all the same.
			ctx, cancel := context.WithTimeout(ctx, settle.NetworkIdle)
			defer cancel()
			_ = env.Tab.AwaitIdle(ctx, settle.NetworkIdle/2)
			return nil
		}); err == nil {
			p, err = r.observe(ctx)
		}
		if err != nil {
			return err
		}
		r.Search.Address = p.address
	}
	checks := r.isLastStage() && r.DoneWhen != ""
	if wrote := p.accepted > s.Accepted || p.document != s.Document; r.goal.intent == change && wrote && !s.Reloaded && !checks {
		s.Reloaded = true
		_, err := r.step(flow.Into(ctx, &flow.Recording{}), nil, "open", "--force", "--", s.Address)
		return err
	}
	if !checks && !s.Unseen && !s.GoesOn && r.believes(ctx, p, "The form was sent. Does the page show that the goal has been reached?", 0.5) {
		r.endStage(Evidence{Reason: "the decider takes the page to say so", Quote: p.title, Sent: true})
		return nil
	}
	text := "it was sent, and the page does not say whether that worked"
	if r.goal.intent == reach && r.Search.Doubtful {
		text = "it has searched here, which may not be the place that you mean; is it?"
	}
	if checks {
		text = "it was sent, and --done-when does not hold"
	}
	if s.Unseen {
		text = "the browser was lost as it was being sent, so it may or may not have arrived"
	}
	if !r.isLastStage() {
		text = fmt.Sprintf("on the way, at %.60q: %s", r.goal.text, text)
	}
	return &Question{Kind: string(decide.Done), Text: text,
		Quote: strings.TrimSpace(s.newTrouble(p) + "\n" + p.title + "\n" + p.address)}
}

// conclude acts on a page that shows the outcome of a submit, and reports whether this one does.
func (r *run) conclude(ctx context.Context, p *page) (settled bool, err error) {
	s, g := r.Sending, r.goal
	good, bad := s.news(p)
	if s.Unseen {
		good, bad = "", ""
	}
	wrote, form := p.accepted > s.Accepted || p.document != s.Document, s.formIn(p)
	if !wrote && !s.Affirmed && slices.Contains(r.Sent, s.Signature) && !s.GoesOn {
		asks := s.newButton(p, func(c *control) bool {
			return c.InPopup && !c.name.has("cancel") && c.name.within(list("yes ok confirm i m am sure it"), g.verbs, g.nouns)
		})
		wantsMore := slices.ContainsFunc(p.forms, func(f *pageForm) bool { return f.fields[0].InPopup && f != form })
		if asks != nil && r.asksIfSure(p.text) && !wantsMore {
			s.Affirmed = true
			return true, r.commit(ctx, s, asks, "click", asks.target())
		}
	}
	// "No results" is a search's answer, not a refusal.
	if bad != "" && (g.intent != reach || s.Failed != "" || len(p.invalid) > 0) {
		r.Sending = nil
		return true, &Question{Kind: askRejected, Text: "the site did not accept it", Quote: fmt.Sprintf("%.400s", bad)}
	}
	if r.isLastStage() && r.DoneWhen != "" && !s.GoesOn && r.holds(ctx) {
		r.endStage(Evidence{Reason: "--done-when holds", Sent: true})
		return true, nil
	}
	if s.Unseen {
		return false, nil
	}
	further := s.newButton(p, func(c *control) bool {
		return list("confirm finish pay place complete").has(c.name[0]) || good == "" && (c.isNext() && c.Submits ||
			g.intent == other && g.verbs.has(c.name[0]) || c.name[0] == "yes" || c.name[0] != "done" && finalWords.has(c.name[0]))
	})
	moved := form == nil && (len(s.Fields) > 0 || wrote || further != nil)
	if g.intent == reach {
		moved = p.address != s.Address || p.document != s.Document || moved
	}
	if s.GoesOn && moved || further != nil && moved && g.intent != reach && g.intent != signIn {
		r.eachValue(func(value *Value) { value.Spent, value.Set = value.Spent || value.Set, false })
		r.Sending, r.Base, r.Search.Anchored, r.Search.Refilled = nil, r.Recording.Clone(), g.intent != reach, false
		r.Search.Here = route{Address: p.address, Fit: 1, Used: r.Search.Here.Used}
		// A button that says more than the goal does may be another matter.
		if further != nil && !s.GoesOn && !further.name.within(list("confirm finish complete submit"), nextWords, g.verbs, g.nouns) {
			r.Search.Doubtful = true
		}
		return true, nil
	}
	if s.GoesOn || r.isLastStage() && r.DoneWhen != "" || further != nil && g.intent != reach && g.intent != signIn {
		return false, nil
	}
	evidence, belief := r.weigh(p, form, good, wrote, moved)
	if belief < r.threshold(decide.Done) {
		return false, nil
	}
	r.note(Entry{Kind: string(decide.Done), Text: evidence.Reason, By: builtin, Options: []Choice{{Label: "yes", Probability: belief}}})
	evidence.Sent = true
	r.endStage(evidence)
	return true, nil
}

// weigh returns the best evidence that a submit has done its work, and how far it can be believed.
func (r *run) weigh(p *page, form *pageForm, good string, wrote, moved bool) (Evidence, float64) {
	s := r.Sending
	asksForLogin := p.find(func(c *control) bool {
		return c.isField() && c.isFree() &&
			(c.Password || c.words().hasAny(list("otp passcode 2fa verification")) || slices.Contains(c.Hints, "one-time-code"))
	}) != nil
	switch r.goal.intent {
	case signIn:
		offersWayOut := p.find(func(c *control) bool { return c.name.has("signout") }) != nil
		if asksForLogin || !wrote || p.captcha || s.newTrouble(p) != "" && !offersWayOut {
			return Evidence{}, 0
		}
		return Evidence{Reason: "the login was accepted", Quote: p.title}, 0.9
	case reach:
		// Nobody has confirmed a search, so one in a form that fitted only in part is not believed.
		if r.Search.Doubtful {
			return Evidence{}, 0
		}
		redrawn := slices.ContainsFunc(s.Values, func(value Value) bool { return mentions(p, value.Text) != s.Shown[value.Name] })
		if !moved && !redrawn || p.isLogin() || p.isMissing() {
			return Evidence{}, 0
		}
		return Evidence{Reason: "the page shows the outcome", Quote: p.title}, 0.9
	}
	holds := func(value Value) bool {
		on, isSwitch := spelling.Switch(value.Text)
		return form != nil && slices.ContainsFunc(r.fieldsFor(value, form, 0), func(field candidate) bool {
			if describe.IsToggle(&field.Item) {
				return field.Empty == (isSwitch && !on)
			}
			return sameText(field.Value, value.Text)
		})
	}
	// A value that is still in its field may only be echoed by a preview.
	shown := slices.IndexFunc(s.Values, func(value Value) bool { return mentions(p, value.Text) > s.Shown[value.Name] && !holds(value) })
	switch {
	case p.isLogin() || p.captcha && good == "":
	case good != "" && (wrote || moved):
		return Evidence{Reason: "the page says so", Quote: good}, 0.95
	case !wrote, s.newTrouble(p) != "" && !s.Reloaded, len(wordsOf(s.Button.Name)) > 0 && nextWords.has(wordsOf(s.Button.Name)[0]):
	case s.Reloaded && len(s.Values) > 0 && !slices.ContainsFunc(s.Values, func(value Value) bool { return !holds(value) }):
		return Evidence{Reason: "the page has the values after a reload", Quote: p.title}, 0.95
	case shown >= 0 && !wordsOf(p.title, p.heading).without(wordsOf(s.Values[shown].Text)).hasAny(list("preview review error")):
		return Evidence{Reason: "the site took it, and the page now shows the value of " + s.Values[shown].Name, Quote: p.title}, 0.9
	case len(s.Values) == 0 && s.Button.Role != "" && p.marked(s.Button) == nil && (s.Posts || p.accepted > s.Accepted):
		return Evidence{Reason: "the site took it, and no longer offers it", Quote: p.title}, 0.85
	}
	return Evidence{}, 0
}
