package tasks

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/decide"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
	"github.com/agentbrowser/agent-browser/interp/internal/senses"
	"github.com/agentbrowser/agent-browser/interp/internal/task"
)

func askCommands() cli.Table {
	return cli.Table{{
		Name: "ask", Command: &ask{}, Effects: cli.Effects(cli.Read), Summary: "Judge the page: yes or no, one of some options, or a level",
		Details: "The built-in decider only matches words, so it can say what the page shows and little more. When unsure it fails with the " +
			"code question.",
		Examples: []string{`ask "Does the page show a password?"`},
	}}
}

type ask struct {
	command.Reading
	Question string   `arg:""`
	Option   []string `sep:"none" xor:"kind" placeholder:"TEXT" help:"An answer to choose from (repeatable)"`
	Level    []string `sep:"none" xor:"kind" placeholder:"TEXT" help:"A level of a scale, from the lowest (repeatable)"`
}

const maxLevels = 10

func (c *ask) Validate() error {
	if len(c.Option) == 1 || len(c.Level) == 1 || len(c.Option) > decide.MaxOptions || len(c.Level) > maxLevels {
		return fmt.Errorf("give 2 to %d of --option, or 2 to %d of --level", decide.MaxOptions, maxLevels)
	}
	return nil
}

func (*ask) Waits(settings *config.Settings) time.Duration { return settings.Timeout + decide.Patience }

func (c *ask) Run(ctx context.Context, env *command.Env) (output.Result, error) {
	env.AwaitCalm(ctx)
	state, err := env.State(ctx)
	if err != nil {
		return output.Result{}, err
	}
	question := decide.Whether(c.Question, state, senses.Affirms(state, c.Question))
	if labels := slices.Concat(c.Option, c.Level); len(labels) > 0 {
		if question.Kind, question.Options = decide.Choice, nil; len(c.Level) > 0 {
			question.Kind = decide.Score
		}
		for _, label := range labels {
			question.Options = append(question.Options, decide.Option{Label: label, Fit: senses.Mentions(state, label)})
		}
	}
	thresholds, err := decide.ThresholdsFor(env.Tab.URL(), env.Settings.DeciderConfidence)
	if err != nil {
		return output.Result{}, command.UsageFailure(err)
	}
	decider, err := decide.Remote(env.Settings, env.Redactor)
	var answer decide.Answer
	if err == nil {
		answer, err = cmp.Or[decide.Decider](decider, decide.Builtin{}).Decide(ctx, question)
	}
	if err != nil {
		return output.Result{}, drivers.Errorf(codes.Question, "the decider failed: %v", err).
			Try("read the page yourself; doctor checks the decider")
	}
	index, confidence := answer.Best()
	judged := askResult{Answer: question.Options[index].Label, Confidence: rounded(confidence),
		Decider: cmp.Or(env.Settings.Decider, "builtin")}
	score := 0.0
	for i, probability := range answer.Probabilities {
		judged.Options = append(judged.Options, task.Choice{Label: question.Options[i].Label, Probability: rounded(probability)})
		score += float64(i) * probability / (1 - answer.None())
	}
	if confidence < thresholds[decide.Ask] {
		judged.Answer = ""
		return output.Done(judged), drivers.Errorf(codes.Question, "the %s decider cannot tell (%.2f)", judged.Decider, confidence).
			Try("snapshot --grep WORD or read, and judge for yourself")
	}
	result := output.Say(judged, "%s (%.2f)", judged.Answer, confidence)
	if question.Kind == decide.Score {
		result = result.With(scoreField{rounded(score)})
	}
	return result, nil
}

func rounded(number float64) float64 { return math.Round(number*100) / 100 }
