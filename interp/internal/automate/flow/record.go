package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/state"
)

// Recording is the steps that a session has taken since `flow record`, or those of a task, whose file holds it.
type Recording struct {
	Active bool
	Steps  []recorded
	Sites  []string
	// Secrets are those that stand for typed passwords, with their hosts.
	Secrets   map[string]string
	Interacts bool
	// MayWrite says that a step is of a kind that a flow with access: read may not have.
	MayWrite bool
	// URL is where a replay will be after the steps so far.
	URL string
}

// recorded is one step. If no durable locator was found for its element, Gap describes that element.
type recorded struct {
	Words []string
	Gap   string
}

// unknownTarget stands in a draft where a locator is missing.
const unknownTarget = "???"

func isUnfinished(step *contract.Step) bool {
	return slices.ContainsFunc(step.Targets(), func(target *locator.Target) bool { return target.String() == unknownTarget })
}

// Start begins a recording anew.
func Start(s *session.Session) {
	*session.Extra[Recording](s) = Recording{Active: true, Secrets: map[string]string{}}
}

type recordingKey struct{}

// Into returns a context whose steps are recorded in r, as well as in their session's recording.
func Into(ctx context.Context, r *Recording) context.Context {
	return context.WithValue(ctx, recordingKey{}, r)
}

// Clone returns a copy that later steps leave alone.
func (r Recording) Clone() Recording {
	r.Steps, r.Sites, r.Secrets = slices.Clone(r.Steps), slices.Clone(r.Sites), maps.Clone(r.Secrets)
	return r
}

// Observe prepares to record a step in its session's recording.
func Observe(ctx context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	return session.Extra[Recording](env.Session).observe(ctx, env, step)
}

// ObserveInto is Observe for the recording that Into has set.
func ObserveInto(ctx context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	if r, isSet := ctx.Value(recordingKey{}).(*Recording); isSet {
		return r.observe(ctx, env, step)
	}
	return nil, nil
}

// observe notes a step while its elements are still there. Only one that succeeds is kept.
func (r *Recording) observe(ctx context.Context, env *contract.Env, step *contract.Step) (contract.Ending, error) {
	if !r.Active || !step.Traits().Recorded {
		return nil, nil
	}
	from := env.Tab.URL()
	noted, secret, err := durableWords(ctx, env, step)
	if err != nil {
		return nil, err
	}
	toggle := watchToggle(ctx, env, step)
	return func(outcome contract.Outcome) error {
		if outcome.Failure != nil {
			return nil
		}
		if env.Session.Active().URL() == from {
			noted.Words = toggle.reached(ctx, env, noted.Words)
		}
		if !step.Traits().Opens {
			r.arriveAt(from)
		}
		r.Steps = append(r.Steps, noted)
		r.MayWrite = r.MayWrite || contract.SendsWrite(step) || contract.BarredFromReading(step) != ""
		r.Interacts = r.Interacts || slices.ContainsFunc(step.Spec.Effects, func(e cli.Effect) bool { return e == cli.Interact || e == cli.Eval })
		maps.Copy(r.Secrets, secret)
		if to := env.Session.Active().URL(); step.Traits().ActsOnPage {
			r.arriveAt(to)
		} else {
			r.URL = to
			r.addSite(to)
		}
		if step.Traits().Opens && len(noted.Words) > 1 {
			r.addSite(visit.CompleteURL(noted.Words[1]))
		}
		if noted.Gap != "" {
			return errors.New("nothing lasting names this step's element, so flow save will leave its line for you to finish")
		}
		return nil
	}, nil
}

// durableWords spells a step without refs or passwords. secret names the one that stands for a password.
func durableWords(ctx context.Context, env *contract.Env, step *contract.Step) (noted recorded, secret map[string]string, err error) {
	noted.Words = slices.Clone(step.Words)
	targets := step.Targets()
	if len(targets) == 0 && len(step.Typed()) > 0 && step.Traits().ActsOnPage {
		// Text for whatever has the focus needs no locator, unless that is a password field.
		focused, _ := locator.Parse("input[type=password]:focus")
		if count, _ := env.Actor().Count(ctx, focused); count.Attached > 0 {
			targets = append(targets, &focused)
		}
	}
	for _, target := range targets {
		// Keep a selector as written if the step only waits or counts, as it may match many elements, or if it ends in a position.
		keepAsWritten := target.Ref == 0 && (!step.Traits().ActsOnPage || target.Parts[len(target.Parts)-1].Kind == "nth")
		if keepAsWritten && len(step.Typed()) == 0 {
			continue
		}
		durable, err := env.Actor().Durable(ctx, *target)
		spelled := target.String()
		switch {
		case err != nil && drivers.CodeOf(err) != codes.Ambiguous:
			return noted, nil, err
		case err != nil && target.Ref > 0:
			spelled, noted.Gap = unknownTarget, cmp.Or(contract.AsFailure(err).Quote, "its element")
		case err == nil && !keepAsWritten:
			spelled = durable.String()
		}
		if len(step.Typed()) > 0 && step.Traits().ActsOnPage {
			field, err := act.On(ctx, env.Actor(), *target, inpage.Secrecy, nil)
			if err != nil {
				return noted, nil, err
			}
			if origin, err := url.Parse(field.Origin); err == nil && field.Password {
				name := allowlist.Normalize(origin.Hostname()) + "-password"
				noted.Words = []string{"fill", spelled, "--secret", name}
				return noted, map[string]string{name: field.Origin}, nil
			}
		}
		if index := slices.Index(noted.Words[1:], target.String()); index >= 0 {
			noted.Words[index+1] = spelled
		}
	}
	return noted, nil, nil
}

// arriveAt adds what takes a replay to an address: an open at the start, and later a wait.
func (r *Recording) arriveAt(address string) {
	if address == r.URL || state.OriginOf(address) == "" {
		return
	}
	if len(r.Steps) == 0 {
		r.Steps = append(r.Steps, recorded{Words: []string{"open", shorten.WithoutUser(address)}})
	} else if pattern := urlPattern(address); pattern != urlPattern(r.URL) {
		r.Steps = append(r.Steps, recorded{Words: []string{"wait", "--url", pattern}})
	}
	r.URL = address
	r.addSite(address)
}

// urlPattern keeps the parts of an address that another run is likely to share: no query, and no part with a digit.
func urlPattern(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "*"
	}
	loosen := func(path string) string {
		parts := strings.Split(path, "/")
		for i, part := range parts {
			if strings.ContainsAny(part, "0123456789%?") {
				parts[i] = "*"
			}
		}
		return strings.Join(parts, "/")
	}
	pattern := state.OriginOf(address) + strings.TrimSuffix(loosen(parsed.EscapedPath()), "*") + "*"
	if strings.HasPrefix(parsed.Fragment, "/") {
		pattern += "#" + loosen(parsed.EscapedFragment())
	}
	return pattern
}

func (r *Recording) addSite(address string) {
	if origin := state.OriginOf(address); origin != "" && !slices.Contains(r.Sites, origin) {
		r.Sites = append(r.Sites, origin)
	}
}

// FixMark begins the comment above a line that a person or a model must finish.
const FixMark = "# FIX:"

// Lines returns the recorded steps with each parameter's value replaced by its name, and the sites they ran on.
func (r *Recording) Lines(commands cli.Table, params []Param) (lines []string, sites allowlist.List, err error) {
	params = slices.SortedFunc(slices.Values(params), func(a, b Param) int { return len(b.Example) - len(a.Example) })
	used := map[string]bool{}
	for _, noted := range r.Steps {
		spec, arguments := commands.Find(noted.Words)
		parsed, err := spec.Parse(arguments)
		if err != nil {
			return nil, nil, err
		}
		step := contract.Step{Command: parsed.Command.(contract.Command), Words: noted.Words}
		words := slices.Clone(noted.Words)
		for i := len(words) - len(arguments); i < len(words); i++ {
			words[i] = parametrize(&step, i, params, used)
		}
		if noted.Gap != "" {
			lines = append(lines, fmt.Sprintf("%s replace %s with a selector for %s", FixMark, unknownTarget,
				strings.Join(strings.Fields(noted.Gap), " ")))
		}
		lines = append(lines, chain.Join(words...))
	}
	for _, param := range params {
		if !used[param.Name] {
			return nil, nil, drivers.Errorf(codes.Usage, "no recorded step has the value of --param %s", param.Name).
				Try("give the value as it was typed")
		}
	}
	sites, err = allowlist.Parse(strings.Join(r.Sites, ","))
	return lines, sites, err
}
