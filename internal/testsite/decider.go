package testsite

import (
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// DeciderKey is the key that the stand-in deciders want.
const DeciderKey = "key-of-the-stand-in"

type object = map[string]any

// serveDecision stands in for TypeSafe's System One and for a chat server. The model's name is a pattern, and the first option
// that it matches is chosen. How the name starts gives the model's ways:
//
//	busy       answers every other request with 429
//	down       answers every request with 400
//	unweighed  gives no log-probabilities
//	reasoning  refuses max_tokens, and thinks aloud before its letter
func (s *Site) serveDecision(w http.ResponseWriter, r *http.Request, body []byte) {
	var request struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		Messages  []struct{ Content string }
		Questions map[string]struct {
			Type     string
			Criteria json.RawMessage
		}
	}
	err := json.Unmarshal(body, &request)
	liked, badPattern := regexp.Compile(request.Model)
	w.Header().Set("Content-Type", "application/json")
	refuse := func(status int, message string) {
		w.Header().Set("Retry-After-Ms", "10")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": message}})
	}
	switch {
	case r.Header.Get("Authorization") != "Bearer "+DeciderKey:
		refuse(http.StatusUnauthorized, "Incorrect API key")
	case err != nil || badPattern != nil || strings.HasPrefix(request.Model, "down"):
		refuse(http.StatusBadRequest, "No such model for the key "+DeciderKey)
	case strings.HasPrefix(request.Model, "reasoning") && request.MaxTokens > 0:
		refuse(http.StatusBadRequest, "Use max_completion_tokens instead of max_tokens")
	case strings.HasPrefix(request.Model, "busy") && s.busyRequests.Add(1)%2 == 1:
		refuse(http.StatusTooManyRequests, "Slow down")
	case len(request.Messages) > 0:
		_ = json.NewEncoder(w).Encode(completion(request.Model, request.Messages[len(request.Messages)-1].Content, liked))
	default:
		answers := object{}
		for name, question := range request.Questions {
			answers[name] = judgement(question.Type, question.Criteria, liked)
		}
		_ = json.NewEncoder(w).Encode(object{"model": request.Model, "answers": answers,
			"usage": object{"input_tokens": 100, "output_tokens": 1}})
	}
}

const confidence = 0.97

func completion(model, prompt string, liked *regexp.Regexp) object {
	var letter string
	for _, option := range regexp.MustCompile(`(?m)^([A-T])\. (.*)`).FindAllStringSubmatch(prompt, -1) {
		if letter = option[1]; liked.MatchString(option[2]) {
			break
		}
	}
	token := object{"token": letter, "logprob": math.Log(confidence), "bytes": nil}
	weighed := object{"token": letter, "logprob": token["logprob"], "bytes": nil, "top_logprobs": []object{token}}
	message := object{"role": "assistant", "content": letter}
	choice := object{"index": 0, "finish_reason": "stop", "message": message}
	switch {
	case strings.HasPrefix(model, "reasoning"):
		message["content"] = "<think>\nA. That may be it.\n</think>\n\n" + letter
	case !strings.HasPrefix(model, "unweighed"):
		choice["logprobs"] = object{"content": []object{weighed}, "refusal": nil}
	}
	return object{
		"id": "1", "object": "chat.completion", "created": 0, "model": model, "choices": []object{choice},
		"usage": object{"prompt_tokens": 100, "completion_tokens": 1, "total_tokens": 101},
	}
}

func judgement(kind string, criteria json.RawMessage, liked *regexp.Regexp) object {
	if kind == "noul" && liked.MatchString("yes") {
		return object{"type": kind, "noul": confidence}
	} else if kind == "noul" {
		return object{"type": kind, "noul": 1 - confidence}
	}
	labels, levels := map[string]string{}, []string{}
	if json.Unmarshal(criteria, &levels) != nil {
		_ = json.Unmarshal(criteria, &labels)
	}
	for i, level := range levels {
		labels[strconv.Itoa(i)] = level
	}
	var chosen string
	probabilities := object{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(labels))) {
		if probabilities[name] = 0.0; liked.MatchString(labels[name]) || chosen == "" && (labels[name] == "none of these" || kind == "score") {
			chosen = name
		}
	}
	probabilities[chosen] = confidence
	answer := object{"type": kind, "confidence": confidence, "probabilities": probabilities, "choice": chosen}
	if kind == "score" {
		delete(answer, "choice")
		answer["score"], _ = strconv.ParseFloat(chosen, 64)
		answer["legend"] = labels
	}
	return answer
}
