package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/policy"
)

// planCall turns a call into steps, checking all of them before any runs.
func (r *runner) planCall() (steps []*contract.Step, settings *config.Settings, err error) {
	split := config.SplitCommandLine
	if r.call.Command != "" {
		split = config.TakeLeadingFlags
	}
	flags, words, err := split(r.call.Args, r.table.IsVerb)
	if err != nil {
		return nil, nil, err
	}
	source := r.call.Command
	if source != "" && len(words) > 0 {
		return nil, nil, errors.New("beside a command string, the arguments may only be global flags")
	}
	if len(words) > 0 && strings.ContainsAny(words[0], " \t\r\n;&|") {
		trailing, rest, err := config.TakeLeadingFlags(words[1:], r.table.IsVerb)
		if err != nil || len(rest) > 0 {
			return nil, nil, cmp.Or[error](err,
				&cli.UsageError{Message: "only global flags may follow a command string", Hint: "put the whole line in one pair of quotes"})
		}
		source, words, flags = words[0], nil, append(flags, trailing...)
	}

	if len(words) > 0 {
		step, own, err := r.parseStep(words)
		if err != nil {
			return nil, nil, err
		}
		if step.Settings, err = config.Load(r.call.Dir, r.call.Env, append(flags, own...)); err != nil {
			return nil, nil, err
		}
		return []*contract.Step{step}, step.Settings, r.check(step, append(flags, own...))
	}
	if settings, err = config.Load(r.call.Dir, r.call.Env, flags); err != nil {
		return nil, nil, err
	}
	parsed, err := chain.Parse(source)
	if err != nil {
		return nil, settings, err
	}
	if len(parsed) == 0 {
		return nil, settings, &cli.UsageError{Message: "no command was given", Hint: "help"}
	}
	steps, err = r.Plan(parsed, settings)
	return steps, settings, err
}

// Plan implements contract.Runner.
func (r *runner) Plan(parsed []chain.Link, settings *config.Settings) ([]*contract.Step, error) {
	steps := make([]*contract.Step, len(parsed))
	for i, link := range parsed {
		words := link.Words
		if len(words) > 1 && words[0] == "agent-browser" {
			words = words[1:]
		}
		flags, words, err := config.TakeLeadingFlags(words, r.table.IsVerb)
		if err != nil {
			return nil, contract.AsFailure(err)
		}
		if steps[i], err = r.planStep(words, flags, settings); err != nil {
			failure := contract.AsFailure(err)
			if len(parsed) > 1 {
				failure.Message = fmt.Sprintf("step %d: %s; nothing ran", i+1, failure.Message)
			}
			return nil, failure
		}
		steps[i].When = link.When
	}
	return steps, nil
}

// planStep parses and checks one step of a command string. leading are the flags that stood before its command.
func (r *runner) planStep(words []string, leading []config.Flag, outer *config.Settings) (*contract.Step, error) {
	step, own, err := r.parseStep(words)
	if err != nil {
		return nil, err
	}
	flags := append(leading, own...)
	if step.Settings, err = outer.ForStep(flags); err != nil {
		return nil, err
	}
	if err := r.checkInside(step, outer); err != nil {
		return nil, err
	}
	return step, r.check(step, flags)
}

// parseStep reads one command, and returns it with the global flags that stood among its arguments.
func (r *runner) parseStep(words []string) (*contract.Step, []config.Flag, error) {
	switch {
	case len(words) == 0:
		return nil, nil, &cli.UsageError{Message: "a step has flags but no command", Hint: "help"}
	case words[0] == "--help" || words[0] == "-h":
		return r.parseStep(append([]string{"help"}, words[1:]...))
	case words[0] == "--version" || words[0] == "-V":
		return r.parseStep(append([]string{"version"}, words[1:]...))
	case cli.LooksLikeFlag(words[0]):
		name, _, _ := strings.Cut(words[0], "=")
		return nil, nil, &cli.UsageError{Message: fmt.Sprintf("unknown flag %s", shorten.To(name, 60)),
			Hint: cmp.Or(cli.Nearest(name, cli.GlobalFlagNames()), "help flags")}
	}
	// Global flags may also stand between a verb and its subcommand.
	between, rest, err := config.TakeLeadingFlags(words[1:], r.table.IsVerb)
	if hasSubcommand := len(rest) > 0 && slices.Contains(r.table.Next(words[:1]), rest[0]); err != nil || !hasSubcommand {
		between, rest = nil, words[1:]
	}
	words = append([]string{words[0]}, rest...)

	spec, arguments := r.table.Find(words)
	if spec == nil {
		if last := len(words) - 1; words[last] == "--help" || words[last] == "-h" {
			return r.parseStep(append([]string{"help"}, words[:last]...))
		}
		return nil, nil, r.table.Unknown(words)
	}
	parsed, err := spec.Parse(arguments)
	if parsed.Help {
		return r.parseStep([]string{"help", spec.Name})
	}
	if err != nil {
		return nil, nil, err
	}
	flags := append(between, parsed.Globals...)
	if shorthand, ok := parsed.Command.(contract.Shorthand); ok {
		if words, err = shorthand.Expand(); err != nil {
			return nil, nil, err
		}
		step, added, err := r.parseStep(words)
		if err == nil {
			step.Shorthand = spec
		}
		return step, append(flags, added...), err
	}
	step := &contract.Step{Spec: spec, Words: parsed.Words}
	if step.Command, _ = parsed.Command.(contract.Command); step.Command == nil {
		return nil, nil, outsideOnly(spec)
	}
	if seeker, ok := step.Command.(contract.Seeker); ok {
		for _, target := range step.Targets() {
			target.Purpose = string(seeker.Seeks())
		}
	}
	return step, flags, nil
}

func outsideOnly(spec *cli.Spec) error {
	return drivers.Errorf(codes.NotAllowed, "%s is refused inside a command string, script or MCP call", spec.Name).
		Try("put it outside, as a call of its own: agent-browser %s", spec.Name)
}

func (r *runner) checkInside(step *contract.Step, outer *config.Settings) error {
	if step.Spec.Outside {
		return outsideOnly(step.Spec)
	}
	if r.host.OneSession && step.Settings.Session != outer.Session {
		return drivers.Errorf(codes.NotAllowed, "this client has one session").Try("leave --session out, and use tabs")
	}
	return nil
}

// check refuses a flag that was given to this step and means nothing to it, and a policy that cannot be read.
func (r *runner) check(step *contract.Step, flags []config.Flag) error {
	for _, flag := range flags {
		switch field, traits := flag.Field, step.Traits(); {
		case field.Is("acting") && traits.HoldsSession && !traits.Acts:
			return &cli.UsageError{Message: field.Flag + " goes with an action", Hint: "snapshot --delta"}
		case field.Is("opening") && !traits.Opens:
			return &cli.UsageError{Message: field.Flag + " goes with open", Hint: "set headers JSON, for every origin"}
		}
	}
	_, err := policy.Load(step.Settings, r.table)
	return err
}
