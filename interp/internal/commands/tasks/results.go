package tasks

import (
	"fmt"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
)

// These are the JSON that steps print. A released field may not be removed or renamed.

type summary struct {
	Task    string        `json:"task"`
	Status  stored.Status `json:"status"`
	Goal    string        `json:"goal"`
	Session string        `json:"session"`
	Steps   int           `json:"steps"`
	Tokens  int           `json:"tokens"`
}

func summaryOf(t *stored.Task) summary {
	return summary{t.ID, t.Status, t.Goal, t.Session, t.Steps, t.Tokens}
}

func (s summary) String() string {
	return fmt.Sprintf("%s  %s after %d steps: %s", s.Task, s.Status, s.Steps, shorten.To(s.Goal, 80))
}

type tasksField struct {
	Tasks []summary `json:"tasks"`
}

type doneResult struct {
	Evidence string `json:"evidence"`
	Quote    string `json:"quote"`
	URL      string `json:"url"`
}

type foundResult struct {
	Rows    []map[string]any `json:"rows"`
	Pages   int              `json:"pages"`
	More    bool             `json:"more"`
	Summary map[string]any   `json:"summary"`
}

type questionField struct {
	Question questionResult `json:"question"`
}

type questionResult struct {
	Kind    string          `json:"kind"`
	Text    string          `json:"text"`
	Quote   string          `json:"quote"`
	Choices []stored.Choice `json:"choices"`
	Tried   []string        `json:"tried"`
}

type traceField struct {
	Trace []stored.Entry `json:"trace"`
}

type askResult struct {
	Answer     string          `json:"answer"`
	Confidence float64         `json:"confidence"`
	Options    []stored.Choice `json:"options"`
	Decider    string          `json:"decider"`
}

type scoreField struct {
	Score float64 `json:"score"`
}
