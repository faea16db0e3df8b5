package tasks

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/inbox"
)

// offerQuestion puts a task's question, if it has one, in the inbox. An answer there lets it go on in the background.
func offerQuestion(env *contract.Env, t *stored.Task) {
	if t.Status != stored.Asking {
		return
	}
	id, deputy, sessions, name := t.ID, env.Runner.Deputy(env.Settings), env.Sessions, t.Session
	item := inbox.Item{
		ID: id, Session: name, Kind: inbox.Question, Text: env.Redactor.Redact(t.Question.Text), Quote: env.Redactor.Redact(t.Question.Quote),
		Moot: func() bool { return sessions.Get(name) == nil },
		Answer: func(ctx context.Context, choice, text string) error {
			if strings.HasPrefix(choice, "--") {
				choice += "=" + text
			}
			_, err := deputy(ctx, "task", "answer", id, choice, "--background")
			if s := sessions.Get(name); s != nil && err == nil {
				s.Notify("the person has answered the question of task " + id + "; task wait " + id + " tells how it went")
			}
			return err
		},
	}
	for i, choice := range t.Question.Choices {
		label := shorten.To(env.Redactor.Redact(choice.Label), 80)
		if choice.Probability > 0 {
			label += fmt.Sprintf(" (%.0f%%)", 100*choice.Probability)
		}
		item.Choices = append(item.Choices, inbox.Choice{ID: strconv.Itoa(i + 1), Label: label})
	}
	labels := map[string]string{"--value": "Use this value", "--hint": "Give this hint", "abort": "End the task"}
	for _, word := range t.Question.Replies() {
		label := cmp.Or(labels[word], strings.ToUpper(word[:1])+word[1:])
		item.Choices = append(item.Choices, inbox.Choice{ID: word, Label: label, NeedsText: strings.HasPrefix(word, "--")})
	}
	env.Inbox.Post(item)
}
