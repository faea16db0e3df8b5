// Package decide answers typed questions about a page: which of some options, yes or no, or a level of a scale.
// A decider only weighs what it is offered. It writes no text, so a page that sways it can do no more than change a choice.
package decide

import (
	"context"
	"slices"
	"strings"
)

// Kind is the form of an answer.
type Kind string

// The kinds.
const (
	Choice Kind = "choice"
	// YesNo has the options yes and no, in that order.
	YesNo Kind = "yes or no"
	// Score has the levels of a scale as its options, from the lowest.
	Score Kind = "score"
)

// MaxOptions is as many as a chat server gives probabilities for, less one for "none of these".
const MaxOptions = 19

// Option is one possible answer.
type Option struct{ Label string }

// Question is what is to be decided. State is the page.
type Question struct {
	Kind        Kind
	Text, State string
	Options     []Option
}

// StateOf formats a page for a decider. It drops the address's query, which may hold a token.
func StateOf(title, address, text string) string {
	address, _, _ = strings.Cut(address, "?")
	return title + "\n" + address + "\n" + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }), "\n")
}

// Whether makes a question of the kind YesNo.
func Whether(text, state string) Question {
	return Question{Kind: YesNo, Text: text, State: state, Options: []Option{{"yes"}, {"no"}}}
}

// Answer has a probability for each option. The remainder up to 1 is that of "none of these".
type Answer struct {
	Probabilities []float64
	Tokens        int
}

// Best returns the likeliest option, and its probability as the confidence.
func (a Answer) Best() (index int, confidence float64) {
	confidence = slices.Max(a.Probabilities)
	return slices.Index(a.Probabilities, confidence), confidence
}

// None is the probability that no option is right.
func (a Answer) None() float64 {
	left := 1.0
	for _, probability := range a.Probabilities {
		left -= probability
	}
	return max(left, 0)
}

// Decider answers a question that has from 1 to MaxOptions options.
type Decider interface {
	Decide(ctx context.Context, question Question) (Answer, error)
}
