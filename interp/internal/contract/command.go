// Package contract is what a command is written against: the Command interface, its traits, and the Env that it runs with.
package contract

import (
	"context"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
)

// Command is a kong-tagged struct of arguments. It embeds one of the kinds in traits.go, which says what the engine
// does around it, and its fields may have the tags in fields.go.
type Command interface {
	Run(ctx context.Context, env *Env) (output.Result, error)
	Traits() Traits
}

// The engine finds the interfaces below by a type assertion. So that no guard goes off with a renamed method, a command that has one
// says so: var _ contract.Effectful = (*click)(nil).

// Waiter is a command whose time was asked for, so that it does not count against a command string's.
type Waiter interface {
	// Waits returns how long the step may take; 0 means no limit.
	Waits(*config.Settings) time.Duration
}

// Awaiter is a command that waits for something by itself.
type Awaiter interface {
	// AwaitsPresence reports whether that could come and go while the page is loading, so that the step must begin at once.
	AwaitsPresence() bool
}

// Unbounded is embedded by a command that runs other steps, each with a limit of its own.
type Unbounded struct {
	Offline
	KeepsToSites
}

// Waits implements Waiter.
func (Unbounded) Waits(*config.Settings) time.Duration { return 0 }

// Effectful is a command whose arguments can add to its declared effects.
type Effectful interface{ MoreEffects() []cli.Effect }

// Leaver is a command that may be meant to go to another page, and so fails if this one has unsaved changes.
type Leaver interface {
	// LeavesAnyway reports whether --force was given.
	LeavesAnyway() bool
}

// Forcing is embedded by a Leaver.
type Forcing struct {
	Force bool `help:"Leave a page that says it has unsaved changes"`
}

// LeavesAnyway implements Leaver.
func (f Forcing) LeavesAnyway() bool { return f.Force }

// Seeker is a command that can use only some kinds of element, so that a description means one of those.
type Seeker interface{ Seeks() describe.Purpose }

// Chooser is a command that picks options, which a look then shows where the page has taken them.
type Chooser interface{ Choices() []string }

// WildcardUser is a command with texts in which a bar gives alternatives and a star leaves the end open.
type WildcardUser interface {
	// TakeLiterally makes both plain text.
	TakeLiterally()
}

// Composite is a command that does the work of others without running them as steps, so that a rule which names one holds for it too.
type Composite interface{ AlsoDoes() []string }

// Uploader is a command that gives files to the page.
type Uploader interface{ GivenFiles() []string }

// SecretUser is a command that can give a stored secret to the page. SecretName is "" if it was not asked to.
type SecretUser interface{ SecretName() string }

// Redirector is a command that can be told to send what it is given to another host than that of its address.
type Redirector interface{ NamesOtherHost() bool }

// Shorthand is a command that stands for another.
type Shorthand interface{ Expand() ([]string, error) }

// Step is a parsed and checked command.
type Step struct {
	When     chain.Condition
	Spec     *cli.Spec
	Command  Command
	Settings *config.Settings
	// Shorthand is the command that was written, if it stands for Spec.
	Shorthand *cli.Spec
	// Words are the command's own, without global flags.
	Words []string
	// Confirmed says that a person has approved the step.
	Confirmed bool
	// InScript says that its result goes to a script of the js command.
	InScript bool
}

// Outcome is how a step ended.
type Outcome struct {
	Result  output.Result
	Failure *drivers.Error
	// Took leaves out queueing and launching.
	Took time.Duration
}

// Observer is told that a step begins. An error from it fails the step before it runs.
type Observer func(ctx context.Context, env *Env, step *Step) (Ending, error)

// Ending, unless nil, is told how the step ended. An error from it is shown as a warning.
type Ending func(Outcome) error

// Runner lets a command run others, under every guard of the call.
type Runner interface {
	// Plan checks steps that came from a script, a flow or a batch.
	Plan(steps []chain.Link, settings *config.Settings) ([]*Step, error)
	// Run runs one command string and returns the failure that decides its status.
	Run(ctx context.Context, steps []*Step, report func(*Step, Outcome)) *drivers.Error
	// Print is the usual way to report a step.
	Print(*Step, Outcome)
	Renderer(*config.Settings) output.Renderer
	// Fork returns a Runner that can work in other sessions at the same time, and a function that ends it.
	Fork() (Runner, func())
	// Detach is Fork for work that outlasts the call, and so prints nothing. The call lets go of its sessions.
	Detach() (Runner, func())
	// Deputy returns what runs a command with these settings once the call has ended.
	Deputy(*config.Settings) Deputy
	// Resolve approves or drops a step that awaits confirmation.
	Resolve(ctx context.Context, id string, approve bool) (output.Result, error)
	// CheckGate fails if the session's gate has refused or is holding a write that no step has told of. unfinished says that the
	// step which began it did not get to its end.
	CheckGate(env *Env, unfinished bool) (output.Result, error)
	// DescribeException spells an uncaught exception on one line, with the place in the source that threw it.
	DescribeException(context.Context, *Env, drivers.PageError) string
	Commands() cli.Table
	// Unsupported is the error for an ability that a driver lacks.
	Unsupported(drivers.Driver, drivers.Ability) error
}
