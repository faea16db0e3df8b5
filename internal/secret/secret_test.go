package secret

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/zalando/go-keyring"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

func TestFits(t *testing.T) {
	for _, c := range []struct {
		given, origin string
		want          bool
	}{
		{"Shop.com", "https://shop.com:8443", true}, {"shop.com", "http://shop.com", false}, {"http://shop.com", "http://shop.com:81", true},
		{"a.localhost", "http://a.localhost:80", true}, {"shop.com", "https://login.shop.com", false}, {"shop.com", "null", false},
	} {
		if stored, err := New("walnut", c.given); err != nil || stored.Fits(c.origin) != c.want {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

// The sample is a store of format 1 with its key, which every later release must open.
func TestFormat1Opens(t *testing.T) {
	all, err := Store{Dir: "testdata/format-1"}.All()
	if shop := all["shop"]; err != nil || shop.Value != "sample-password" || shop.Host != "shop.example.com" || shop.Login.Username != "ada" {
		t.Errorf("got %+v, %v", all, err)
	}
}

func TestKeyGoesToTheKeyringWhereThereIsOne(t *testing.T) {
	keyring.MockInit()
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "mocked")
	store := Store{Dir: t.TempDir()}
	err := store.Update(func(all map[string]Secret) error { all["a"] = Secret{Value: "walnut"}; return nil })
	all, _ := store.All()
	if _, noFile := os.Stat(store.keyPath()); err != nil || noFile == nil || all["a"].Value != "walnut" {
		t.Errorf("got %v, %v, %v", all, err, noFile)
	}
}

func TestNewRefuses(t *testing.T) {
	for _, c := range []struct{ value, origin, want string }{
		{"walnut", "*.a.localhost", "not one host"}, {"walnut", "a.localhost,b.localhost", "not one host"}, {"walnut", "", "not one host"},
		{"nut", "a.localhost", "at least 4"},
	} {
		if _, err := New(c.value, c.origin); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func storeWithoutKeyring(t *testing.T) Store {
	keyring.MockInitWithError(errors.New("no keyring"))
	return Store{Dir: t.TempDir()}
}

func put(t *testing.T, store Store, name, value string) {
	t.Helper()
	if err := store.Update(func(all map[string]Secret) error { all[name] = Secret{Value: value}; return nil }); err != nil {
		t.Error(err)
	}
}

func TestStoreFilesArePrivateAndHoldNoPlainSecret(t *testing.T) {
	store := storeWithoutKeyring(t)
	put(t, store, "shop", "walnut")
	for _, path := range []string{store.Path(), store.keyPath()} {
		data, _ := os.ReadFile(path)
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || strings.Contains(string(data), "walnut") {
			t.Errorf("%s: got %v, %v, %s", path, info, err, data)
		}
	}
}

func TestConcurrentUpdatesAllCountAndAFailedOneDoesNot(t *testing.T) {
	store := storeWithoutKeyring(t)
	var updates sync.WaitGroup
	for i := range 4 {
		updates.Go(func() { put(t, store, fmt.Sprint(i), "walnut") })
	}
	updates.Wait()
	failed := store.Update(func(all map[string]Secret) error { clear(all); return os.ErrInvalid })
	if all, err := store.All(); len(all) != 4 || err != nil || !errors.Is(failed, os.ErrInvalid) {
		t.Errorf("got %v, %v after %v", all, err, failed)
	}
}

func TestAStoreThatCannotBeOpenedSaysWhyAndIsNotOverwritten(t *testing.T) {
	for damaged, want := range map[string]string{
		`{"version": 1, "key": "file", "sealed": "AAAA"}`: "authentication failed",
		`{"version": 1, "key": "keyring"}`:                "OS keyring",
		`{"version": 2}`:                                  "format version 2",
		`{"version"`:                                      "JSON",
	} {
		store := storeWithoutKeyring(t)
		put(t, store, "shop", "walnut")
		if err := os.WriteFile(store.Path(), []byte(damaged), 0o600); err != nil {
			t.Fatal(err)
		}
		err := store.Update(func(map[string]Secret) error { return nil })
		if left, _ := os.ReadFile(store.Path()); err == nil || !strings.Contains(err.Error(), want) || string(left) != damaged {
			t.Errorf("%s: got %v, and left %s", damaged, err, left)
		}
	}
}

func TestRedactHidesEverySpelling(t *testing.T) {
	const value = `it's <a> "b"&c*`
	redactor := NewRedactor("it's", value)
	for spelling, text := range map[string]string{
		"typed":              value,
		"Go's JSON":          `it's \u003ca\u003e \"b\"\u0026c*`,
		"JSON.stringify":     `it's <a> \"b\"&c*`,
		"a form":             "it%27s+%3Ca%3E+%22b%22%26c*",
		"encodeURIComponent": "it's%20%3Ca%3E%20%22b%22%26c*",
		"a browser's query":  "it%27s%20%3Ca%3E%20%22b%22&c*",
		"JSON within JSON":   `it's <a> \\\"b\\\"&c*`,
		"a selector":         `it\'s\ \<a\>\ \"b\"\&c\*`,
		"hex":                "69742773203c613e2022622226632a",
		"HTML text":          `it's &lt;a&gt; "b"&amp;c*`,
		"an attribute":       "it's &lt;a&gt; &quot;b&quot;&amp;c*",
		"a shell's quotes":   `it'\''s <a> "b"&c*`,
		"base64":             "aXQncyA8YT4gImIiJmMq",
		"cut short":          "it's <a…",
	} {
		if got := redactor.Redact("(" + text + ")"); got != "([secret])" {
			t.Errorf("%s: got %s", spelling, got)
		}
	}
	for _, user := range []string{"a:", "ad:", "ada:"} {
		if got := redactor.Redact(base64.StdEncoding.EncodeToString([]byte(user + value))); !strings.Contains(got, "[secret]") {
			t.Errorf("basic authentication as %s got %s", user, got)
		}
	}
	if none := NewRedactor(); none.Redact(value) != value || len(none.Values()) != 0 {
		t.Errorf("no secrets gave %v", none)
	}
}

func TestRedactHidesAnotherCaseUnlessTheSecretIsShort(t *testing.T) {
	if got := NewRedactor("Zq7Walnut", "Admin").Redact("ZQ7WALNUT zq7walnut.example admin"); got != "[secret] [secret].example admin" {
		t.Errorf("got %s", got)
	}
}

func TestRedactHidesWhatACutLeaves(t *testing.T) {
	const value = "Zq7 walnut&4471"
	redactor := NewRedactor("Zq7 wal", value)
	for end := minLength; end <= len(value); end++ {
		if got := redactor.Redact(shorten.To("key "+value+" and more", len("key ")+end+1)); got != "key [secret]" {
			t.Errorf("cut after %d bytes: got %s", end, got)
		}
	}
	for text, want := range map[string]string{
		"?key=Zq7+walnut%2… next": "?key=[secret] next",
		"open Zq7 w... now":       "open [secret] now",
		"…nut&4471 follows":       "…[secret] follows",
		"Zq7 w…t&4471":            "[secret][secret]",
		"a…walnut…b":              "a…[secret]b",
		"walnut, Loading… 4471":   "walnut, Loading… 4471",
	} {
		if got := redactor.Redact(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestRedactHidesEachLineOfAKey(t *testing.T) {
	redactor := NewRedactor("KEY\nMIIEvQIBADANBgkqhkiG\n9w0BAQEFAASCBKcwggSj")
	if got := redactor.Redact("KEY 2: 9w0BAQEFAASCBKcwggSj"); got != "KEY 2: [secret]" {
		t.Errorf("got %s", got)
	}
}

func TestRedactorsFollowTheStoreAndKeepHidingWhatWasReplaced(t *testing.T) {
	store := storeWithoutKeyring(t)
	var redactors Redactors
	if redactors.For(store) != nil {
		t.Error("an absent store has a redactor")
	}
	put(t, store, "shop", "walnut")
	if first := redactors.For(store); first.Redact("walnut almond") != "[secret] almond" || redactors.For(store) != first {
		t.Errorf("got %v, want one lasting redactor of walnut", first.Values())
	}
	put(t, store, "shop", "almond")
	if got := redactors.For(store).Redact("walnut almond"); got != "[secret] [secret]" {
		t.Errorf("got %s", got)
	}
}
