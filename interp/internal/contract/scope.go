package contract

import (
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
)

// Scope is what a script or flow imposes on the steps that it runs, and on whatever those run in turn.
type Scope struct {
	Depth int
	// Flows are the limits of the flows that are running, all of which hold. Targets in a flow must name exactly one element.
	Flows []Limits
	// Settings are those with which the innermost flow was started. Its steps stay in that session.
	Settings *config.Settings
	// IsDashboard, if set, knows the addresses of the dashboard.
	IsDashboard func(url string) bool
}

// Limits are what a flow has declared.
type Limits struct {
	Sites    allowlist.List
	ReadOnly bool
	// Files, unless nil, are the only paths that its steps may name.
	Files []string
}

type scopeKey struct{}

// ScopeOf returns the scope in which a step runs.
func ScopeOf(ctx context.Context) Scope {
	scope, _ := ctx.Value(scopeKey{}).(Scope)
	return scope
}

const maxDepth = 8

// Nest returns the context for the steps of a script.
func Nest(ctx context.Context) (context.Context, error) {
	scope := ScopeOf(ctx)
	if scope.Depth == maxDepth {
		return ctx, drivers.Errorf(codes.TooLarge, "scripts and flows are nested more than %d deep", maxDepth).
			Try("check for one that runs itself")
	}
	scope.Depth++
	return scope.Impose(ctx), nil
}

// Within returns the scope of a flow that starts in this one.
func (s Scope) Within(limits Limits, settings *config.Settings) Scope {
	s.Flows, s.Settings = append(slices.Clip(s.Flows), limits), settings
	return s
}

// Impose returns a context whose steps run in this scope.
func (s Scope) Impose(ctx context.Context) context.Context {
	return context.WithValue(ctx, scopeKey{}, s)
}

// InFlow reports whether a flow is running.
func (s Scope) InFlow() bool { return len(s.Flows) > 0 }

// ReadOnly reports whether a running flow has promised to change nothing.
func (s Scope) ReadOnly() bool {
	return slices.ContainsFunc(s.Flows, func(flow Limits) bool { return flow.ReadOnly })
}

// Sites returns the list of each running flow.
func (s Scope) Sites() (lists []allowlist.List) {
	for _, flow := range s.Flows {
		lists = append(lists, flow.Sites)
	}
	return lists
}

// CheckSite refuses a page that a running flow does not declare, and the dashboard to a guarded step.
func (s Scope) CheckSite(url string) error {
	if s.IsDashboard != nil && s.IsDashboard(url) {
		return drivers.Errorf(codes.GuardRefused, "that is the dashboard, which is for the person alone").Try("open another page")
	}
	for _, flow := range s.Flows {
		if host, ok := flow.Sites.Check(url); !ok {
			return drivers.Errorf(codes.GuardRefused, "the flow does not declare this site").Quoting(host).
				Try("add it to the flow's sites line if it belongs there")
		}
	}
	return nil
}

// Reaches is CheckSite as a question.
func (s Scope) Reaches(url string) bool { return s.CheckSite(url) == nil }

func (s Scope) checkFile(path string) error {
	for _, flow := range s.Flows {
		if flow.Files != nil && !slices.ContainsFunc(flow.Files, func(given string) bool { return files.Inside(given, path) }) {
			return drivers.Errorf(codes.GuardRefused, "an installed command may use only the files that it is given").
				Try("a parameter of the type file")
		}
	}
	return nil
}

// OnlyReads is the error for what a flow with access: read may not do.
func OnlyReads(what string) *drivers.Error {
	return drivers.Errorf(codes.GuardRefused, "the flow has access: read, so it may not %s", what).
		Try("access: write in the flow's header, if it is meant to")
}

// Admit refuses a step that would take a running flow beyond what it has declared.
func (s Scope) Admit(step *Step) error {
	if !s.InFlow() {
		return nil
	}
	own, given := s.Settings, step.Settings
	refuse := func(why string) error {
		return drivers.Errorf(codes.GuardRefused, "%s", why).Try("run it before or after the flow")
	}
	switch {
	case given.Session != own.Session:
		return refuse("a flow stays in the session in which it was started")
	case given.RestoreName() != own.RestoreName() || given.Report != own.Report:
		return refuse("--restore and --report outlast a flow, and would keep what other sites hold")
	case !step.Traits().KeepsToSites:
		return refuse("it could reach beyond the flow's sites")
	}
	if barred := BarredFromReading(step); s.ReadOnly() && barred != "" {
		return OnlyReads(barred)
	}
	return nil
}

// BarredFromReading says what a step does that a flow with access: read may not, or "".
func BarredFromReading(step *Step) string {
	if _, uploads := step.Command.(Uploader); uploads {
		return "upload"
	}
	// A script could put its request off until the flow has ended.
	if slices.Contains(step.Effects(), cli.Eval) {
		return "run script in the page"
	}
	return ""
}
