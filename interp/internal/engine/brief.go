package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
)

// briefMaxOutput keeps one careless read from costing more than a whole job.
const briefMaxOutput = 12_000

// briefCall is a call with --brief, which prints only at its end.
type briefCall struct {
	output.Brief
	steps []*contract.Step
	// unseen is the last step that may have changed a page, unless a later one has looked.
	unseen *contract.Step
	typed  []string
}

func (r *runner) runBriefly(ctx context.Context, steps []*contract.Step, settings *config.Settings) *drivers.Error {
	r.brief = &briefCall{steps: steps}
	renderer := r.Renderer(settings)
	for _, step := range steps {
		if !step.Settings.Given(&step.Settings.MaxOutput) {
			step.Settings.MaxOutput = briefMaxOutput
		}
		// The markers are the whole call's, so any step that wants them gets them for all.
		if step.Settings.Brief = true; step.Settings.ContentBoundaries {
			renderer = r.Renderer(step.Settings)
		}
	}
	status := r.runAll(ctx, steps, r.Print, true)
	if last := r.brief.unseen; last != nil && ctx.Err() == nil {
		r.closeWithLook(ctx, last.Settings)
	}
	r.brief.Flush(renderer)
	return status
}

// closeWithLook runs the look as a step, under every guard. It is an extra, so it neither fails the call nor asks anyone.
func (r *runner) closeWithLook(ctx context.Context, settings *config.Settings) {
	s := r.Sessions.Get(settings.Session)
	step, _, err := r.parseStep([]string{r.look})
	hasPage := s != nil && s.Lost() == nil && s.Active() != nil && s.Active().Documents() > 0
	if !hasPage || err != nil {
		return
	}
	step.Settings = settings
	if rules, err := policy.Load(settings, r.table); err != nil || rules.Judge(step.Spec, step.Spec.Effects) != policy.Allow {
		return
	}
	outcome := r.execute(ctx, step, limitOf(step, 0))
	if failure := outcome.Failure; failure != nil &&
		!slices.Contains([]codes.Code{codes.DialogOpen, codes.TabGone, codes.AtBreakpoint, codes.ConfirmationRequired}, failure.Code) {
		outcome.Result = outcome.Result.Warn("The page could not be read afterwards: %s", failure.Message)
	}
	r.brief.Add(r.Renderer(settings), "", outcome.Result, nil)
}

// note follows the steps of a call, those that scripts and flows run included.
func (b *briefCall) note(step *contract.Step, outcome contract.Outcome) {
	if b == nil {
		return
	}
	b.typed = append(b.typed, step.Entered()...)
	if step.Traits().AnswersDialog && outcome.Failure == nil {
		b.Retract(dialogAdvice)
	}
	switch traits, failure := step.Traits(), outcome.Failure; {
	case failure != nil && failure.Code == codes.Question && failure.Quote != "":
		b.unseen = nil // the question has what its answer needs
	case failure != nil:
		// Candidates or options tell the caller how to go on. Without them it needs to see the page.
		isMissing := failure.Quote == "" && slices.Contains([]codes.Code{codes.NotFound, codes.StaleRef}, failure.Code)
		if _, landed := judge.LandedIn(outcome.Result); isMissing || landed || failure.Code == codes.Covered {
			b.unseen = step
		}
	case traits.Looks || step.Settings.Diff && traits.Acts:
		b.unseen = nil
	case traits.Recorded:
		b.unseen = step
	}
}

// number says which of several steps one is.
func (b *briefCall) number(step *contract.Step) string {
	if index := slices.Index(b.steps, step); index >= 0 && len(b.steps) > 1 {
		return fmt.Sprintf("step %d, ", index+1)
	}
	return ""
}
