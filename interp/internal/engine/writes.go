package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
)

// guardWrites gives a session the step's rule on writes, if that is tighter than its own.
func guardWrites(ctx context.Context, env *contract.Env) error {
	if env.OnWrites != policy.Allow {
		if err := env.Need(drivers.HoldingRequests); err != nil {
			return err
		}
	}
	return env.Session.GuardWrites(ctx, env.OnWrites, env.Settings.SafeAddresses)
}

// requestOf returns the request that a step sends by itself, and not through the browser. s may be nil.
func requestOf(step *contract.Step, s *session.Session) (request drivers.Request, sends bool) {
	sender, sends := step.Command.(contract.Sender)
	if !sends {
		return request, false
	}
	var page string
	if s != nil && s.Active() != nil {
		page = s.Active().URL()
	}
	return sender.Request(page), true
}

// operatesPage is true of a step that does something in the page that is there, and so may make it write.
func operatesPage(step *contract.Step) bool {
	traits := step.Traits()
	mayChange := traits.Acts || slices.Contains(step.Effects(), cli.Interact) || slices.Contains(step.Effects(), cli.Eval)
	return traits.UsesPage && !traits.Opens && mayChange
}

// applyReadOnly refuses a page's writes from the first step that acts in it and may only read. That holds until the page is left, or
// until a step that may write acts in it. A page that is only opened may send what it likes, as many fetch their content by POST.
func applyReadOnly(ctx context.Context, env *contract.Env, step *contract.Step) error {
	isReading, traits := env.Scope.ReadOnly(), step.Traits()
	if !isReading || traits.Opens {
		env.Session.EndReading()
	}
	switch {
	case !operatesPage(step):
		return nil
	case isReading:
		return env.Tab.RefuseWrites(ctx)
	case traits.ReplacesPage:
		return nil
	}
	return env.Tab.AllowWrites(ctx)
}

// withOwnWrites fails a step whose write the gate has stopped. It is for a step that is no action, and so gets no verdict.
func (r *runner) withOwnWrites(env *contract.Env, step *contract.Step, result output.Result, err error) (output.Result, error) {
	if code := drivers.CodeOf(err); operatesPage(step) || code == codes.ConfirmationRequired || code == codes.GuardRefused {
		if stopped, refusal := r.CheckGate(env, true); refusal != nil {
			return result.Then(stopped), refusal
		}
	}
	return result, err
}

// CheckGate implements contract.Runner.
func (r *runner) CheckGate(env *contract.Env, unfinished bool) (output.Result, error) {
	s := env.Tab.Session()
	if refused := s.TakeRefused(); len(refused) > 0 {
		var shown []contract.ShownRequest
		for _, write := range refused {
			shown = append(shown, requests.Show(env, write.Outgoing))
		}
		return contract.RefusedWrites(shown, refused[0].Why)
	}
	held := s.TakeHeld(r.dropHeld)
	if held == nil {
		return output.Result{}, nil
	}
	a := &approval{step: r.lastStepIn(env), scope: env.Scope, held: held, unfinished: unfinished}
	for _, request := range held.Requests {
		a.shown = append(a.shown, requests.Show(env, request))
	}
	a.subject = subject{text: contract.SpellRequests(a.shown), digest: digestOf(a.shown)}
	return r.ask(env, a)
}

// digestOf is the same for requests that a page makes again. Their tokens are masked, and their order is ignored, as a browser
// does not keep it among requests that are sent together.
func digestOf(shown []contract.ShownRequest) [sha256.Size]byte {
	var each []string
	for _, request := range shown {
		each = append(each, string(output.Marshal(request)))
	}
	slices.Sort(each)
	return sha256.Sum256(output.Marshal(each))
}

// maxBackground is how many of a page's own writes a step lists.
const maxBackground = 3

func withBackground(result output.Result, stopped []string) output.Result {
	if len(stopped) == 0 {
		return result
	}
	listed := slices.Clone(stopped[:min(len(stopped), maxBackground)])
	if len(stopped) > len(listed) {
		listed = append(listed, fmt.Sprintf("… and %d more", len(stopped)-len(listed)))
	}
	result = result.With(stoppedWritesField{stopped}).Aside(output.Warning("Writes that the page sent by itself were stopped"))
	result = result.Aside(output.Quote(nil, strings.Join(listed, "\n")))
	return result
}
