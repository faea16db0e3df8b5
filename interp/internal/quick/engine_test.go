package quick

import (
	"regexp"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/quick/fake"
)

func TestOperatorsAndExitStatus(t *testing.T) {
	onShop(t, func(r *rig) {
		r.ok("tab t9 || eval 1 && eval 2", "1\n2\n")
		if printed := r.expect(1, "tab t9 && eval 41", "[tab_not_found]"); strings.Contains(printed, "41") {
			r.Errorf("a step ran after a failure: %s", printed)
		}
		for line, want := range map[string]string{
			"click #buy && clik #buy":     "step 2: unknown command",
			"get url --diff":              "--diff goes with an action",
			"reload --headers {}":         "--headers goes with open",
			"click #buy && audit tail":    "refused inside a command string",
			"click #buy ; open --cdp 922": "refused inside a command string",
		} {
			r.expect(2, line, want)
		}
		r.sent("")
	})
}

func TestAnActionReportsWhatItCaused(t *testing.T) {
	emit := func(detail any) func(*rig, *fake.Page) { return func(_ *rig, page *fake.Page) { page.Emit(detail) } }
	for want, cause := range map[string]func(*rig, *fake.Page){
		"✓ Navigated; old refs are void": func(r *rig, page *fake.Page) { _ = page.Navigate(r.Context(), "http://shop.localhost/cart") },
		"✓ Opened tab t2":                func(r *rig, page *fake.Page) { r.Popup(page, "http://pay.localhost/") },
		"✓ The address changed":          emit(drivers.Navigation{Phase: drivers.SameDocument, Main: true, URL: "http://shop.localhost/#a"}),
		"✓ A confirm dialog opened":      emit(drivers.Dialog{Type: "confirm", Message: "Sure?"}),
		"✓ An alert was accepted\nHi":    emit(drivers.Dialog{Type: "alert", Message: "Hi"}),
		"✓ A download began":             emit(drivers.Download{Filename: "a.csv"}),
		"✓ Tab t1 closed itself":         emit(drivers.PageClosed{}),
	} {
		onShop(t, func(r *rig) {
			r.OnInput = func(page *fake.Page) { cause(r, page) }
			r.ok("click #buy", want)
		})
	}
}

func TestADialogBlocksThePageUntilItIsAnswered(t *testing.T) {
	onShop(t, func(r *rig) {
		r.Page().Emit(drivers.Dialog{Type: "prompt", Message: "Name?"})
		r.fails("get title", "[dialog_open]")
		r.ok("dialog status && dialog accept Ada && get title", "Name?\n✓ Done\nShop")
		r.sent("dialog true Ada")
	})
}

func TestOnlyOpeningGoesOnAfterALostBrowser(t *testing.T) {
	onShop(t, func(r *rig) {
		lost := drivers.ContextLost{Err: drivers.Errorf(codes.BrowserLost, "it died")}
		r.Page().Emit(lost)
		r.ok("open shop.localhost", "⚠ it died; this is a new browser")
		r.Page().Emit(lost)
		r.fails("reload", "[browser_lost]")
	})
}

func TestACrashedTabIsReplacedByANavigation(t *testing.T) {
	onShop(t, func(r *rig) {
		r.Page().Emit(drivers.PageBroken{Err: drivers.Errorf(codes.TabCrashed, "it crashed")})
		r.fails("snapshot", "[tab_crashed]")
		r.ok("reload", "a new one took its place")
	})
}

func TestPolicyDeniesAndAsksAndTheAuditLogHearsOfIt(t *testing.T) {
	onShop(t, func(r *rig) {
		r.write("policy.json", `{"deny": ["eval"], "confirm": ["click"]}`)
		policy := "--action-policy=policy.json"
		r.fails("eval 1", "[policy_denied]", policy)
		id := regexp.MustCompile(`c_\w+`).FindString(r.expect(1, "click #buy", "[confirmation_required]", policy))
		r.sent("")
		r.ok("", "✓ Done", "confirm", id)
		r.sent("move 5,6; down left 5,6; up left 5,6")
		r.fails("deny "+id, "no step awaits")
		r.ok("", "eval policy_denied", "audit", "tail")
	})
}

func TestAReportKeepsEachStep(t *testing.T) {
	onShop(t, func(r *rig) {
		r.fails("fill #q tea && tab t9", "[tab_not_found]", "--report", "run")
		r.ok("report", "report.html")
		r.holds("run/report.html", "there is no tab")
		r.holds("run/steps.jsonl", `"step":"fill`)
	})
}

func TestAnExceptionInOurOwnScriptIsOurBug(t *testing.T) {
	onShop(t, func(r *rig) {
		r.Script["text"] = drivers.Errorf(codes.ScriptError, "the script threw").Quoting("TypeError: no such function")
		r.fails("get text p", "[internal]")
	})
}
