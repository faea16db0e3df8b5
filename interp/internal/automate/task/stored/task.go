// Package stored is a task as it is kept between calls: its order, its progress, its question and the answers to that.
package stored

import (
	"cmp"
	"crypto/rand"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/tally"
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
	// Search is the progress of the current stage.
	Search Progress
	// Sending is a submit whose outcome has not been seen yet. Sent holds the signature of every one so far.
	Sending *Sending
	Sent    []string
	// Hosts are those on which it may type.
	Hosts    []string
	Picks    []Pick
	Question *Question
	// Evidence is what showed that the last stage was reached.
	Evidence      Evidence
	Found         *Found
	Steps, Tokens int
	// Recording is the steps that led here.
	Recording flow.Recording
	Trace     []Entry
}

// Progress is that of one stage. Here and in Sending, a tag keeps the name that a field has in stored files.
type Progress struct {
	// Start is where it began, and Opened the last address that it asked for, which may have led to another.
	Start, Opened string
	// Address, Document and Identity are those of the page that it last saw.
	Address, Document, Identity string
	// Taken are the keys of the controls that it has pressed, and Names their names.
	Taken, Names []string
	// TriedToWrite is the key of a control that tried to write while writes were refused.
	TriedToWrite string `json:"Writer"`
	// CallerChose says that the last control was not chosen by the goal's words.
	CallerChose bool `json:"Led"`
	// Pressed says that the page has not been observed since the last press.
	Pressed bool
	// Record has the texts of the record that it works on, and Used the names of the values that identified it.
	Record, Used []string
	// NeedsApproval overrides --irreversible allow: nobody named that record, or the page has asked for confirmation.
	NeedsApproval bool `json:"Doubt"`
	// Absent has a digest for each value that a page did not show before it was entered.
	Absent []string `json:"Lacked"`
	// TextBefore is a digest of the page's text before its fields were set.
	TextBefore string `json:"Unfilled"`
	// Replaced has a line for each field's text that a value has overwritten.
	Replaced []string
	// CheckFailed says that --done-when has been seen not to hold.
	CheckFailed bool `json:"Unmet"`
	// Autosaved says that a field has sent its own value.
	Autosaved bool `json:"SavedItself"`
}

// Sending is a press whose outcome has not been seen yet, with the page as it was before.
type Sending struct {
	Signature, Address, Document string
	Accepted                     int
	// Names are those of the page's controls.
	Names []string
	// Loads says that the press may load a page, which is a request too, and Posts that it does so by POST.
	Loads, Posts      bool
	Searches, SignsIn bool
	// Requested says that a request has been seen to go to the site.
	Requested bool `json:"Went"`
	// BrowserLost says that the browser was lost before the outcome could be seen.
	BrowserLost bool `json:"Unseen"`
	// Failed is the verdict's failure, and Complaint the page's words for it.
	Failed, Complaint string
}

// Found is the list that a task has read.
type Found struct {
	Rows  []tally.Row `json:"rows"`
	Pages int         `json:"pages"`
	// More says that it stopped before the last page, and Whole that the rows are ready.
	More  bool `json:"more"`
	Whole bool `json:"whole,omitempty"`
	// Until then, Cells are the rows as extract gave them, and Places the column of each field.
	Cells  [][]string     `json:"cells,omitempty"`
	Places map[string]int `json:"places,omitempty"`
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

// Note adds to the trace.
func (t *Task) Note(entry Entry) { t.Trace = append(t.Trace[max(0, len(t.Trace)-maxTrace+1):], entry) }

// New makes a task that has yet to run.
func New(order Order, session string) *Task {
	milestones := slices.Concat(order.Plan, regexp.MustCompile(`(?i),? (?:and )?then `).Split(order.Goal, -1))
	order.Hints = splitHints(order.Hints)
	return &Task{
		Format: format, ID: "t" + strings.ToLower(rand.Text()[:5]), Session: session, Created: time.Now(), Order: order, Status: Paused,
		Stages: milestones, Recording: flow.Recording{Active: true, Secrets: map[string]string{}}, Search: Progress{Start: order.Site},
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

// EachValue lets a function change each value.
func (t *Task) EachValue(change func(*Value)) {
	for i := range t.Values {
		change(&t.Values[i])
	}
}

// NamesOf lists the names of some values.
func NamesOf(values []Value) (names []string) {
	for _, value := range values {
		names = append(names, value.Name)
	}
	return names
}

// EndStage moves on to the next stage, which starts from this page.
func (t *Task) EndStage(evidence Evidence) {
	here := t.Search.Address
	evidence.Address = cmp.Or(evidence.Address, here)
	t.Note(Entry{Kind: "reached", Text: t.Stages[0] + ": " + evidence.Reason})
	t.EachValue(func(value *Value) {
		value.Spent, value.Set = value.Spent || value.Set || slices.Contains(t.Search.Used, value.Name), false
	})
	t.Evidence, t.Sending, t.Stages, t.Search = evidence, nil, t.Stages[1:], Progress{Start: here, Opened: here, Address: here}
}
