// Package task works towards a goal in a loop: it looks at the page, takes one step that is certain, and looks again.
//
// The goal and the caller's hints choose the way (way.go) and the record (goal.go). It fills in the form (fill.go), sends it once
// (send.go), and looks for evidence (evidence.go, signin.go) or reads a list (result.go). It judges nothing: what is not certain goes
// to the operator's decider, or becomes a Question. The whole of its progress is a Task, which is saved at each step.
package task

import (
	"cmp"
	"crypto/rand"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/flow"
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
	// Plan has the milestones on the way, and Hints the names of the controls that are yet to be taken, in order.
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

// Task is an order with all its progress. Its JSON is format 2 of a task's file.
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
	Search progress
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
	// Recording is the steps that led here.
	Recording flow.Recording
	Trace     []Entry
}

// progress is that of one stage.
type progress struct {
	// Start is where it began, and Opened the last address that it asked for, which may have led to another.
	Start, Opened string
	// Address, Document and Identity are those of the page that it last saw.
	Address, Document, Identity string
	// Taken are the keys of the controls that it has pressed, and Names their names. Writer is the key of one that wanted to write.
	Taken, Names []string
	Writer       string
	// Led says that the caller chose the last of them, and Pressed that the page has not been looked at since.
	Led, Pressed bool
	// Record has the texts of the one that it works on, and Used are the values that named it.
	Record, Used []string
	// Doubt says that nobody named that record, or that the page has asked a question. No leave to send covers that.
	Doubt bool
	// Lacked has a digest for each value that a page did not show, and Unfilled one of the page's text before its fields were set.
	Lacked   []string
	Unfilled string
	// Unmet says that --done-when has been seen not to hold, and SavedItself that a field has sent its own value.
	Unmet, SavedItself bool
}

// Evidence has a reason in our words, and what the page said.
type Evidence struct {
	Reason, Quote, Address string
}

// Entry is a line of the trace: a step, a decision, a question or an answer.
type Entry struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
	// By is who decided, and Options the likeliest that were offered.
	By      string   `json:"by,omitempty"`
	Options []Choice `json:"options,omitempty"`
}

const (
	format   = 2
	maxTrace = 1000
)

func (t *Task) note(entry Entry) { t.Trace = append(t.Trace[max(0, len(t.Trace)-maxTrace+1):], entry) }

// New makes a task that has yet to run.
func New(order Order, session string) *Task {
	milestones := slices.Concat(order.Plan, regexp.MustCompile(`(?i),? (?:and )?then `).Split(order.Goal, -1))
	order.Hints = splitHints(order.Hints)
	return &Task{
		Format: format, ID: "t" + strings.ToLower(rand.Text()[:5]), Session: session, Created: time.Now(), Order: order, Status: Paused,
		Stages: milestones, Recording: flow.Recording{Active: true, Secrets: map[string]string{}}, Search: progress{Start: order.Site},
	}
}

// splitHints reads "Settings; Profile" and "Settings > Profile" as two names.
func splitHints(hints []string) (names []string) {
	for name := range strings.SplitSeq(strings.ReplaceAll(strings.Join(hints, ";"), " > ", ";"), ";") {
		if name = strings.TrimPrefix(strings.TrimSpace(name), "~"); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Give sets a value, in place of any of its name.
func (o *Order) Give(value Value) error {
	if value.Name = strings.TrimSpace(value.Name); value.Name == "" {
		return errors.New("write a parameter as NAME=VALUE, and a secret as LABEL=NAME")
	}
	o.Values = append(slices.DeleteFunc(o.Values, func(old Value) bool { return strings.EqualFold(old.Name, value.Name) }), value)
	return nil
}

func (t *Task) eachValue(change func(*Value)) {
	for i := range t.Values {
		change(&t.Values[i])
	}
}

func namesOf(values []Value) (names []string) {
	for _, value := range values {
		names = append(names, value.Name)
	}
	return names
}

// endStage moves on to the next stage, which starts from this page.
func (t *Task) endStage(evidence Evidence) {
	here := t.Search.Address
	evidence.Address = cmp.Or(evidence.Address, here)
	t.note(Entry{Kind: "reached", Text: t.Stages[0] + ": " + evidence.Reason})
	t.eachValue(func(value *Value) {
		value.Spent, value.Set = value.Spent || value.Set || slices.Contains(t.Search.Used, value.Name), false
	})
	t.Evidence, t.Sending, t.Stages, t.Search = evidence, nil, t.Stages[1:], progress{Start: here, Opened: here, Address: here}
}
