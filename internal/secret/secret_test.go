package secret

import (
	"os"
	"testing"

	"github.com/zalando/go-keyring"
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
