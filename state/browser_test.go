package state

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

const shop, mail, blank = "http://shop.localhost", "http://mail.localhost", "http://blank.localhost"

// fakeBrowser logs what is done to it, and answers a page-script call with the JSON in replies under "FUNCTION ORIGIN".
type fakeBrowser struct {
	drivers.Context
	replies map[string]string
	log     []string
}

func (b *fakeBrowser) ScratchPage(context.Context) (drivers.Page, error) {
	return &fakePage{browser: b}, nil
}

func (b *fakeBrowser) SetCookies(_ context.Context, cookies []drivers.Cookie) error {
	b.log = append(b.log, "cookie "+cookies[0].Name)
	return nil
}

func (b *fakeBrowser) done() string {
	return strings.NewReplacer("http://", "", ".localhost", "").Replace(strings.Join(b.log, ", "))
}

type fakePage struct {
	drivers.Page
	drivers.Frame
	browser *fakeBrowser
	origin  string
}

func (p *fakePage) MainFrame() drivers.Frame { return p }

func (p *fakePage) Navigate(_ context.Context, address string) error {
	p.origin = OriginOf(address)
	p.browser.log = append(p.browser.log, "visit "+p.origin)
	return nil
}

func (p *fakePage) Close(context.Context) error {
	p.browser.log = append(p.browser.log, "close")
	return nil
}

func (p *fakePage) Call(_ context.Context, name string, _, result any) error {
	p.browser.log = append(p.browser.log, name)
	if reply, found := p.browser.replies[name+" "+p.origin]; found {
		return json.Unmarshal([]byte(reply), result)
	}
	return nil
}

func TestCaptureVisitsOnlyOriginsWithoutATabAndLeavesOutEmptyOnes(t *testing.T) {
	browser := &fakeBrowser{replies: map[string]string{
		"webStorage " + shop:  fmt.Sprintf(`{"origin": %q, "items": [{"name": "step", "value": "live"}]}`, shop),
		"readOrigin " + shop:  fmt.Sprintf(`{"origin": %q, "localStorage": [{"name": "user", "value": "ann"}], "skipped": 2}`, shop),
		"readOrigin " + mail:  fmt.Sprintf(`{"origin": %q, "skipped": 1}`, mail),
		"readOrigin " + blank: fmt.Sprintf(`{"origin": %q}`, blank),
	}}
	tabs := []drivers.Page{&fakePage{browser: browser, origin: shop}}
	pending := map[string][]Item{shop: {{"step", "pending"}}, mail: {{"step", "pending"}}}
	saved, skipped, err := Capture(t.Context(), browser, []string{shop, mail, blank}, tabs, pending)
	want := []Origin{
		{Origin: shop, LocalStorage: []Item{{"user", "ann"}}, SessionStorage: []Item{{"step", "live"}}},
		{Origin: mail, SessionStorage: []Item{{"step", "pending"}}},
	}
	if !reflect.DeepEqual(saved, want) || skipped != 3 || err != nil {
		t.Errorf("got %+v, %d skipped, %v", saved, skipped, err)
	}
	if got := browser.done(); got != "webStorage, readOrigin, visit mail, readOrigin, visit blank, readOrigin, close" {
		t.Errorf("did: %s", got)
	}
}

func TestRestoreTriesDoubtfulStorageBeforeItChangesAnything(t *testing.T) {
	small, huge, database := []Item{{"k", "v"}}, []Item{{"k", strings.Repeat("v", 1<<20)}}, []json.RawMessage{[]byte("{}")}
	for _, c := range []struct {
		name   string
		origin Origin
		want   string
		code   codes.Code
	}{
		{"session storage", Origin{Origin: shop, SessionStorage: small}, "cookie sid", ""},
		{"small", Origin{Origin: shop, LocalStorage: small}, "cookie sid, visit shop, writeOrigin, close", ""},
		{"database", Origin{Origin: shop, IndexedDB: database}, "visit shop, tryOrigin, cookie sid, visit shop, writeOrigin, close", ""},
		{"rejected", Origin{Origin: mail, LocalStorage: huge}, "visit mail, tryOrigin, close", codes.BadStateFile},
	} {
		browser := &fakeBrowser{replies: map[string]string{"tryOrigin " + mail: `"over quota"`}}
		err := Restore(t.Context(), browser, &File{Cookies: []drivers.Cookie{{Name: "sid"}}, Origins: []Origin{c.origin}})
		if got := browser.done(); got != c.want || drivers.CodeOf(err) != c.code {
			t.Errorf("%s: did: %s; got %v", c.name, got, err)
		}
	}
}

func TestSeedScriptPassesItsItemsAsData(t *testing.T) {
	got := SeedScript(map[string][]Item{shop: {{"k", `")`}}})
	if !strings.HasSuffix(got, `)({"http://shop.localhost":[{"name":"k","value":"\")"}]})`) {
		t.Errorf("got %s", got)
	}
}
