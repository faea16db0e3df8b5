package stored

import (
	"fmt"
	"testing"
)

func TestAnswers(t *testing.T) {
	choices := []Choice{{Key: "Title"}, {Key: "/notes"}}
	route, done := Question{Kind: AskRoute, Subject: "subject", Choices: choices, Ways: 1}, Question{Kind: AskDone}
	confirm := Question{Kind: AskConfirm, Subject: "digest"}
	for _, c := range []struct {
		question Question
		reply    Reply
		// want has the status, the picks, the hints and the names of the values.
		want string
	}{
		{route, Reply{Word: "1"}, "paused [{field subject Title}] [Old] [subject]"},
		{route, Reply{Word: "2"}, "paused [{route Add a note /notes}] [] [subject]"},
		{route, Reply{Word: "2", Hints: []string{"New > Plain; Save"}}, "paused [{route Add a note /notes}] [New Plain Save] [subject]"},
		{route, Reply{Values: []Value{{Name: "title", Text: "Milk"}}}, "paused [] [Old] [title]"},
		{route, Reply{Values: []Value{{Name: "kind", Text: "Shop"}}}, "paused [] [Old] [subject kind]"},
		{route, Reply{Word: "yes"}, "paused [{done  yes}] [Old] [subject]"},
		{route, Reply{Word: "3"}, "refused"},
		{route, Reply{}, "refused"},
		{confirm, Reply{Word: "continue"}, "paused [{confirm digest yes}] [Old] [subject]"},
		{confirm, Reply{Word: "abort"}, "aborted [] [Old] [subject]"},
		{confirm, Reply{Word: "skip"}, "aborted [] [Old] [subject]"},
		{confirm, Reply{Word: "continue", Remember: true}, "refused"},
		{confirm, Reply{Word: "no"}, "refused"},
		{done, Reply{Word: "yes"}, "paused [{done  yes}] [Old] [subject]"},
		{done, Reply{Word: "continue"}, "paused [] [Old] [subject]"},
		{done, Reply{Word: "no"}, "paused [] [Old] [subject]"},
	} {
		task := New(Order{Goal: "Add a note", Hints: []string{"Old"}, Values: []Value{{Name: "subject", Text: "Milk"}}}, "default")
		task.Status, task.Question = Asking, &c.question
		got := "refused"
		if task.Answer(At(t.TempDir()), c.reply) == nil {
			got = fmt.Sprint(task.Status, " ", task.Picks, task.Hints, NamesOf(task.Values))
		}
		if got != c.want {
			t.Errorf("%+v to a %s question gives %q, want %q", c.reply, c.question.Kind, got, c.want)
		}
	}
}
