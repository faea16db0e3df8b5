package contract

import (
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
)

// Line is a line of a script that is ready to run.
type Line struct {
	Number int
	Steps  []*Step
}

// PlanScript checks every line of a script.
func PlanScript(runner Runner, source string, settings *config.Settings) ([]Line, error) {
	lines, err := chain.ParseScript(source)
	if err != nil {
		return nil, AsFailure(err)
	}
	planned := make([]Line, len(lines))
	for i, line := range lines {
		steps, err := runner.Plan(line.Steps, settings)
		if err != nil {
			return nil, AsFailure(err).Prefixed("line %d: ", line.Number)
		}
		planned[i] = Line{line.Number, steps}
	}
	return planned, nil
}
