package quick

import (
	"fmt"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

func TestInputThatActionsSend(t *testing.T) {
	for line, want := range map[string]string{
		"hover p":      "move 5,6",
		"dblclick p":   "move 5,6; down left 5,6; up left 5,6; down left 5,6; up left 5,6",
		"fill #q tea":  "text tea",
		"type #q tea":  "key t; key e; key a",
		"press ctrl+a": "key Control; key a",
		"keydown Shift && press a && keyup Shift":  "key Shift; key A",
		"mouse move 8 4 --steps 2 && mouse wheel":  "move 4,2; move 8,4; wheel 8,4",
		"mouse down right && mouse up right":       "down right 0,0; up right 0,0",
		"snapshot -i && find role button dblclick": "move 5,6; down left 5,6; up left 5,6; down left 5,6; up left 5,6",
	} {
		onShop(t, func(r *rig) {
			r.ok(line, "✓ Done")
			r.sent(want)
		})
	}
}

func TestAnActionThatDidNotHappenFails(t *testing.T) {
	onShop(t, func(r *rig) {
		r.fails("fill #q coffee", "it holds: tea")
		r.Script["toggleState"] = inpage.Toggle{State: "false"}
		r.fails("check #gift", "[no_effect]")
		r.fails("drag #a #b", "nothing took the drop")
		r.fails("click @e9", "[stale_ref]")
		r.Script["hitTest"] = inpage.HitResult{Hit: "unseen"}
		r.fails("click #buy", "never saw the pointer")
		r.Script["hitTest"] = inpage.HitResult{Hit: "something new"}
		r.fails("click #buy", "[internal]")
	})
}

func TestWhatCommandsPrint(t *testing.T) {
	for line, want := range map[string]string{
		"snapshot -i":                                       `- button "Buy" [ref=e2]`,
		"snapshot && snapshot --delta":                      "(nothing changed)",
		"snapshot && diff snapshot":                         "(no difference)",
		"snapshot -i --json":                                `"e2":{"name":"Buy","role":"button"}`,
		"get text p --json":                                 `"data":{"origin":"http://shop.localhost/","text":"Green tea"}`,
		"get count p && is visible p":                       "2\ntrue",
		"get attr a href":                                   "null",
		"expect p --text tea && expect url shop":            "✓ Done\n✓ Done",
		"screenshot a.png && diff screenshot -b a.png":      "0 of 12 pixels differ",
		"screenshot --if-changed ; screenshot --if-changed": "(unchanged; nothing saved)",
		"screenshot --annotate":                             `[2] @e2 button "Buy"`,
		"open shop.localhost/b && back && get url":          "http://shop.localhost/\n",
		"tab new --label docs && tab list":                  "→ [t2 docs] Shop - about:blank",
		"tab new && tab close":                              "now on t1",
		"cookies set a 1 && cookies get":                    "a=1  (shop.localhost/)",
		"cookies set a 1 && cookies clear && cookies":       "(no cookies)",
		"batch --json 'get title'":                          `"result":{"title":"Shop"},"success":true}]`,
		"session info":                                      "driver fake, 1 tabs",
		"session info --json":                               `"restoreStatus":"not_configured"`,
		"close && close":                                    "✓ Closed\n✓ Nothing was open",
	} {
		onShop(t, func(r *rig) { r.ok(line, want) })
	}
}

func TestEmulationReachesTheDriver(t *testing.T) {
	onShop(t, func(r *rig) {
		r.ok("set device 'Pixel 9' && set media dark && set offline && set geo 1 2 && network route /ads --abort && addinitscript 0", "Added")
		setup := r.Setup()
		got := fmt.Sprint(setup.Viewport, setup.ColorScheme, setup.Offline, *setup.Position, len(setup.Routes), len(setup.InitScripts))
		if want := "{412 923 2.625 true}darktrue {1 2} 1 2"; got != want {
			r.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestRequestsAreShownWithoutCredentials(t *testing.T) {
	onShop(t, func(r *rig) {
		r.ok("network har start", "✓ Done")
		r.Page().Emit(
			drivers.Request{ID: "7", Method: "GET", URL: "http://shop.localhost/a?token=xyz", Headers: map[string]string{"Cookie": "xyz"}},
			drivers.Response{ID: "7", Status: 404}, drivers.RequestDone{ID: "7"}, drivers.ConsoleMessage{Type: "warn", Text: "low"})
		r.ok("network requests --status 4xx", "[7] GET http://shop.localhost/a?token=*** () 404")
		r.ok("network request 7", "Cookie: ***")
		r.ok("network request 7 --curl --reveal", "-H 'Cookie: xyz'")
		r.ok("network har stop a.har && console", "[warn] low")
		r.holds("a.har", `"status":404`)
	})
}

func TestAStateComesBackInAnotherSession(t *testing.T) {
	onShop(t, func(r *rig) {
		r.ok("cookies set a 1 && state save a.json && cookies clear && close", "1 cookies")
		r.ok("state show a.json && state load a.json && cookies", "a=1")
	})
}

func TestExtractSpellsRows(t *testing.T) {
	onShop(t, func(r *rig) {
		r.Script["extract"] = inpage.Rows{Headers: 1, Cells: [][]inpage.Cell{{{Text: "Tea"}, {Text: "Price"}}, {{Text: "=A1"}, {Text: "3"}}}}
		r.ok("extract table --csv", "Tea,Price\n'=A1,3")
		r.ok("extract table", `{"Tea":"=A1","Price":"3"}`)
	})
}
