package task

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
)

// signInForm finds a form with one password field, at most one text field before it, and a button called "Sign in" or the like.
// If the button's name is in an unknown language, the fields must be marked as username and current-password.
func (p *page) signInForm() (fields []*control, button *control) {
	for _, button := range p.all(func(c *control) bool { return c.Role == "button" && (c.Submits || describe.SignIn.Names(c.Called())) }) {
		fields = p.all(func(c *control) bool { return describe.TakesText(c) && c.IsWith(button) })
		isPasswordOnly := len(fields) == 1 && fields[0].Password
		isNameAndPassword := len(fields) == 2 && !fields[0].Password && fields[1].Password
		if !isPasswordOnly && !isNameAndPassword {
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
	login := filter(r.Values, func(value stored.Value) bool {
		isPassword := strings.EqualFold(value.Name, "password") && value.Secret != ""
		return !value.Spent && (isPassword || strings.EqualFold(value.Name, "username"))
	})
	if !slices.ContainsFunc(login, func(value stored.Value) bool { return value.Secret != "" }) {
		return nil
	}
	return login
}

// linkToLogin returns the link to the page's sign-in form, if the task is to sign in and has not followed such a link yet.
func (r *run) linkToLogin(p *page) *control {
	links := p.all(func(c *control) bool { return describe.SignIn.Names(c.Called()) && !c.Submits && !isHidden(c) })
	alreadyFollowed := slices.ContainsFunc(r.Search.Names, describe.SignIn.Names)
	if len(links) == 0 || alreadyFollowed {
		return nil
	}
	if hasNameAndPassword := len(r.login()) >= 2; !hasNameAndPassword && !r.wantsSignIn() {
		return nil
	}
	return links[0]
}

// loginOn places values in a page's sign-in form: the login, those that its labels name or, for a goal that is to sign in, any.
// It returns nil if there is no such form, or if a value is missing and the task has other things to do.
func (r *run) loginOn(p *page, isStuck bool) *placement {
	fields, button := p.signInForm()
	if fields == nil {
		return nil
	}
	if !describe.SignIn.Names(button.Called()) && !r.wantsSignIn() && !isStuck {
		return nil
	}
	w := &placement{}
	for _, field := range fields {
		isOfKind := func(value stored.Value) bool { return !value.Spent && (value.Secret != "") == field.Password }
		isLabelled := func(value stored.Value) bool { return slices.Contains(p.place(value).placed, valueIn(value, field)) }
		fitting := slices.Concat(filter(r.login(), isOfKind), filter(filter(r.Values, isOfKind), isLabelled))
		if any := filter(r.Values, isOfKind); len(any) == 1 && r.wantsSignIn() {
			fitting = any
		}
		if len(fitting) > 0 {
			w.placed = append(w.placed, valueIn(fitting[0], field))
		} else if field.Password || field.Value == "" {
			w.missing = append(w.missing, stored.Value{Name: field.Called()})
		}
	}
	hasOtherRoutes := !isStuck || len(p.controls) > maxRoutes/2
	if !w.isComplete() && !r.wantsSignIn() && hasOtherRoutes {
		return nil
	}
	return w
}

// signIn fills in and submits a login. Unless the button is called "Sign in" or the like, it asks for approval: a form that
// deletes an account has the same fields.
func (r *run) signIn(ctx context.Context, p *page, w *placement) error {
	if !w.isComplete() {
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

// judgeSignIn checks the page after a login was submitted. A stage whose whole goal was to sign in ends if there is evidence.
// Any other stage goes on, from its start address if the login interrupted the visit to that.
func (r *run) judgeSignIn(ctx context.Context, p *page) error {
	s, evidence := r.Sending, stored.Evidence{Quote: p.Title}
	r.spendSet()
	cameStraight := len(filter(r.Search.Names, describe.SignIn.Names)) == len(r.Search.Names)
	r.Search.Names, r.Search.CallerChose = append(r.Search.Names, describe.SignIn.Words()...), false
	switch start := pathOf(r.Search.Start); {
	case p.has(func(c *control) bool { return c.Password }):
		r.Sending = nil
		return question(stored.AskLogin, "the site still wants a login").Quoting(p.String() + "\n" + r.newLines(p))
	case !r.wantsSignIn() || len(r.unmatchedWords(p, hostOf(p.address))) > 0:
		r.Sending, r.before = nil, nil
		startIsElsewhere := start != pathOf(s.Address) && start != pathOf(p.address)
		if cameStraight && p.isPastLogin(s) && startIsElsewhere {
			return r.open(ctx, r.Search.Start)
		}
		return nil
	case r.hasDoneWhen():
		evidence = r.findEvidence(ctx, p)
	case p.isPastLogin(s) && p.has(func(c *control) bool {
		return describe.SignOut.Names(c.Called()) && !slices.Contains(s.Names, c.Called())
	}):
		evidence.Reason = "the site now offers to sign out"
	case p.isPastLogin(s) && r.peek(ctx, r.Search.Opened).opensWithoutLogin(s, r.Search.Opened):
		evidence.Reason = "the address that asked for a login now opens"
	case r.deciderSaysYes(ctx, p, "Does the page show that the user is signed in?"):
		evidence.Reason = "the decider takes the page to say so"
	}
	if evidence.Reason == "" {
		return r.askIfDone(p, "it has given the login, and nothing shows for certain that the site took it")
	}
	r.EndStage(evidence)
	return nil
}

// isPastLogin is false for an HTTP error, a page with a password field, and one that may want a second factor: it has an empty
// field and few other controls.
func (p *page) isPastLogin(s *stored.Sending) bool {
	isEmpty := func(c *control) bool { return describe.TakesText(c) && c.Value == "" && !describe.IsSearchBox(c) }
	mayWantSecondFactor := p.has(isEmpty) && len(p.controls) <= len(s.Names)+2
	return p.status < 400 && !mayWantSecondFactor && !p.has(func(c *control) bool { return c.Password })
}

// opensWithoutLogin is true if an address that redirected to the login now loads itself. A redirect elsewhere does not count, as it
// may lead to "Account locked".
func (p *page) opensWithoutLogin(s *stored.Sending, address string) bool {
	return p != nil && p.isPastLogin(s) && pathOf(p.address) == pathOf(address) && pathOf(address) != pathOf(s.Address)
}
