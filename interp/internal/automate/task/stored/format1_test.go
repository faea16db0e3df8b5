package stored

import (
	"fmt"
	"os"
	"testing"
)

// The files in testdata/format1 were written by release 753c5e7.
func storeOfFormat1(t *testing.T) Store {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	return At(dir)
}

func TestTasksOfFormat1OpenWhole(t *testing.T) {
	store := storeOfFormat1(t)
	for id, c := range map[string]struct {
		read func(*Task) []any
		want string
	}{
		"twfky2": {func(t *Task) []any {
			return []any{t.Values[0].Text, t.Evidence.Quote, len(t.Recording.Steps), len(t.Trace) > 3}
		},
			"done Subscribe [ada@example.com Thank you! 3 true]"},
		"tc6jxy": {func(t *Task) []any { return []any{t.Result, t.Found.Whole, t.Found.Rows} },
			"done Show the teas [[name sum(price)] true [map[name:Assam price:4.5] map[name:Sencha price:6]]]"},
		"tixy2t": {func(t *Task) []any { return []any{t.Question.Kind, t.Values[0].Text} }, "question Subscribe [confirm bob@example.com]"},
		"th7xqp": {func(t *Task) []any {
			return []any{len(t.Hints), t.Confidence, t.Question.Ways, t.Question.Choices[1].Key}
		},
			"question Show the moon [2 [route=1] 3 http://127.0.0.1:18750/teas.html]"},
		"tpnpyf": {func(t *Task) []any { return []any{t.Question.Choices[1].Key} }, `question Show the stars [tab "fleet"]`},
		// It was cut off as it sent, and must not send again unasked.
		"tc4xtl": {func(t *Task) []any { return []any{t.Sending.BrowserLost, t.Allowed} }, "paused Subscribe [true false]"},
	} {
		task, err := store.Load(id)
		if err != nil {
			t.Fatal(id, err)
		}
		if got := fmt.Sprint(task.Status, " ", task.Goal, " ", c.read(task)); got != c.want || task.Format != format {
			t.Errorf("%s is %q in format %d, want %q", id, got, task.Format, c.want)
		}
	}
}
