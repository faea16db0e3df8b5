package debug

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func cdpCommands() cli.Table {
	return cli.Table{
		{Name: "cdp", Command: &rawCall{}, Effects: cli.Effects(cli.Eval), Summary: "Make a raw DevTools Protocol call on the current tab",
			Details: "Under an allowlist, workspace or policy, only methods that cannot get round them are allowed. " +
				"Target.* and those that end the browser need --isolate.",
			Examples: []string{"cdp Page.getLayoutMetrics", `cdp Emulation.setTimezoneOverride '{"timezoneId": "Asia/Tokyo"}'`}},
		{Name: "get cdp-url", Command: &cdpAddress{}, Effects: cli.Effects(cli.Eval),
			Summary: "Print a WebSocket address at which other tools can reach the browser",
			Details: "It is refused under an allowlist, workspace or policy.", Examples: []string{"get cdp-url"}},
	}
}

func confined(env *contract.Env, s *session.Session) bool {
	return env.Settings.Confined() || len(s.Allowlist()) > 0 || s.GuardsWrites() || env.Scope.InFlow()
}

type rawCall struct {
	contract.Action
	contract.Scripted
	Method string `arg:""`
	JSON   string `arg:"" name:"json" default:"{}" code:""`
}

func (c *rawCall) Validate() error {
	if !strings.Contains(c.Method, ".") || json.Unmarshal([]byte(c.JSON), new(map[string]any)) != nil {
		return errors.New("give a method such as Page.reload, and its parameters as a JSON object")
	}
	return nil
}

// staysInPage is true of methods that are known not to reach a file, another context or another host, nor to disable a guard.
func (c *rawCall) staysInPage() bool {
	domain, name, _ := strings.Cut(c.Method, ".")
	switch domain {
	case "Accessibility", "Animation", "CSS", "DOMSnapshot", "Emulation", "Log", "Overlay", "Performance", "Profiler":
		return true
	case "DOM":
		return name != "setFileInputFiles" && name != "getFileInfo"
	case "Runtime":
		return name != "disable"
	case "Input":
		return name != "dispatchDragEvent"
	case "Page":
		return slices.Contains([]string{"getLayoutMetrics", "getFrameTree", "getNavigationHistory",
			"captureScreenshot", "printToPDF", "reload"}, name)
	}
	return false
}

func (c *rawCall) reachesOtherSessions() bool {
	return strings.HasPrefix(c.Method, "Target.") ||
		slices.Contains([]string{"Browser.close", "Browser.crash", "Browser.crashGpuProcess", "Browser.executeBrowserCommand"}, c.Method)
}

func (c *rawCall) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	page, err := env.DevTools(drivers.RawCDP)
	if err != nil {
		return output.Result{}, err
	}
	if c.reachesOtherSessions() && !env.Session.Options.Isolate {
		return output.Result{}, drivers.Errorf(codes.GuardRefused, "this method would reach the other sessions of the browser").
			Try("a session with --isolate, which has a browser of its own")
	}
	isRestricted := confined(env, env.Session) || !env.Session.Can(drivers.PrivateCookies)
	if isRestricted && !c.staysInPage() {
		return output.Result{}, drivers.Errorf(codes.GuardRefused, "this method could get round a guard or reach beyond the session").
			Try("eval, or a command made for it")
	}
	reply, err := page.CDP(ctx, c.Method, json.RawMessage(c.JSON))
	if err != nil {
		return output.Result{}, err
	}
	return output.Quote(resultField{reply}, output.ReadableJSON(reply)), nil
}

type cdpAddress struct{ contract.Offline }

func (cdpAddress) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if env.Session = env.Running(); env.Session == nil || env.Session.Browser() == nil {
		return output.Result{}, drivers.Errorf(codes.WrongState, "the session has not started").Try("open first")
	}
	if confined(env, env.Session) || env.Host.OneSession {
		return output.Result{}, drivers.Errorf(codes.GuardRefused, "the address would give full control of the browser, past every guard").
			Try("cdp METHOD")
	}
	browser, err := contract.BrowserAs[drivers.Addressable](env, drivers.CDPAddress)
	if err != nil {
		return output.Result{}, err
	}
	address, err := browser.CDPAddress(ctx)
	if err != nil {
		return output.Result{}, err
	}
	return output.Say(cdpURLField{address}, "%s", address), nil
}
