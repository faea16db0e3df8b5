package task

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
)

// signInForm returns the fields and the button of a form that has one password field, perhaps one other for text, and a button that is
// called "Sign in" or the like. In a language that is not known, the fields must say what they are for.
func (p *page) signInForm() (fields []*control, button *control) {
	for _, button := range p.all(func(c *control) bool { return c.Role == "button" && (c.Submits || describe.SignIn.Names(c.Called())) }) {
		fields = p.all(func(c *control) bool { return describe.TakesText(c) && c.IsWith(button) })
		if last := len(fields) - 1; last < 0 || last > 1 || !fields[last].Password || last == 1 && fields[0].Password {
			continue
		}
		isMarked := slices.Contains(fields[0].Hints, "username") && slices.Contains(fields[len(fields)-1].Hints, "current-password")
		if isMarked || describe.SignIn.Names(button.Called()) {
			return fields, button
		}
	}
	return nil, nil
}

func (r *run) wantsSignIn() bool { return r.goal().Starts(describe.SignIn.Words()...) }

// login returns the secret that is called password, with the value that is called username, until they have been sent.
func (r *run) login() []stored.Value {
	login := only(r.Values, func(value stored.Value) bool {
		return !value.Spent && (strings.EqualFold(value.Name, "username") || strings.EqualFold(value.Name, "password") && value.Secret != "")
	})
	if !slices.ContainsFunc(login, func(value stored.Value) bool { return value.Secret != "" }) {
		return nil
	}
	return login
}

// linkToLogin returns the page's way to its sign-in form, if the task is to sign in.
func (r *run) linkToLogin(p *page) *control {
	links := p.all(func(c *control) bool { return describe.SignIn.Names(c.Called()) && !c.Submits && !isHidden(c) })
	if len(links) == 0 || slices.ContainsFunc(r.Search.Names, describe.SignIn.Names) || !r.wantsSignIn() && len(r.login()) < 2 {
		return nil
	}
	return links[0]
}

// loginOn places values in a page's sign-in form: the login, those that its labels name or, for a goal that is to sign in, any.
// It returns nil if there is no such form, or if a value is missing and the task has other things to do.
func (r *run) loginOn(p *page, isStuck bool) *work {
	fields, button := p.signInForm()
	if fields == nil || !describe.SignIn.Names(button.Called()) && !r.wantsSignIn() && !isStuck {
		return nil
	}
	w := &work{}
	for _, field := range fields {
		isOfKind := func(value stored.Value) bool { return !value.Spent && (value.Secret != "") == field.Password }
		isLabelled := func(value stored.Value) bool { return slices.Contains(p.place(value).placed, valueIn(value, field)) }
		fitting := slices.Concat(only(r.login(), isOfKind), only(only(r.Values, isOfKind), isLabelled))
		if any := only(r.Values, isOfKind); len(any) == 1 && r.wantsSignIn() {
			fitting = any
		}
		if len(fitting) > 0 {
			w.placed = append(w.placed, valueIn(fitting[0], field))
		} else if field.Password || field.Value == "" {
			w.missing = append(w.missing, stored.Value{Name: field.Called()})
		}
	}
	if !w.isWhole() && !r.wantsSignIn() && (!isStuck || len(p.controls) > maxWays/2) {
		return nil
	}
	return w
}

// signIn sends a login. That needs no approval if its button says what it does; a form that deletes an account has the same fields.
func (r *run) signIn(ctx context.Context, p *page, w *work) error {
	if !w.isWhole() {
		return question(stored.AskLogin, "the site wants a login").Quoting(p.String())
	}
	if filled, err := r.fill(ctx, p, w); filled || err != nil || r.checkCaptcha(p) != nil {
		return cmp.Or(err, r.checkCaptcha(p))
	}
	_, button := p.signInForm()
	shown := labelOf(button) + " on " + p.String()
	if !describe.SignIn.Names(button.Called()) && !r.TakeYes(stored.AskConfirm, digest(shown)) {
		return question(stored.AskConfirm, "it is ready to send the login, if this button signs in").About(digest(shown)).Quoting(shown)
	}
	s := sendingOn(p)
	s.SignsIn = true
	return r.commit(ctx, p, s, move{button, byForm})
}

// judgeSignIn ends a stage that was only to sign in, on evidence. Any other goes on from where it was going.
func (r *run) judgeSignIn(ctx context.Context, p *page) error {
	s, evidence := r.Sending, stored.Evidence{Quote: p.Title}
	r.spendSet()
	cameStraight := len(only(r.Search.Names, describe.SignIn.Names)) == len(r.Search.Names)
	r.Search.Names, r.Search.Led = append(r.Search.Names, describe.SignIn.Words()...), false
	switch start := pathOf(r.Search.Start); {
	case p.has(func(c *control) bool { return c.Password }):
		r.Sending = nil
		return question(stored.AskLogin, "the site still wants a login").Quoting(p.String() + "\n" + r.news(p))
	case !r.wantsSignIn() || len(r.unmet(p, hostOf(p.address))) > 0:
		if r.Sending, r.before = nil, nil; cameStraight && p.isOpen(s) && start != pathOf(s.Address) && start != pathOf(p.address) {
			return r.open(ctx, r.Search.Start)
		}
		return nil
	case r.isChecked():
		evidence = r.findEvidence(ctx, p)
	case p.isOpen(s) && p.has(func(c *control) bool {
		return describe.SignOut.Names(c.Called()) && !slices.Contains(s.Names, c.Called())
	}):
		evidence.Reason = "the site now offers to sign out"
	case p.isOpen(s) && r.peek(ctx, r.Search.Opened).isPast(s, r.Search.Opened):
		evidence.Reason = "the address that asked for a login now opens"
	case r.believes(ctx, p, "Does the page show that the user is signed in?"):
		evidence.Reason = "the decider takes the page to say so"
	}
	if evidence.Reason == "" {
		return r.askIfDone(p, "it has given the login, and nothing shows for certain that the site took it")
	}
	r.EndStage(evidence)
	return nil
}

// isOpen is false of an error, and of a page that may want a second factor: it has an empty field, and little else.
func (p *page) isOpen(s *stored.Sending) bool {
	isEmpty := func(c *control) bool { return describe.TakesText(c) && c.Value == "" && !describe.IsSearchBox(c) }
	return p.status < 400 && (!p.has(isEmpty) || len(p.controls) > len(s.Names)+2) && !p.has(func(c *control) bool { return c.Password })
}

// isPast is true if an address that led to the login now opens itself. One that leads elsewhere may lead to "Account locked".
func (p *page) isPast(s *stored.Sending, address string) bool {
	return p != nil && p.isOpen(s) && pathOf(p.address) == pathOf(address) && pathOf(address) != pathOf(s.Address)
}
