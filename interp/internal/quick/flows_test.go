package quick

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/commands"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

func TestAFlowIsRecordedReplayedAndExported(t *testing.T) {
	onShop(t, func(r *rig) {
		r.Script["durable"] = []locator.Part{{Kind: "label", Value: "Search", Exact: true}}
		r.ok("flow record && open 'shop.localhost/?q=tea' && fill #q tea && press a && get text p", "Green tea")
		r.ok("flow save find --param what=tea", "Saved 3 steps")
		r.ok("flow show find", "open 'shop.localhost/?q={{what}}'\nfill 'label=\"Search\"' '{{what}}'\npress a")

		r.TakeInput()
		r.Script["endText"] = inpage.FieldText{Text: "a&b c"}
		r.ok("flow run find --param 'what=a&b c' && get url", "http://shop.localhost/?q=a%26b%20c")
		r.sent("text a&b c; key a")

		r.write("rows.csv", "what\na&b c\nother\n")
		r.fails("flow run find --each rows.csv", "1/2 done, 1 failed")

		r.ok("flow export find --playwright", "find.spec.js")
		r.holds("find.spec.js", `await fill(page.getByLabel("Search", { exact: true }), params["what"]);`)
	})
}

func TestAValueIsOnlyEverText(t *testing.T) {
	const header = "# flow: 1\n# sites: shop.localhost\n# param: x\n"
	onShop(t, func(r *rig) {
		r.write(".agent-browser/flows/code.ab", header+"eval {{x}}\n")
		r.ok(`flow run code --param 'x=") && close'`, `"\") && close"`)
		r.write(".agent-browser/flows/css.ab", header+"click '#{{x}}'\n")
		r.expect(2, "flow run css --param x=a", "cannot stand in CSS")
		r.write(".agent-browser/flows/away.ab", header+"open {{x}}\n")
		r.fails("flow run away --param x=other.localhost", "does not declare this site")
	})
}

func TestAScriptStopsAtTheLineThatFails(t *testing.T) {
	onShop(t, func(r *rig) {
		r.write("job.ab", "\ufeff# note\r\npress a\r\ntab t9\r\npress b\r\n")
		r.fails("run job.ab", "(line 3)")
		r.sent("key a")
	})
}

func TestAFlowKeepsToItsSitesAndItsSession(t *testing.T) {
	onShop(t, func(r *rig) {
		r.ok("cookies set own TEA && cookies set other BANK --domain bank.localhost", "")
		for _, line := range []string{
			"--session other get url", "network har start", "clipboard read", "js 1", "cookies set a b --domain bank.localhost",
			"tab new bank.localhost", "read bank.localhost", "fetch bank.localhost", "flow run wider",
		} {
			r.write(".agent-browser/flows/wider.ab", "# flow: 2\n# sites: bank.localhost\nopen bank.localhost\n")
			r.write(".agent-browser/flows/stray.ab", "# flow: 1\n# sites: shop.localhost\n"+line)
			r.fails("flow run stray", "[guard_refused]")
		}
		r.write(".agent-browser/flows/peek.ab", "# flow: 1\n# sites: shop.localhost\ncookies get")
		if printed := r.ok("flow run peek", "own=TEA"); strings.Contains(printed, "BANK") {
			r.Errorf("it read another site's cookie:\n%s", printed)
		}
	})
}

func TestFlowsAreMentionedForTheirPort(t *testing.T) {
	onShop(t, func(r *rig) {
		r.write(".agent-browser/flows/one.ab", "# flow: 2\n# sites: shop.localhost\nopen shop.localhost:3000/new\n")
		if printed := r.ok("open shop.localhost:8080/ && open shop.localhost/", ""); strings.Contains(printed, "Saved for") {
			r.Errorf("it was mentioned on another port:\n%s", printed)
		}
		r.ok("open shop.localhost:3000/", "Saved for this site: flow run one")
	})
}

func TestRowsAreCheckedFirstAndCanResume(t *testing.T) {
	onShop(t, func(r *rig) {
		r.write(".agent-browser/flows/add.ab",
			"# flow: 2\n# sites: shop.localhost\n# param: item\n# option: count integer = 1\nfill #q {{item}}\n")
		r.write("rows.csv", "item,count\ntea,2\ncake,many\n")
		r.expect(2, "flow run add --each rows.csv", "line 3: the value of count is not a number")
		r.write("rows.csv", "item,count\ntea,2\ncake,\ntea,2\n")
		r.ok("flow run add --each rows.csv --dry-run", `{"row":2,"line":3,"params":{"count":"1","item":"cake"}}`)
		r.sent("")

		r.fails("flow run add --each rows.csv", "2/3 done, 1 failed")
		r.TakeInput()
		r.Script["endText"] = inpage.FieldText{Text: "cake"}
		r.write("rows.csv", "item;count\ncake;\ntea;2\ntea;2\n")
		r.ok("flow run add --each rows.csv --resume", "2 rows were done before")
		r.sent("text cake")
		r.ok("flow run add --each rows.csv --resume", "3 rows were done before")
		r.sent("")
	})
}

func TestARowThatWasCutOffDoesNotRunAgain(t *testing.T) {
	onShop(t, func(r *rig) {
		r.write(".agent-browser/flows/slow.ab", "# flow: 2\n# sites: shop.localhost\n# param: x\neval {{x}}\nwait 10000\n")
		r.write("rows.csv", "x\na\nb\nc\n")
		var running sync.WaitGroup
		running.Go(func() { r.fails("flow run slow --each rows.csv", "The session was closed") })
		time.Sleep(15 * time.Second)
		r.ok("close", "")
		running.Wait()
		printed := r.expect(1, "open shop.localhost/ && flow run slow --each rows.csv --resume", "1/2 done, 1 failed")
		if !regexp.MustCompile(`(?s)"x":"b"[^\n]*an earlier run may have saved it.*"x":"c"},"success":true`).MatchString(printed) {
			r.Errorf("want b left out and c done, in:\n%s", printed)
		}
	})
}

func TestRowsDoNotRunBesideARunThatIsStillGoing(t *testing.T) {
	onShop(t, func(r *rig) {
		r.write(".agent-browser/flows/slow.ab", "# flow: 2\n# sites: shop.localhost\n# param: x\nwait 10000\n")
		r.write("rows.csv", "x\na\nb\n")
		var running sync.WaitGroup
		running.Go(func() { r.ok("flow run slow --each rows.csv", "2/2 done") })
		time.Sleep(5 * time.Second)
		r.fails("flow run slow --each rows.csv --resume", "[session_busy]", "--session", "other")
		running.Wait()
		r.ok("flow run slow --each rows.csv --resume", "2 rows were done before", "--session", "other")
	})
}

func TestAJournalWithoutNamesStillResumes(t *testing.T) {
	// As release 753c5e7 wrote it, for a run in which the second row failed.
	const journal = "\n31a6a071a9d007ad317627014808a86f-1 done\n6af1842e2889c9ecf0be86b2301672b7-1 failed"
	onShop(t, func(r *rig) {
		r.write(".agent-browser/flows/add.ab", "# flow: 2\n# sites: shop.localhost\n# param: item\n# option: count integer = 1\nfill #q tea\n")
		r.write("rows.csv", "item\nEmail\ncake\n")
		r.ok("flow run add --each rows.csv", "2/2 done")
		written, _ := filepath.Glob(filepath.Join(r.home, ".agent-browser/runs", strings.Repeat("?", 32)))
		r.write(".agent-browser/runs/"+filepath.Base(written[0]), journal)
		if printed := r.ok("flow run add --each rows.csv --resume", `"item":"cake"`); strings.Contains(printed, "Email") {
			r.Errorf("the row that was done ran again:\n%s", printed)
		}
	})
}

func TestEveryExportIsRunByPlaywright(t *testing.T) {
	script, err := os.ReadFile("../../../cmd/agent-browser/testdata/chrome/export.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range commands.All() {
		if _, exports := spec.Command.(export.Exportable); exports && !regexp.MustCompile(`(?m)(^|&& )`+spec.Name+`\b`).Match(script) {
			t.Errorf("export.txtar lacks %s", spec.Name)
		}
	}
}
