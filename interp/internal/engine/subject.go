package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// subject is what an approval is for, and holds for alone.
type subject struct {
	// text shows it to the operator. digest stands for that, for the step's words, and for the values that are not shown.
	text   string
	digest [sha256.Size]byte
	// page changes whenever a ref or selector could have come to mean something else.
	page string
	// elements are those of the step's targets.
	elements []snapshot.Element
}

// looksLike is true of the same thing to do, although the page may have been loaded again.
func (s subject) looksLike(other subject) bool { return s.digest == other.digest }

func (s subject) equals(other subject) bool {
	keys := func(of subject) (keys string) {
		for _, element := range of.elements {
			keys += fmt.Sprintln(element.Document, element.Key)
		}
		return keys
	}
	return s.looksLike(other) && s.page == other.page && keys(s) == keys(other)
}

func pageState(step *contract.Step, s *session.Session) string {
	if s == nil || s.Active() == nil || step.Traits().ReplacesPage {
		return ""
	}
	return fmt.Sprintf("%p %p %d %s", s.Active(), s.Active().Frame(), s.Active().Documents(), s.Active().URL())
}

// subjectOf looks at what a step would act on now. It fails as the step would if its target is not there.
func (r *runner) subjectOf(ctx context.Context, env *contract.Env, step *contract.Step) (found subject, err error) {
	var lines, unshown []string
	s, traits := env.Running(), step.Traits()
	hasTab := s != nil && s.Active() != nil && s.Lost() == nil
	if request, sends := requestOf(step, s); sends {
		lines = append(lines, requests.Show(env, drivers.Outgoing{Request: request}).String())
	} else if hasTab && traits.AnswersDialog {
		if dialog, _ := s.Active().Dialog(); dialog != nil {
			lines = append(lines, dialog.Message)
		}
	} else if hasTab && traits.ActsOnPage && traits.SendsInput {
		var described []inpage.Subject
		if found.elements, described, err = r.describeTargets(ctx, step); err != nil {
			return found, err
		}
		for _, one := range described {
			lines, unshown = append(lines, requests.DescribeSubject(env, one)...), append(unshown, fmt.Sprint(one))
		}
	}
	if hasTab && traits.UsesPage && !traits.Opens {
		lines = append(lines, "at "+requests.Address(env, s.Active().URL()))
	}
	found.text, found.page = strings.Join(lines, "\n"), pageState(step, s)
	found.digest = sha256.Sum256(output.Marshal([][]string{step.Words, lines, unshown}))
	return found, nil
}

// describeTargets reads each of a step's targets or, if it has none, what has the focus.
func (r *runner) describeTargets(ctx context.Context, step *contract.Step) (elements []snapshot.Element, all []inpage.Subject, err error) {
	targets, about := step.Targets(), locator.Target{}
	if len(targets) > 0 {
		about = *targets[0]
	}
	read := func(ctx context.Context, env *contract.Env) error {
		if len(targets) == 0 {
			focused, err := inpage.FocusedSubject.Call(ctx, env.Tab.Frame(), nil)
			all = append(all, focused)
			return err
		}
		for _, target := range targets {
			element, err := env.Actor().Pin(ctx, *target, true)
			if err != nil {
				return err
			}
			described, err := act.OnElement(ctx, element, inpage.SubjectOf, nil)
			if err != nil {
				return err
			}
			elements, all = append(elements, element), append(all, described)
		}
		return nil
	}
	looking := contract.PageStep(step.Settings, "approval", about, read)
	if failure := r.execute(ctx, looking, limitOf(looking, 0)).Failure; failure != nil {
		return nil, nil, failure
	}
	return elements, all, nil
}

// bind ties an approved step to the elements that were asked about. If they or their values have changed, it asks again.
func (r *runner) bind(ctx context.Context, a *approval) (output.Result, error) {
	env := r.newEnv(ctx, a.step)
	if a.subject.page != pageState(a.step, env.Running()) {
		return output.Result{}, drivers.Errorf(codes.StaleRef, "the page has changed since the step was asked for, so it was dropped").
			Try("run the step again")
	}
	now, err := r.subjectOf(ctx, env, a.step)
	if err != nil {
		return output.Result{}, err
	}
	if !now.equals(a.subject) {
		result, err := r.ask(env, &approval{step: a.step, scope: a.scope, subject: now})
		return result, contract.AsFailure(err).Prefixed("what it would act on has changed since it was asked for; ")
	}
	now.pin(a.step)
	return output.Result{}, nil
}

func (s subject) pin(step *contract.Step) {
	for i, element := range s.elements {
		step.Targets()[i].Element = &element
	}
}
