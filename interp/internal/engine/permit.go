package engine

import (
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
)

// permit applies the policy. A step that must be confirmed fails, as it has not happened; result then names it.
func (r *runner) permit(ctx context.Context, env *contract.Env, step *contract.Step) (result output.Result, err error) {
	rules, err := policy.Load(step.Settings, r.table)
	if err != nil {
		return result, contract.AsFailure(err)
	}
	ruling := r.judge(rules, step)
	if ruling == policy.Deny {
		return result, drivers.Errorf(codes.PolicyDenied, "the action policy denies it").Try("do the task another way, or ask the operator")
	}
	env.OnWrites = rules.OnWrites()
	if request, sends := requestOf(step, env.Running()); sends {
		rule, isWrite := env.WriteRule(request)
		refuse := func(why session.Refusal) (output.Result, error) {
			return contract.RefusedWrites([]contract.ShownRequest{requests.Show(env, drivers.Outgoing{Request: request})}, why)
		}
		switch {
		case !isWrite:
		case env.Scope.ReadOnly():
			return refuse(session.OnlyReading)
		case rule == policy.Deny:
			return refuse(session.Denied)
		default:
			ruling = max(ruling, rule)
		}
	}
	if ruling == policy.Allow || step.Confirmed {
		return result, nil
	}
	about, err := r.subjectOf(ctx, env, step)
	if err != nil {
		return result, err
	}
	if !step.Settings.ConfirmInteractive {
		return r.ask(env, &approval{step: step, scope: env.Scope, subject: about})
	}
	for asked := (subject{}); err == nil && !about.equals(asked); {
		if asked, err = about, r.askOnTerminal(env, step.Describe(), about.text); err == nil {
			about, err = r.subjectOf(ctx, env, step)
		}
	}
	if err == nil {
		about.pin(step)
	}
	return result, err
}

// judge rules on a step by its own name and effects, and by the names of the commands whose work it does.
func (r *runner) judge(rules policy.Policy, step *contract.Step) policy.Ruling {
	if len(rules) == 0 {
		return policy.Allow
	}
	ruling := rules.Judge(step.Spec, slices.Concat(step.Effects(), effectsOfFlags(step)))
	if step.Shorthand != nil {
		ruling = max(ruling, rules.Judge(step.Shorthand, nil))
	}
	if composite, ok := step.Command.(contract.Composite); ok {
		for _, name := range composite.AlsoDoes() {
			spec, _ := r.table.Find([]string{name})
			ruling = max(ruling, rules.JudgeName(spec))
		}
	}
	return ruling
}

// effectsOfFlags is what a step's flags do to its session.
func effectsOfFlags(step *contract.Step) (effects []cli.Effect) {
	if !step.Traits().StartsBrowser {
		return nil
	}
	for _, name := range step.Settings.EffectsUnderPolicy() {
		effects = append(effects, cli.Effect(name))
	}
	return effects
}
