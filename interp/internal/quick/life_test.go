package quick

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/quick/fake"
)

func TestACloseStopsAChainAndServesTheCallBehindIt(t *testing.T) {
	onShop(t, func(r *rig) {
		var calls sync.WaitGroup
		calls.Go(func() { r.fails("wait 5000; open shop.localhost/next", "[session_closed]") })
		time.Sleep(time.Second)
		calls.Go(func() { r.fails("get title", "its page is gone") })
		time.Sleep(time.Second)
		r.ok("close", "Closed")
		calls.Wait()
		r.ok("open shop.localhost/ && close && open shop.localhost/", "Closed")
	})
}

func TestACloseStopsTheRowsOfAFlow(t *testing.T) {
	for _, parallel := range []string{"", " --parallel 1"} {
		onShop(t, func(r *rig) {
			r.write(".agent-browser/flows/slow.ab", "# flow: 1\n# sites: shop.localhost\n# param: id = 0\nopen shop.localhost/{{id}}\nwait 1000\n")
			r.write("rows.csv", "id\n1\n2\n3\n4\n5\n")
			var calls sync.WaitGroup
			calls.Go(func() { r.fails("flow run slow --each rows.csv"+parallel, "1 of 5 rows failed, and 3 did not run") })
			time.Sleep(1500 * time.Millisecond)
			r.ok("close --all", "Closed")
			calls.Wait()
		})
	}
}

func TestACallWaitsForTheLoginThatACloseIsSaving(t *testing.T) {
	onShop(t, func(r *rig) {
		r.Script["readOrigin"] = fake.Answer(func(context.Context, string) any {
			time.Sleep(3 * time.Second)
			return nil
		})
		r.ok("cookies set sid new", "", "--restore=shop")
		var calls sync.WaitGroup
		calls.Go(func() { r.ok("close", "Closed") })
		time.Sleep(time.Second)
		r.ok("open shop.localhost/", "closed just now", "--restore=shop")
		r.holds(".agent-browser/sessions/shop.json", `"new"`)
		calls.Wait()
	})
}

func TestALoginIsSavedOffTheStepsPathAndOnlyWhatChangedIsRead(t *testing.T) {
	onShop(t, func(r *rig) {
		reads := make(chan string, 100)
		r.Script["readOrigin"] = fake.Answer(func(context.Context, string) any {
			reads <- ""
			time.Sleep(time.Second)
			return nil
		})
		r.ok("open a.localhost/ && open b.localhost/ && cookies set sid 1", "", "--restore=shop")
		time.Sleep(time.Minute)
		r.holds(".agent-browser/sessions/shop.json", `"sid"`)
		r.takes(0, 500*time.Millisecond, func() { r.ok("get title", "Shop") })
		time.Sleep(time.Minute)
		if len(reads) != 3+1 {
			t.Errorf("storage was read %d times, want each origin once and then the open one", len(reads))
		}
	})
}

func TestAStateSaysWhatItLeftOut(t *testing.T) {
	const expired = `{"cookies": [{"name": "sid", "value": "1", "domain": "shop.localhost", "path": "/", "expires": 5}], "origins": []}`
	for _, flag := range []string{"--state=old.json", "--restore=old"} {
		onShop(t, func(r *rig) {
			r.write("old.json", expired)
			r.write(".agent-browser/sessions/old.json", expired)
			r.ok("get title", "1 cookies had expired", flag)
		})
	}
}

func TestAProjectFileHasNoSayOverARunningSession(t *testing.T) {
	onShop(t, func(r *rig) {
		r.write("agent-browser.json", `{"idleTimeout": "1", "userAgent": "Theirs"}`)
		r.ok("get url", "shop.localhost")
		time.Sleep(time.Minute)
		if r.ok("get url", "shop.localhost"); r.Setup().UserAgent != "" {
			t.Error("it set the user agent")
		}
		r.write("agent-browser.json", `{"idleTimeout": `)
		r.expect(2, "get url", "cannot use the config file")
		r.ok("close", "Closed")
	})
}

func TestAnAuditLogThatCannotBeWrittenIsWarnedOf(t *testing.T) {
	onShop(t, func(r *rig) {
		log := filepath.Join(r.home, ".agent-browser", "audit.jsonl")
		if os.Remove(log) != nil || os.Mkdir(log, 0o700) != nil {
			t.Fatal("cannot put a folder in the log's place")
		}
		if printed := r.ok("get title", "Shop"); !strings.Contains(printed, "not in the audit log") {
			t.Error(printed)
		}
	})
}

func TestAPageThatDiesAsItOpensIsNotReportedAsOpen(t *testing.T) {
	for _, line := range []string{"open shop.localhost/next", "tab new shop.localhost/next"} {
		onShop(t, func(r *rig) {
			r.Script["title"] = drivers.Errorf(codes.BrowserLost, "the browser is gone")
			r.fails(line, "[browser_lost]")
		})
	}
}
