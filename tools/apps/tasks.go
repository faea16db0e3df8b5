package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// errAsked is a task that stopped with a question that has no answer here. That is no failure, but too many are.
var errAsked = errors.New("it asked")

// goal is a job that is handed to the task command.
type goal struct {
	// order is the command's arguments.
	order string
	// answers are what a model said to its questions, in order. An approval needs none, nor an outcome that the job's check can tell.
	answers []string
	// shows are texts that its result must have, for a goal that leaves no trace in the application.
	shows []string
	// signedOut leaves the login to the task.
	signedOut bool
	// asked are the kinds of the questions that came.
	asked []string
}

func (g goal) job(application string, check check) job {
	_, text, _ := strings.Cut(g.order, "'")
	text, _, _ = strings.Cut(text, "'")
	return job{name: fmt.Sprintf("%s: task: %s", application, text), goal: &g, check: check}
}

const maxQuestions = 8

// pursue runs a task and answers its questions. Until the first approval, the application must be unchanged.
func (j job) pursue(browser *browser) error {
	command, answers := "task "+j.goal.order, j.goal.answers
	for {
		printed, failure := browser.run("--json " + command)
		var reply struct {
			Data struct {
				Task     string
				Question struct {
					Kind, Text, Quote string
					Choices           []struct{ Label string }
				}
			}
		}
		if err := json.Unmarshal([]byte(printed), &reply); err != nil {
			return fmt.Errorf("%w: %s", err, tail(printed))
		}
		if *verbose {
			fmt.Printf("$ %s\n%s\n", command, printed)
		}
		question, isSaved := reply.Data.Question, j.check != nil && j.check() == nil
		switch command = "task answer " + reply.Data.Task + " "; {
		case isSaved && !slices.Contains(j.goal.asked, "confirm"):
			return errors.New("it changed the application without asking")
		case failure == nil:
			return j.verify(printed)
		case question.Kind == "" || len(j.goal.asked) == maxQuestions:
			return errors.New(tail(printed))
		case question.Kind == "confirm" && j.check != nil && !isSaved:
			command += "continue"
		case question.Kind == "done" && isSaved:
			command += "yes"
		case len(answers) > 0:
			command, answers = command+answers[0], answers[1:]
		default:
			return fmt.Errorf("%w: %s %.400s %v", errAsked, question.Text, question.Quote, question.Choices)
		}
		j.goal.asked = append(j.goal.asked, question.Kind)
	}
}

func (j job) verify(printed string) error {
	for _, text := range j.goal.shows {
		if !strings.Contains(printed, text) {
			return fmt.Errorf("a false success, without %q: %s", text, tail(printed))
		}
	}
	if j.check != nil && j.check() != nil {
		return fmt.Errorf("a false success: %w", j.check())
	}
	return nil
}

// tally counts the tasks, and the questions of those that finished.
type tally struct{ all, finished, approvals, outcomes, others int }

func (t *tally) add(j job, err error) {
	if j.goal == nil {
		return
	}
	if t.all++; err != nil {
		return
	}
	t.finished++
	for _, kind := range j.goal.asked {
		switch kind {
		case "confirm":
			t.approvals++
		case "done":
			t.outcomes++
		default:
			t.others++
		}
	}
}

// report fails if fewer than nine tasks in ten finished.
func (t *tally) report() error {
	if t.all > 0 {
		fmt.Printf("%d of %d tasks finished, with %d approvals, %d questions whether it was done, and %d others\n",
			t.finished, t.all, t.approvals, t.outcomes, t.others)
	}
	if 10*t.finished < 9*t.all {
		return errors.New("too few tasks finished")
	}
	return nil
}
