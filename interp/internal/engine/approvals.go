package engine

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

// How long an approval may be waited for.
const (
	stepExpiry  = time.Minute
	writeExpiry = 5 * time.Minute
)

const maxApprovals = 100

// approval is a question to the operator: whether a step may run, or whether the writes that it has begun may go.
type approval struct {
	id      string
	expires time.Time
	step    *contract.Step
	scope   contract.Scope
	subject subject
	// held is nil unless it is about writes. unfinished says that their step did not get to its end.
	held       *session.Held
	shown      []contract.ShownRequest
	unfinished bool

	// The rest is guarded by the mutex of approvals.
	state approvalState
	// outcome says how it ended, and reportedIn is the call that has told the agent so.
	outcome    string
	reportedIn *enteredSessions
}

type approvalState int

const (
	waiting approvalState = iota
	// beingAnswered keeps a second answer out.
	beingAnswered
	// carriedOut was approved, and may have had its effect. dropped has had none.
	carriedOut
	dropped
)

func (a *approval) isPending() bool { return a.state == waiting || a.state == beingAnswered }

func (a *approval) session() string { return a.step.Settings.Session }

// String names what is asked about.
func (a *approval) String() string {
	if a.held != nil {
		return fmt.Sprintf("the request of `%s`", a.step.Describe())
	}
	return "`" + a.step.Describe() + "`"
}

// approvals are the latest ones, those that have ended too.
type approvals struct {
	mu  sync.Mutex
	all []*approval
}

// add returns the approval that is waiting for the same thing, if there is one, and otherwise the one given, with its ID.
func (b *approvals) add(a *approval, life time.Duration) *approval {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, other := range b.all {
		isSame := a.held == other.held && other.session() == a.session() && other.subject.equals(a.subject)
		if isSame && other.isPending() {
			return other
		}
	}
	a.id, a.expires = "c_"+strings.ToLower(rand.Text()[:10]), time.Now().Add(life)
	b.all = append(b.all[max(0, len(b.all)-maxApprovals+1):], a)
	return a
}

// find returns a copy of the first approval that matches, as it is now, and the approval itself.
func (b *approvals) find(matches func(*approval) bool) (now approval, found *approval) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if index := slices.IndexFunc(b.all, matches); index >= 0 {
		return *b.all[index], b.all[index]
	}
	return now, nil
}

// move changes the state of an approval, and reports whether it was in the one expected.
func (b *approvals) move(a *approval, from, to approvalState, outcome string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if a.state != from {
		return false
	}
	a.state, a.outcome = to, outcome
	return true
}

// takeOutcomes says, once, how each of a session's approvals has ended.
func (b *approvals) takeOutcomes(name string, call *enteredSessions) (outcomes []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, a := range b.all {
		if !a.isPending() && a.reportedIn == nil && a.session() == name {
			a.reportedIn, outcomes = call, append(outcomes, a.outcome)
		}
	}
	return outcomes
}

func (b *approvals) anyWaiting() bool {
	_, found := b.find((*approval).isPending)
	return found != nil
}
