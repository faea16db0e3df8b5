package decide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/internal/shorten"
)

const (
	// maxState keeps a request, in characters, well inside the 4,096 tokens that a small local server starts with.
	maxState = 6000
	maxLabel = 160
	maxError = 400
	// Timeout is the longest that a decision may take, as a local model may have to load.
	Timeout = 2 * time.Minute
	// noneOfThese is offered with every choice, or the model would pick an option even when none fits.
	noneOfThese = "none of these"
)

var errNoChoice = errors.New("its answer was none of those offered")

// object is a JSON object.
type object = map[string]any

// Remote returns the decider that the operator has set, or nil if that is the built-in one.
func Remote(settings *config.Settings, redactor *secret.Redactor) (Decider, error) {
	if !settings.HasRemoteDecider() {
		return nil, nil
	}
	usual := map[string]struct{ address, model string }{
		"typesafe": {"https://api.typesafe.ai", "jev-latest"}, "openrouter": {"https://openrouter.ai/api", "~typesafe/jev-latest"},
	}[settings.Decider]
	address, model := cmp.Or(settings.DeciderURL, usual.address), cmp.Or(settings.DeciderModel, usual.model)
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || model == "" {
		return nil, errors.New("it needs deciderUrl, such as http://localhost:11434/v1, and deciderModel")
	}
	key, err := keyFor(settings, base.Scheme+"://"+base.Host)
	if err != nil {
		return nil, err
	}
	if settings.Decider == "chat" {
		return remote{chat{newServer(settings, base, key, Timeout/2), model}, redactor, Timeout}, nil
	}
	return remote{systemOne{newServer(settings, base, key, 10*time.Second), model}, redactor, 35 * time.Second}, nil
}

func keyFor(settings *config.Settings, origin string) (string, error) {
	if settings.DeciderSecret == "" {
		return "", nil
	}
	all, err := secret.StoreOf(settings).All()
	stored, known := all[settings.DeciderSecret]
	if isUsable := known && stored.Fits(origin); err != nil || isUsable {
		return stored.Value, err
	}
	return "", fmt.Errorf("its key is not stored for that address; run agent-browser secret set %s --origin %s",
		settings.DeciderSecret, origin)
}

// remote wraps any decider that is reached over HTTP: it redacts secrets from the question, and validates the answer.
type remote struct {
	Decider
	redactor *secret.Redactor
	timeout  time.Duration
}

func (r remote) Decide(ctx context.Context, question Question) (Answer, error) {
	// Cutting first could leave part of a secret, which would not be recognised.
	hide := func(text string, limit int) string { return shorten.To(r.redactor.Redact(text), limit) }
	offered := len(question.Options)
	question.Text, question.State = hide(question.Text, maxState), hide(question.State, maxState)
	question.Options = slices.Clone(question.Options)
	for i, one := range question.Options {
		question.Options[i].Label = hide(one.Label, maxLabel)
	}
	if question.Kind == Choice {
		question.Options = append(question.Options, Option{Label: noneOfThese})
	}
	limited, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	answer, err := r.Decider.Decide(limited, question)
	switch {
	case err != nil && ctx.Err() != nil:
		return answer, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return answer, errors.New("it did not answer in time")
	case err != nil:
		return answer, errors.New(hide(oneLine(err.Error()), maxError))
	}
	total := 0.0
	for _, probability := range answer.Probabilities {
		total += math.Abs(probability)
	}
	if !(total > 0 && total < 1.05) || slices.Min(answer.Probabilities) < 0 {
		return answer, errNoChoice
	}
	answer.Probabilities = answer.Probabilities[:offered]
	return answer, nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
