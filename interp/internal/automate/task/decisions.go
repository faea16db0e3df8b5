package task

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/decide"
)

func question(kind, text string) *stored.Question { return &stored.Question{Kind: kind, Text: text} }

// option is something that can be chosen, which is mostly a control. Its key names it across observations.
type option struct {
	*control
	key, label string
}

// labelOf describes a control so that it differs from others of its name: by its record or, for a field, by its section.
func labelOf(c *control) string {
	label := fmt.Sprintf("%s %q", c.Role, shorten.To(c.Called(), 60))
	switch {
	case isPressable(c) && len(c.Cells) == 0 && c.Record != nil && c.Record.String() != c.Called():
		return fmt.Sprintf("%s in %q", label, shorten.To(c.Record.String(), 80))
	case isField(c) && len(c.Sections) > 0 && c.Sections[len(c.Sections)-1] != "":
		return fmt.Sprintf("%s under %q", label, shorten.To(c.Sections[len(c.Sections)-1], 40))
	}
	return label
}

func addressOf(c *control) string {
	if c.Loads {
		return c.URL
	}
	return ""
}

func optionsOf(controls []*control) (options []option) {
	seen := map[string]int{}
	for _, c := range controls {
		label := labelOf(c)
		if seen[label]++; seen[label] > 1 && !c.Loads {
			label += strings.TrimSuffix(fmt.Sprint(" (a later one) ", seen[label]), " 2")
		}
		options = append(options, option{c, cmp.Or(addressOf(c), label), label})
	}
	return options
}

// picked returns the option that the latest of some answers has chosen, or the zero one.
func picked(answers []stored.Pick, topic, subject string, options []option) option {
	for _, answer := range slices.Backward(answers) {
		index := slices.IndexFunc(options, func(o option) bool { return strings.EqualFold(o.key, answer.Key) })
		if answer.Topic == topic && answer.Subject == subject && index >= 0 {
			return options[index]
		}
	}
	return option{}
}

// choose returns the option that the caller has picked or the decider is sure of. Otherwise its error is q, with all the options.
func (r *run) choose(ctx context.Context, p *page, q *stored.Question, options []option) (option, error) {
	if one := picked(slices.Concat(r.remembered, r.Picks), q.Kind, q.Subject, options); one.key != "" && q.Ways == 0 {
		return one, nil
	}
	for _, one := range options {
		q.Choices = append(q.Choices, stored.Choice{Label: one.label, Key: one.key})
	}
	for from := 0; from < len(options); from += decide.MaxOptions {
		answer, answered := r.consult(ctx, p, decide.Choice, q, q.Choices[from:min(from+decide.MaxOptions, len(options))])
		if !answered {
			break
		}
		if index, confidence := answer.Best(); confidence > answer.None() && confidence >= r.threshold(r.PickOf(q, from+index).Topic) {
			return options[from+index], nil
		}
	}
	return option{}, q
}

// deciderSaysYes puts a yes-or-no question to the operator's decider. It is false if there is none.
func (r *run) deciderSaysYes(ctx context.Context, p *page, text string) bool {
	answer, answered := r.consult(ctx, p, decide.YesNo, question(stored.AskDone, text), []stored.Choice{{Label: "yes"}, {Label: "no"}})
	return answered && answer.Probabilities[0] >= r.threshold(stored.AskDone)
}

// consult asks the decider, if there is one, and gives the choices their probabilities. It is told the values' names, and not the values.
func (r *run) consult(ctx context.Context, p *page, kind decide.Kind, q *stored.Question, choices []stored.Choice) (decide.Answer, bool) {
	var answer decide.Answer
	decider, err := decide.Remote(r.settings, r.env.Runner.Renderer(r.settings).Redactor)
	if limit := min(r.settings.DeciderMaxTokens, cmp.Or(r.MaxTokens, math.MaxInt)); decider != nil && r.Tokens >= limit {
		err = fmt.Errorf("the task has spent its %d tokens", limit)
	}
	if r.deciderFailure = cmp.Or(r.deciderFailure, err); decider == nil || r.deciderFailure != nil {
		return answer, false
	}
	asked := decide.Question{Kind: kind, State: decide.StateOf(p.Title, p.address, p.Text),
		Text: fmt.Sprintf("The goal is: %s. %s", slices.Concat(r.Stages, []string{r.Goal})[0], q.Text)}
	for _, choice := range choices {
		asked.Options = append(asked.Options, decide.Option{Label: choice.Label})
	}
	answer, r.deciderFailure = decider.Decide(ctx, asked)
	// If the server reports no token count, estimate one from the length.
	if r.Tokens += cmp.Or(answer.Tokens, min(len(asked.State), 6000)/4); r.deciderFailure != nil {
		return answer, false
	}
	for i := range choices {
		choices[i].Probability = math.Round(answer.Probabilities[i]*100) / 100
	}
	likeliest := slices.Clone(choices)
	slices.SortStableFunc(likeliest, func(a, b stored.Choice) int { return cmp.Compare(b.Probability, a.Probability) })
	r.noteDecision(stored.Entry{Kind: q.Kind, Text: q.Text, By: r.settings.Decider, Options: likeliest[:min(len(likeliest), 5)]})
	return answer, true
}

// noteDecision keeps a decision in the trace, and shows it to whoever watches.
func (r *run) noteDecision(entry stored.Entry) {
	r.Note(entry)
	shown := contract.Decision{Text: entry.Text, By: entry.By}
	for _, choice := range entry.Options {
		shown.Options = append(shown.Options, contract.Option{Label: choice.Label, Probability: choice.Probability})
	}
	r.env.Dashboard.NoteDecision(r.env, shown)
}

func (r *run) threshold(topic string) float64 {
	thresholds, err := decide.ThresholdsFor(r.Search.Address, slices.Concat(r.settings.DeciderConfidence, r.Confidence))
	if err != nil {
		return 1
	}
	return thresholds[decide.Topic(topic)]
}
