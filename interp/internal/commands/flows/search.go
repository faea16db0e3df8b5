package flows

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// maxFound is how many local commands a search lists, and how many from the indexes.
const maxFound = 20

type searchFlows struct {
	contract.Offline
	Words []string `arg:"" optional:""`
}

// score counts the words that a text has. A plural finds its singular.
func (c *searchFlows) score(texts ...string) (score int) {
	text := strings.ToLower(strings.Join(texts, " "))
	for word := range strings.FieldsSeq(strings.ToLower(strings.Join(c.Words, " "))) {
		if strings.Contains(text, strings.TrimSuffix(word, "s")) {
			score++
		}
	}
	return score
}

func (c *searchFlows) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	local, broken := flow.All(env.Settings, true)
	var offered []offeredFlow
	var unread []error
	for _, source := range env.Settings.FlowIndexes {
		index, err := flow.OpenIndex(ctx, env, source)
		if err != nil {
			unread = append(unread, err)
			continue
		}
		for _, entry := range index.Commands {
			isLocal := slices.ContainsFunc(local, func(one *flow.Flow) bool { return one.Name == entry.Name })
			if config.CheckName(entry.Name) == nil && !isLocal {
				offered = append(offered, offeredFlow{entry, shorten.WithoutUser(index.Source)})
			}
		}
	}
	// Those that have the most of the words are listed.
	scoreLocal := func(one *flow.Flow) int { return c.score(one.Name, one.Description, one.Sites.String()) }
	scoreOffered := func(one offeredFlow) int { return c.score(one.Name, one.Description, strings.Join(one.Sites, " ")) }
	best := min(1, len(c.Words))
	for _, one := range local {
		best = max(best, scoreLocal(one))
	}
	for _, one := range offered {
		best = max(best, scoreOffered(one))
	}
	local = slices.DeleteFunc(local, func(one *flow.Flow) bool { return scoreLocal(one) < best })
	offered = slices.DeleteFunc(offered, func(one offeredFlow) bool { return scoreOffered(one) < best })
	more := max(0, len(local)-maxFound) + max(0, len(offered)-maxFound)

	result := listing(local[:min(len(local), maxFound)])
	if len(offered) > 0 {
		if len(local) == 0 {
			result.Parts = nil
		}
		result = withOffers(result, offered[:min(len(offered), maxFound)])
	}
	if more > 0 {
		result = result.Note("%d more; add a word", more)
	}
	return withFaults(withFaults(result, "flows", broken), "indexes", unread), nil
}

func withOffers(result output.Result, offered []offeredFlow) output.Result {
	var lines []string
	for _, one := range offered {
		line := fmt.Sprintf("%s  [%s; %s] %s", one.Name, strings.Join(one.Sites, ","), one.Access, one.Description)
		lines = append(lines, shorten.To(strings.ReplaceAll(line, "\n", " "), 300))
	}
	return result.With(availableField{offered}).Say("Not installed; a person can run: agent-browser flow install NAME").
		Quote(strings.Join(lines, "\n"))
}
