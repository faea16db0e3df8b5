package quick

import (
	"net/url"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"
)

// A stored secret's key must not go into the keyring of whoever runs the tests.
func TestMain(m *testing.M) {
	keyring.MockInit()
	m.Run()
}

func TestACookieThatWasShownStaysWithItsSite(t *testing.T) {
	const token = "s3ssion/of+Ada-0123456789"
	onShop(t, func(r *rig) {
		r.write("policy.json", `{"default": "allow", "deny": ["pdf"]}`)
		r.write("notes.txt", "The key is "+token+".")
		guarded := []string{"--session", "guarded", "--action-policy", "policy.json"}
		r.ok("open shop.localhost/ && cookies set sid "+token+" && cookies set theme dark && cookies", token, guarded...)
		r.ok("open shop.localhost/?own="+url.QueryEscape(token)+" && open other.localhost/?theme=dark", "other.localhost", guarded...)
		for _, line := range []string{
			"fill #q 'see " + token + "!'", "keyboard type " + token, "clipboard write " + token, "upload #file notes.txt",
			"open other.localhost/?leak=" + url.QueryEscape(token), "tab new other.localhost/?leak=" + url.QueryEscape(token),
			`set headers '{"X-Note": "` + token + `"}'`, `eval '"` + token + `"'`,
		} {
			r.fails(line, "[guard_refused]", guarded...)
		}
		r.sent("")
	})
}

func TestAStoredSecretIsTypedOnlyAtItsOriginAndNeverPrinted(t *testing.T) {
	const password = "Zq7.kW3.xV9.jJ2"
	onShop(t, func(r *rig) {
		r.stdin = password
		r.alone(0, "secret set shop --origin shop.localhost", "")
		r.Script["text"], r.Script["title"] = "Your password is "+password, password
		for line, want := range map[string]string{
			"secret list": "shop.localhost", "get text p": "Your password is [secret]", "get title --json": `"title":"[secret]"`,
		} {
			if printed := r.ok(line, want); strings.Contains(printed, password) {
				r.Errorf("%s printed %s", line, printed)
			}
		}
		r.Script["origin"], r.Script["secrecy"] = "http://other.localhost", raw(`{"password": true, "origin": "http://other.localhost"}`)
		r.fails("open other.localhost/ && fill #key --secret shop", "[secret_refused]")
		r.sent("")
		r.alone(0, "secret delete shop", "")
		r.fails("fill #key --secret shop", "[name_not_found]")
	})
}

func TestSavedLoginsAreListedWithoutTheirPasswords(t *testing.T) {
	onShop(t, func(r *rig) {
		r.stdin = "lovelace-1815"
		r.alone(0, "auth save work --url http://shop.localhost/login --username ada --password-stdin", "✓ Done")
		for _, line := range []string{"auth list", "auth show work", "auth show work --json"} {
			if printed := r.ok(line, "http://shop.localhost/login"); strings.Contains(printed, r.stdin) {
				r.Errorf("%s printed %s", line, printed)
			}
		}
		r.alone(0, "auth delete work", "")
		r.fails("auth show work", "[name_not_found]")
	})
}
