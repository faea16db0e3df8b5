package stored

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/decide"
)

// Question is why a task has stopped. Text is in our words; Quote and the choices' labels are the page's.
type Question struct {
	Kind    string   `json:"kind"`
	Text    string   `json:"text"`
	Quote   string   `json:"quote,omitempty"`
	Choices []Choice `json:"choices,omitempty"`
	// Ways is how many of the last choices are controls to press next, whatever the kind of question.
	Ways int `json:"ways,omitempty"`
	// Secret says that the value which it asks for is a password.
	Secret bool `json:"secret,omitempty"`
	// Subject is what an answer is kept under.
	Subject string `json:"subject,omitempty"`
}

func (q *Question) Error() string { return q.Text }

// About sets the subject.
func (q *Question) About(subject string) *Question {
	q.Subject = subject
	return q
}

// Quoting adds the page's words.
func (q *Question) Quoting(quote string) *Question {
	q.Quote = quote
	return q
}

// Choice is an option, with a decider's probability if one was asked. Key names it across observations.
type Choice struct {
	Label       string  `json:"label"`
	Probability float64 `json:"probability"`
	Key         string  `json:"key,omitempty"`
}

// The kinds of question.
const (
	AskRoute    = string(decide.Route)
	AskForm     = string(decide.Form)
	AskField    = string(decide.Field)
	AskButton   = string(decide.Button)
	AskDone     = string(decide.Done)
	AskConfirm  = "confirm"
	AskValue    = "value"
	AskLogin    = "login"
	AskCaptcha  = "captcha"
	AskSite     = "site"
	AskRejected = "rejected"
	AskOperator = "operator"
	AskStuck    = "stuck"
	AskLimit    = "limit"
)

// Answers says how a question is answered, after "task answer ID".
func (q *Question) Answers() string {
	const onward = `--hint "NAME; NAME"`
	return cmp.Or(map[string]string{
		AskRoute: "NUMBER and then " + onward + " for the rest of the way, or either; --param LABEL=VALUE to relabel a value; " +
			"yes if the goal is reached; or abort",
		AskField:   "NUMBER, --param LABEL=VALUE to relabel a value, skip to leave it out, " + onward + " to go on, or abort",
		AskDone:    "yes if it is done, no or " + onward + " to go on, or abort",
		AskConfirm: "continue to send it, or abort", AskValue: "--value TEXT, --secret LABEL=NAME, or skip",
		AskLogin:   "--param username=NAME --secret password=NAME; or sign in yourself, and continue",
		AskCaptcha: "continue, after a handoff to the person", AskSite: "continue to allow that, or abort",
		AskRejected: "--param NAME=VALUE to correct it, or abort", AskOperator: "continue, once that is done", AskLimit: "continue or abort",
		AskStuck: "--param NAME=VALUE, skip or abort; or act yourself, and continue",
	}[q.Kind], "NUMBER or abort; or act yourself, and continue")
}

// Replies lists those of the answers, besides a choice's number, that are one word or one flag with a text.
func (q *Question) Replies() []string {
	switch q.Kind {
	case AskValue:
		return []string{"--value", "skip", "abort"}
	case AskDone:
		return []string{"yes", "no", "abort"}
	case AskRoute:
		return []string{"--hint", "yes", "continue", "abort"}
	case AskField, AskStuck:
		return []string{"--hint", "continue", "skip", "abort"}
	}
	return []string{"continue", "abort"}
}

// Pick is a recorded answer: of the options for a subject, the one with this key.
type Pick struct{ Topic, Subject, Key string }

// Reply is the caller's answer. Word is a number, continue, yes, no, skip, abort or "".
type Reply struct {
	Word              string
	Value             *string
	Values            []Value
	Hints             []string
	Remember, Allowed bool
}

// Answer takes a reply in. The task is then ready to run, unless it has ended.
func (t *Task) Answer(store Store, reply Reply) error {
	if t.Status != Asking {
		return drivers.Errorf(codes.WrongState, "the task has no question; it is %s", t.Status).Try("task status %s", t.ID)
	}
	if t.Question.Secret && reply.Value != nil {
		return drivers.Errorf(codes.Usage, "that is a password field, and a task keeps its values in a file").Try("%s", t.SecretAdvice())
	}
	pick, fits := t.applyWord(&reply)
	switch {
	case !fits:
		return drivers.Errorf(codes.Usage, "that does not answer its question").Try("task answer %s %s", t.ID, t.Question.Answers())
	case reply.Remember && pick == nil:
		return drivers.Errorf(codes.Usage, "only a number or a --value can be remembered").Try("leave --remember out")
	}
	t.dropRelabelled(reply.Values)
	for _, value := range reply.Values {
		if err := t.Give(value); err != nil {
			return contract.AsFailure(err)
		}
		// It may have been taken for a record's name.
		t.Search.Used = slices.DeleteFunc(t.Search.Used, func(name string) bool { return name == value.Name })
	}
	// An answer about the route replaces all the hints that are left.
	picksRoute := pick != nil && pick.Topic == AskRoute
	if len(reply.Hints) > 0 || picksRoute {
		t.Hints = splitHints(reply.Hints)
	}
	if t.Note(Entry{Kind: "answer", Text: cmp.Or(reply.Word, "values or hints")}); t.Status == Asking {
		t.Status = Paused
	}
	if t.Question, t.Allowed = nil, t.Allowed || reply.Allowed; reply.Remember {
		return store.remember(t.Site, *pick)
	}
	return nil
}

// SecretAdvice says how to answer a question for a password.
func (t *Task) SecretAdvice() string {
	return fmt.Sprintf("store it with secret set NAME --origin HOST, then task answer %s --secret '%s=NAME'", t.ID, t.Question.Subject)
}

// applyWord acts on a reply's word, and returns the answer if it is one that can be remembered.
func (t *Task) applyWord(reply *Reply) (pick *Pick, fits bool) {
	q, word := t.Question, reply.Word
	number, notNumber := strconv.Atoi(word)
	onlyHints := word == "" && len(reply.Hints) > 0
	onlyValuesOrHints := word == "" && len(reply.Values)+len(reply.Hints) > 0
	switch {
	case reply.Value != nil:
		reply.Values = append(reply.Values, Value{Name: q.Subject, Text: *reply.Value})
		return &Pick{AskValue, q.Subject, *reply.Value}, q.Kind == AskValue && word == ""
	case notNumber == nil && number >= 1 && number <= len(q.Choices):
		chosen := t.PickOf(q, number-1)
		t.Picks = append(t.Picks, chosen)
		return &chosen, true
	case word == "abort":
		t.Status = Aborted
	case word == "skip":
		t.skip(q)
	case q.Kind == AskDone && (word == "no" || onlyHints):
		t.Sending, t.Search.Pressed = nil, len(reply.Hints) > 0
	case q.Kind == AskDone || q.Kind == AskRoute:
		if word == "yes" {
			t.Picks = append(t.Picks, Pick{AskDone, "", "yes"})
		}
		return nil, word == "yes" || word == "continue" || onlyValuesOrHints
	case word == "yes" || word == "continue":
		t.Picks = append(t.Picks, Pick{q.Kind, q.Subject, "yes"})
	default:
		return nil, onlyValuesOrHints || (word == "" && reply.Allowed)
	}
	return nil, true
}

// PickOf returns the answer that one of a question's choices stands for.
func (t *Task) PickOf(q *Question, index int) Pick {
	switch key := q.Choices[index].Key; {
	case index >= len(q.Choices)-q.Ways && len(t.Stages) > 0:
		return Pick{AskRoute, t.Stages[0], key}
	case q.Kind == AskRoute:
		return Pick{AskField, q.Subject, key}
	default:
		return Pick{q.Kind, q.Subject, key}
	}
}

// dropRelabelled forgets each value that has found no field, if it is now given under another name.
func (t *Task) dropRelabelled(given []Value) {
	if !slices.Contains([]string{AskRoute, AskField, AskConfirm}, t.Question.Kind) {
		return
	}
	for _, value := range given {
		isOld := func(old Value) bool {
			return !old.Set && !old.Spent && old.Text == value.Text && old.Secret == value.Secret
		}
		first := slices.IndexFunc(t.Values, isOld)
		if first >= 0 && !slices.ContainsFunc(t.Values[first+1:], isOld) && !slices.Contains(t.Search.Used, t.Values[first].Name) {
			t.Values = slices.Delete(t.Values, first, first+1)
		}
	}
}

// skip leaves out the value or field that a question is about, or else the milestone. The goal itself is then not reached.
func (t *Task) skip(q *Question) {
	named := slices.IndexFunc(t.Values, func(value Value) bool { return strings.EqualFold(value.Name, q.Subject) })
	switch {
	case q.Kind == AskValue:
		t.Picks = append(t.Picks, Pick{"skip", q.Subject, "yes"})
	case named >= 0:
		t.Values[named].Spent, t.Values[named].Set = true, false
	case len(t.Stages) > 1:
		t.EndStage(Evidence{Reason: "you have skipped it"})
	default:
		t.Status = Aborted
	}
}

// TakeYes uses up the caller's yes to a question.
func (t *Task) TakeYes(kind, subject string) bool {
	had := t.HasYes(kind, subject)
	t.Picks = slices.DeleteFunc(t.Picks, func(p Pick) bool { return p == Pick{kind, subject, "yes"} })
	return had
}

// HasYes reports whether the caller has said yes to a question.
func (t *Task) HasYes(kind, subject string) bool {
	return slices.Contains(t.Picks, Pick{kind, subject, "yes"})
}

// Forget drops the answers of some topics.
func (t *Task) Forget(topics ...string) {
	t.Picks = slices.DeleteFunc(t.Picks, func(p Pick) bool { return slices.Contains(topics, p.Topic) })
}
