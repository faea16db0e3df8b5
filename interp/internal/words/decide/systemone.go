package decide

import (
	"context"
	"strconv"
)

// systemOne speaks TypeSafe's System One API.
type systemOne struct {
	server server
	model  string
}

func (s systemOne) Decide(ctx context.Context, question Question) (Answer, error) {
	asked := object{"type": "noul", "instructions": question.Text}
	// Options are keyed by index, as labels may repeat. The reply keys a score's levels by index too.
	names, levels := map[string]string{}, []string{}
	for i, one := range question.Options {
		names[strconv.Itoa(i)], levels = one.Label, append(levels, one.Label)
	}
	switch question.Kind {
	case Choice:
		asked["type"], asked["criteria"] = "choice", names
	case Score:
		asked["type"], asked["criteria"] = "score", levels
	}
	var reply struct {
		Answers map[string]struct {
			Noul          *float64
			Probabilities map[string]float64
		}
		Usage struct {
			InputTokens  int `json:"input_tokens"`
			OutputTokens int `json:"output_tokens"`
		}
	}
	request := object{"model": s.model, "state": question.State, "questions": object{"decision": asked}}
	if err := s.server.post(ctx, "v1/systemone", request, &reply); err != nil {
		return Answer{}, err
	}
	given := reply.Answers["decision"]
	answer := Answer{Probabilities: make([]float64, len(levels)), Tokens: reply.Usage.InputTokens + reply.Usage.OutputTokens}
	for i := range levels {
		answer.Probabilities[i] = given.Probabilities[strconv.Itoa(i)]
	}
	if question.Kind == YesNo && given.Noul != nil {
		answer.Probabilities = []float64{*given.Noul, 1 - *given.Noul}
	}
	return answer, nil
}
