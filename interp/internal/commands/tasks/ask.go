package tasks

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/decide"
)

func askCommands() cli.Table {
	return cli.Table{{
		Name: "ask", Command: &ask{}, Effects: cli.Effects(cli.Read), Summary: "Have the decider judge the page; without one, look for words",
		Details: "A decider answers yes or no, one of some options, or a level. Without one, nothing is judged: ask quotes the sentences " +
			"that have each option or level, or else the question's quoted part, or else all of it. It ignores case and punctuation, and " +
			"reads the first 30,000 characters. It fails with the code question if the decider is unsure, or none of the words are found.",
		Examples: []string{`ask 'Does it say "Remember me"?'`},
	}}
}

type ask struct {
	contract.Reading
	Question string   `arg:""`
	Option   []string `sep:"none" xor:"kind" placeholder:"TEXT" help:"An answer to choose from (repeatable)"`
	Level    []string `sep:"none" xor:"kind" placeholder:"TEXT" help:"A level of a scale, from the lowest (repeatable)"`
}

const maxLevels = 10

func (c *ask) Validate() error {
	tooFew := len(c.Option) == 1 || len(c.Level) == 1
	tooMany := len(c.Option) > decide.MaxOptions || len(c.Level) > maxLevels
	if tooFew || tooMany {
		return fmt.Errorf("give 2 to %d of --option, or 2 to %d of --level", decide.MaxOptions, maxLevels)
	}
	return nil
}

func (*ask) Waits(settings *config.Settings) time.Duration { return settings.Timeout + decide.Timeout }

func (c *ask) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	env.Tab.AwaitCalm(ctx)
	state, err := env.Finder().State(ctx)
	if err != nil {
		return output.Result{}, err
	}
	if !env.Settings.HasRemoteDecider() {
		// Redacting comes first, as a secret that was divided into sentences would not be recognised.
		return c.lookForWords(env.Redactor.Redact(state))
	}
	return c.judge(ctx, env, state)
}

func (c *ask) question(state string) decide.Question {
	labels := slices.Concat(c.Option, c.Level)
	if len(labels) == 0 {
		return decide.Whether(c.Question, state)
	}
	question := decide.Question{Kind: decide.Choice, Text: c.Question, State: state}
	if len(c.Level) > 0 {
		question.Kind = decide.Score
	}
	for _, label := range labels {
		question.Options = append(question.Options, decide.Option{Label: label})
	}
	return question
}

func (c *ask) judge(ctx context.Context, env *contract.Env, state string) (output.Result, error) {
	question := c.question(state)
	thresholds, err := decide.ThresholdsFor(env.Tab.URL(), env.Settings.DeciderConfidence)
	if err != nil {
		return output.Result{}, contract.AsFailure(err)
	}
	decider, err := decide.Remote(env.Settings, env.Redactor)
	var answer decide.Answer
	if err == nil {
		answer, err = decider.Decide(ctx, question)
	}
	if err != nil {
		// A server's error may repeat the page's text.
		return output.Result{}, drivers.Errorf(codes.Question, "the decider failed").Quoting(err.Error()).
			Try("read the page yourself; doctor checks the decider")
	}
	index, confidence := answer.Best()
	judged := askResult{Answer: question.Options[index].Label, Confidence: rounded(confidence), Decider: env.Settings.Decider}
	score := 0.0
	for i, probability := range answer.Probabilities {
		judged.Options = append(judged.Options, stored.Choice{Label: question.Options[i].Label, Probability: rounded(probability)})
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

// maxSentences is how many are quoted for each phrase.
const maxSentences = 5

type phrasesField struct {
	Phrases []phrase `json:"phrases"`
}

// phrase is some words that were looked for. Count is how many different sentences have them.
type phrase struct {
	Words     string   `json:"words"`
	Count     int      `json:"count"`
	Sentences []string `json:"sentences"`
}

// lookForWords leaves the answer empty and every number 0, as "Not paid" has the word "paid" too.
func (c *ask) lookForWords(state string) (output.Result, error) {
	unjudged := askResult{Decider: "builtin"}
	for _, option := range c.question(state).Options {
		unjudged.Options = append(unjudged.Options, stored.Choice{Label: option.Label})
	}
	result := output.Done(unjudged)
	if len(c.Level) > 0 {
		result = result.With(scoreField{})
	}
	phrases := c.phrasesIn(proseOf(withoutAddress(state)))
	result = result.With(phrasesField{phrases})
	if !slices.ContainsFunc(phrases, func(one phrase) bool { return one.Count > 0 }) {
		return result, drivers.Errorf(codes.Question, "without a decider, ask only looks for words, and it did not find these on the page").
			Try(`ask "WORDS THAT THE PAGE WOULD USE"; or snapshot --grep WORD or read, and judge for yourself`)
	}
	result = result.Say("Without a decider, ask only looks for words. Judge for yourself what they mean.")
	for _, one := range phrases {
		switch {
		case one.Count == 0:
			result = result.Say("%q was not found", one.Words)
			continue
		case one.Count > len(one.Sentences):
			result = result.Say("%q is in %d sentences, first in:", one.Words, one.Count)
		default:
			result = result.Say("%q is in:", one.Words)
		}
		result = result.Quote(strings.Join(one.Sentences, "\n"))
	}
	return result, nil
}

func (c *ask) phrasesIn(page prose) (phrases []phrase) {
	wanted := slices.Concat(c.Option, c.Level)
	if len(wanted) == 0 {
		wanted = quotedParts(c.Question)
	}
	for _, words := range wanted {
		sentences := page.sentencesWith(words)
		phrases = append(phrases, phrase{Words: words, Count: len(sentences), Sentences: sentences[:min(len(sentences), maxSentences)]})
	}
	return phrases
}

// withoutAddress drops the second line of a decider's state, as the words of an address are not on the page.
func withoutAddress(state string) string {
	title, rest, _ := strings.Cut(state, "\n")
	_, text, _ := strings.Cut(rest, "\n")
	return title + "\n" + text
}

func rounded(number float64) float64 { return math.Round(number*100) / 100 }
