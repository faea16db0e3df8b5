package flow

import (
	"context"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// toggle is a control with two states that is about to be clicked. A replay may find it in either, so a recording
// keeps the state that was reached instead of the click.
type toggle struct {
	act.Toggle
	// nameless finds it without its text, which may change with its state.
	nameless locator.Target
}

// watchToggle returns nil unless the step is a plain click on such a control.
func watchToggle(ctx context.Context, env *contract.Env, step *contract.Step) *toggle {
	if step.Spec.Name != "click" || len(step.Words) != 2 {
		return nil
	}
	for _, expanding := range []bool{false, true} {
		if found, isToggle := env.Actor().ToggleAt(ctx, *step.Targets()[0], expanding); isToggle {
			return &toggle{Toggle: found, nameless: found.Nameless(ctx)}
		}
	}
	return nil
}

// reached returns the step that sets the state which the click led to, or else the click.
func (t *toggle) reached(ctx context.Context, env *contract.Env, click []string) []string {
	if t == nil {
		return click
	}
	on, changed := t.Changed(ctx)
	if !changed {
		return click
	}
	verbs := map[bool]string{true: "check", false: "uncheck"}
	if t.Expanding {
		verbs = map[bool]string{true: "expand", false: "collapse"}
	}
	target, _ := locator.Parse(click[1])
	if count, err := env.Actor().Count(ctx, target); err == nil && count.Attached == 0 && t.nameless.Given() && click[1] != unknownTarget {
		target = t.nameless
	}
	return []string{verbs[on], target.String()}
}
