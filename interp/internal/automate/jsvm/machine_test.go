package jsvm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

func start(t *testing.T) *Machine {
	machine, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(machine.Close)
	return machine
}

// echo answers a call with its first argument, and fails the member fail.
func echo(call Call) Reply {
	if call.Member == "fail" {
		return Reply{Failure: &Failure{ID: 7, Code: "no", Message: "it failed"}}
	}
	return Reply{Data: call.Args[0]}
}

func TestScriptsShareTheirVariables(t *testing.T) {
	machine := start(t)
	for _, c := range [][2]string{
		{"const a = 1, {b, c: [d = 4, ...e]} = {b: 2, c: []}; let f\nvar g = 5", ""},
		{"[a, b, d, e, f, g]", "[1,2,4,[],null,5]"},
		{"const sum = () => a + b; class K { n = 3 }\n(new K).n", "3"},
		{"const a = await page.echo(10); sum() // twelve", "12"},
		{"twice(2)\nasync function twice(n) { return 2 * n }", "4"},
		{"(await twice(1) + 1) * 2", "6"},
		{"const a = await page.fail()", "line 1, failure 7: Error: it failed"},
		{"a++", "10"},
		{"if (a < 0) 1; else 2", "2"},
		{"if (a)\n(3)", "3"},
		{"`é${a}`", `"é11"`},
		{"try { await page.fail() } catch ({code}) { code }", `"no"`},
		{"return {m: new Map([[1, new Set([2])]]), n: NaN, p: twice(1)}", `{"m":{"1":[2]},"n":"NaN","p":"[a promise: await it]"}`},
		{"(await Promise.allSettled([page.fail(), page.echo(1)])).map(r => r.status)", `["rejected","fulfilled"]`},
		{"await new Promise(done => setTimeout(done, 5, 'late'))", `"late"`},
		{"new URL('?q=' + atob(btoa('é')), 'http://a.localhost/x').href", `"http://a.localhost/x?q=%C3%A9"`},
		{"1\nnull.x", "line 2, failure 0: TypeError"},
		{"1\n2 +* 3", "line 2, failure 0: SyntaxError"},
		{"}}); (function () { {", "line 1, failure 0: SyntaxError"},
		{"const page = 1", "line 0, failure 0: SyntaxError: page is taken"},
		{"function deep() { deep() } deep()", "line 0, failure 0: RangeError"},
		{"await new Promise(() => {})", "line 0, failure 0: Error: the script awaits"},
		{"1\n//# sourceMappingURL=/etc/hostname", "1"},
		{"a", "11"},
	} {
		outcome, err := machine.Run(t.Context(), Job{Source: c[0]}, echo)
		got := string(outcome.Value)
		if outcome.Thrown != "" {
			got = fmt.Sprintf("line %d, failure %d: %s", outcome.Line, outcome.FailureID, outcome.Thrown)
		}
		if err != nil || got != c[1] && (outcome.Thrown == "" || c[1] == "" || !strings.HasPrefix(got, c[1])) {
			t.Errorf("%s: got %s, %v; want %s", c[0], got, err, c[1])
		}
	}
}

func TestAStoppedScriptKeepsItsVariablesAndWhatItPrinted(t *testing.T) {
	machine := start(t)
	for _, endless := range []string{
		"for (;;) {}", "for (;;) await 0", "for (;;) try { await page.echo(1) } catch {}", "setTimeout(Date, 1e9)",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		job := Job{Source: "var kept = 1; console.log('begun'); await page.echo(0); " + endless}
		outcome, err := machine.Run(ctx, job, func(call Call) Reply {
			time.AfterFunc(20*time.Millisecond, cancel)
			return echo(call)
		})
		if cancel(); !errors.Is(err, context.Canceled) || len(outcome.Logs) != 1 {
			t.Errorf("%s: got %+v, %v", endless, outcome, err)
		}
		if outcome, err := machine.Run(t.Context(), Job{Source: "await page.echo(kept)"}, echo); string(outcome.Value) != "1" {
			t.Errorf("after %s: got %+v, %v", endless, outcome, err)
		}
	}
}
