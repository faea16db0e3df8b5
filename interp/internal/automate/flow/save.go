package flow

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
)

// Saving is the flags with which a recording is saved.
type Saving struct {
	Description string `placeholder:"TEXT" help:"What it does, for flow list"`
	Project     bool   `help:"Save it in ./.agent-browser/flows instead of the user's folder"`
	Read        bool   `help:"Keep it from changing anything at the site, although it clicks or types"`
	Force       bool   `help:"Replace a flow of this name"`
}

// Save writes the recording as a flow, and ends it.
func (r *Recording) Save(env *contract.Env, name string, params []Param, how Saving) (output.Result, error) {
	recorded := Flow{Name: name, Description: how.Description, Access: "read", Params: params}
	if r.MayWrite || (r.Interacts && !how.Read) {
		recorded.Access = "write"
	}
	lines, sites, err := r.Lines(env.Runner.Commands(), recorded.Params)
	if err != nil {
		return output.Result{}, err
	}
	if recorded.Sites = sites; len(sites) == 0 {
		return output.Result{}, drivers.Errorf(codes.WrongState, "no step on a web page has been recorded yet").Try("do the task first")
	}
	path, err := CheckPath(env, PathFor(env.Settings, name, how.Project))
	if err != nil {
		return output.Result{}, err
	}
	if _, err := os.Stat(path); err == nil && !how.Force {
		return output.Result{}, drivers.Errorf(codes.WrongState, "a flow has this name already").Try("another name, or --force")
	}
	source := env.Redactor.Redact(string(recorded.Marshal(lines)))
	if err := workspace.WriteFile(path, 0o644, []byte(source)); err != nil {
		return output.Result{}, err
	}
	r.Active = false
	saved := saveFlowResult{Path: path, Steps: len(r.Steps), Secrets: r.Secrets}
	if marked := markedLines(source); len(marked) > 0 {
		return output.Done(saved), drivers.Errorf(codes.Ambiguous, "only a draft was saved, as nothing lasting names the element of line %s",
			strings.Join(marked, ", ")).Try("put a selector in place of ??? in %s", path)
	}
	result := output.Success(saved, "Saved %d steps to %s; replay with: %s", saved.Steps, path, recorded.Usage())
	if how.Read && r.MayWrite {
		result = result.Warn("It has access: write, as it uploads, sends a request or runs script")
	}
	for _, name := range slices.Sorted(maps.Keys(r.Secrets)) {
		if _, err := contract.FindSecret(env.Settings, name); err != nil {
			result = result.Warn("The password was not saved. Before a replay: agent-browser %s",
				chain.Join("secret", "set", name, "--origin", r.Secrets[name]))
		}
	}
	return result, nil
}

// markedLines returns the numbers of a draft's unfinished lines, each of which follows its mark.
func markedLines(source string) (numbers []string) {
	for i, line := range strings.Split(source, "\n") {
		if strings.HasPrefix(line, FixMark) {
			numbers = append(numbers, strconv.Itoa(i+2))
		}
	}
	return numbers
}

// CheckPath checks a flow's file against the workspace, which the flow folders do not escape.
func CheckPath(env *contract.Env, path string) (string, error) {
	if env.Settings.Workspace == "" {
		return path, nil
	}
	return env.Files().Path(path)
}
