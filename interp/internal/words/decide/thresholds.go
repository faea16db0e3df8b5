package decide

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
)

// Topic is a kind of decision, which has a threshold of its own.
type Topic string

// The topics.
const (
	Route  Topic = "route"
	Form   Topic = "form"
	Field  Topic = "field"
	Button Topic = "button"
	Done   Topic = "done"
	Target Topic = "target"
	Ask    Topic = "ask"
)

// Thresholds are the least confidence at which each kind of decision is taken without asking the caller.
type Thresholds map[Topic]float64

// presets gives Route the threshold of Button, as a route may be a button that submits.
func presets() map[string]Thresholds {
	return map[string]Thresholds{
		"careful": {Route: 0.8, Form: 0.9, Field: 0.9, Button: 0.8, Done: 0.9, Target: 0.95, Ask: 0.9},
		"normal":  {Route: 0.6, Form: 0.5, Field: 0.6, Button: 0.6, Done: 0.8, Target: 0.8, Ask: 0.75},
		"bold":    {Route: 0.4, Form: 0.3, Field: 0.4, Button: 0.4, Done: 0.75, Target: 0.6, Ask: 0.55},
	}
}

// ThresholdsFor reads rules of the form [HOST] [TOPIC=]LEVEL for an address. A later rule wins.
func ThresholdsFor(address string, rules []string) (Thresholds, error) {
	thresholds := presets()["normal"]
	for _, rule := range rules {
		words := strings.Fields(strings.ToLower(rule))
		mistake := fmt.Errorf("write the confidence %q as [HOST] [KIND=]LEVEL, with a kind of %v, and careful, normal, bold or 0 to 1",
			rule, slices.Sorted(maps.Keys(thresholds)))
		if len(words) == 0 || len(words) > 2 {
			return nil, mistake
		}
		hosts, badHost := allowlist.Parse(strings.Join(words[:len(words)-1], ""))
		only, level, hasTopic := strings.Cut(words[len(words)-1], "=")
		if !hasTopic {
			only, level = "", only
		}
		number, notNumber := strconv.ParseFloat(level, 64)
		preset := presets()[level]
		_, known := thresholds[Topic(only)]
		inRange := notNumber == nil && number >= 0 && number <= 1
		badTopic, badLevel := hasTopic && !known, preset == nil && !inRange
		if badHost != nil || badTopic || badLevel {
			return nil, mistake
		}
		_, applies := hosts.Check(address)
		for topic := range thresholds {
			if isOtherTopic := hasTopic && topic != Topic(only); !applies || isOtherTopic {
				continue
			}
			if thresholds[topic] = number; preset != nil {
				thresholds[topic] = preset[topic]
			}
		}
	}
	return thresholds, nil
}
