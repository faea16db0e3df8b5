// Package task works towards a goal: it observes the page, decides, acts by ordinary steps, and verifies.
//
// It finds the goal's form or control by a best-first search over links and menus (routes.go, explore.go). A link is followed by
// opening its address, and anything else is clicked while the browser refuses writes, so every such step can be gone back on.
// It then fills the form (work.go, fill.go), sends it once (send.go), and looks for evidence (verdict.go, news.go).
// Whatever it is unsure of becomes a Question, and the whole of its progress is a Task, which is saved at each step.
package task

import (
	"crypto/rand"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/senses"
)

// Status is where a task stands.
type Status string

// The statuses. One that was running when its process ended is Paused.
const (
	Running Status = "running"
	Asking  Status = "question"
	Paused  Status = "paused"
	Done    Status = "done"
	Aborted Status = "aborted"
)

// Order is what the caller has asked for.
type Order struct {
	Goal, Site string
	// Plan has the milestones on the way.
	Plan, Hints []string
	DoneWhen    string
	// Result and Pages say what to read at the end.
	Result []string
	Pages  int
	// Allowed lets it send without asking.
	Allowed    bool
	Confidence []string
	// The limits on steps and time hold for each run, and that on tokens for all of them.
	MaxSteps, MaxTokens int
	TimeLimit           time.Duration
	Values              []Value
}

// Value is a parameter, or the name of a secret.
type Value struct {
	Name, Text, Secret string
	// Set says that it is in its field, and Spent that it has been sent or is not needed.
	Set, Spent bool
}

// Task is an order with all its progress. Its JSON is format 1 of a task's file.
type Task struct {
	Format      int
	ID, Session string
	Created     time.Time
	Order
	Status Status
	// Fault is why it is paused, if nobody asked for that.
	Fault string
	// Stages are the milestones that are left, and then the goal.
	Stages []string
	Search search
	// Sending is a submit whose outcome has not been seen yet. Sent holds the signature of every one so far.
	Sending *sending
	Sent    []string
	// Hosts are those on which it may type.
	Hosts    []string
	Picks    []pick
	Question *Question
	// Evidence is what showed that the last stage was reached.
	Evidence      Evidence
	Found         *Found
	Steps, Tokens int
	// Recording is the steps that led here, and Base those of the stages that are done.
	Recording, Base flow.Recording
	Trace           []Entry
}

// Evidence has a reason in our words, and what the page said.
type Evidence struct {
	Reason, Quote, Address string
	// Sent says that it followed a submit.
	Sent bool
}

// Entry is a line of the trace: a step, a decision, a question or an answer.
type Entry struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
	// By is who decided, and Options the likeliest that were offered.
	By      string   `json:"by,omitempty"`
	Options []Choice `json:"options,omitempty"`
}

const maxTrace = 1000

func (t *Task) note(entry Entry) { t.Trace = append(t.Trace[max(0, len(t.Trace)-maxTrace+1):], entry) }

// New makes a task that has yet to run.
func New(order Order, session string) *Task {
	empty := flow.Recording{Active: true, Secrets: map[string]string{}}
	milestones := slices.Concat(order.Plan, regexp.MustCompile(`(?i),? (?:and )?then `).Split(order.Goal, -1))
	return &Task{
		Format: 1, ID: "t" + strings.ToLower(rand.Text()[:5]), Session: session, Created: time.Now(), Order: order, Status: Paused,
		Stages: milestones, Recording: empty.Clone(), Base: empty, Search: search{Start: order.Site},
	}
}

// Give sets a value, in place of any of its name.
func (o *Order) Give(value Value) error {
	if value.Name = strings.TrimSpace(value.Name); value.Name == "" {
		return errors.New("write a parameter as NAME=VALUE, and a secret as LABEL=NAME")
	}
	if value.Secret == "" && slices.Contains(senses.Of(value.Name), "password") {
		return errors.New("a task keeps its parameters in a file, so give a password as --secret password=NAME")
	}
	o.Values = append(slices.DeleteFunc(o.Values, func(old Value) bool { return strings.EqualFold(old.Name, value.Name) }), value)
	return nil
}
