package report

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
)

const (
	// typedPlaceholder takes the place of typed text.
	typedPlaceholder = "[typed]"
	// maxTyped is how many texts a report goes on hiding.
	maxTyped = 500
)

// Reporter keeps steps in their report folders. Its zero value is ready.
type Reporter struct {
	mu       sync.Mutex
	byFolder map[string]*reportState
}

// reportState is what one report must remember from step to step. The reporter's mutex guards it.
type reportState struct {
	typed    []string
	redactor *secret.Redactor
	// failures has the last recorded failure of each session.
	failures map[string]keptFailure
}

type keptFailure struct {
	code codes.Code
	at   time.Time
}

func (r *Reporter) with(dir string, use func(*reportState)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byFolder == nil {
		r.byFolder = map[string]*reportState{}
	}
	if r.byFolder[dir] == nil {
		r.byFolder[dir] = &reportState{failures: map[string]keptFailure{}}
	}
	use(r.byFolder[dir])
}

// redactor hides all that a report's steps have typed, wherever a page repeats it.
func (r *Reporter) redactor(dir string) (redactor *secret.Redactor) {
	r.with(dir, func(m *reportState) { redactor = m.redactor })
	return redactor
}

func (m *reportState) noteTyped(step *contract.Step) {
	texts := step.Typed()
	for _, text := range texts {
		// A task's parameter is NAME=VALUE.
		if _, value, isPair := strings.Cut(text, "="); isPair && !step.Traits().UsesPage {
			texts = append(texts, value)
		}
	}
	if texts = slices.DeleteFunc(texts, func(text string) bool { return slices.Contains(m.typed, text) }); len(texts) > 0 {
		m.typed = slices.Concat(m.typed[max(0, len(m.typed)-maxTyped):], texts)
		m.redactor = secret.Replacing(typedPlaceholder, m.typed...)
	}
}

// permittedFolder is Folder for a step that the policy has not judged, and so may not name a folder to write to.
func permittedFolder(env *contract.Env) string {
	if env.Settings.Report != "" && slices.Contains(env.Settings.EffectsUnderPolicy(), string(cli.File)) {
		rules, err := policy.Load(env.Settings, env.Runner.Commands())
		if err != nil || rules.Judge(&cli.Spec{Name: "report"}, []cli.Effect{cli.File}) != policy.Allow {
			settings := *env.Settings
			settings.Report = ""
			env = &contract.Env{Settings: &settings, Sessions: env.Sessions}
		}
	}
	dir, _ := Folder(env)
	return dir
}

// ObserveAsked notes what a step types, and keeps its failure if Observe does not: that of a step which was refused,
// has no page or runs other steps.
func (r *Reporter) ObserveAsked(_ context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	dir := permittedFolder(env)
	if dir == "" {
		return nil, nil
	}
	r.with(dir, func(m *reportState) { m.noteTyped(step) })
	began := time.Now()
	return func(outcome contract.Outcome) error {
		var last keptFailure
		r.with(dir, func(m *reportState) { last = m.failures[env.Settings.Session] })
		if outcome.Failure == nil {
			return nil
		}
		// A flow or a script that passes on its step's failure has not failed twice.
		if isRecorded := last.code == outcome.Failure.Code && !last.at.Before(began); isRecorded {
			return nil
		}
		return r.keep(env, dir, entry{Time: began, Step: step.Describe()}, outcome.Failure, nil)
	}, nil
}

// KeepFailure keeps a failure that is no step's own: a call that was turned away, or a save that was refused after its step.
func (r *Reporter) KeepFailure(env *contract.Env, what string, failure *drivers.Error) error {
	dir := permittedFolder(env)
	if dir == "" {
		return nil
	}
	return r.keep(env, dir, entry{Time: time.Now(), Step: what}, failure, nil)
}
