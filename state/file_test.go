package state

import (
	"bytes"
	"strings"
	"testing"
)

func TestParseNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"": "empty", `{"cookies": [`: "cut short", "\x00\x01": "ENCRYPTION_KEY", `{"origins": "none"}`: `"origins" cannot`, "{}": "neither",
		`{"agentBrowserVersion": 2, "cookies": []}`: "version 2", `{"cookies": [{"name": "a", "value": "b"}]}`: "cookie 1",
		`{"origins": [{"origin": "file:///x"}]}`: "origin 1", `{"origins": [{"origin": "https://a.com", "indexedDB": [{}]}]}`: "IndexedDB",
	} {
		if _, err := Parse([]byte(text), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestEncryptionRoundTrip(t *testing.T) {
	file, err := Parse([]byte("\ufeff{\r\n\"origins\": [{\"origin\": \"HTTPS://A.com:443/\", \"localStorage\": [{\"name\": \"k\", \"value\": \"walnut\"}]}]}"), "")
	if err != nil {
		t.Fatal(err)
	}
	sealed, _ := file.Marshal("key")
	opened, err := Parse(sealed, "key")
	if err != nil || opened.Origins[0].Origin != "https://a.com" || opened.Origins[0].LocalStorage[0].Value != "walnut" || bytes.Contains(sealed, []byte("walnut")) {
		t.Errorf("got %+v, %v", opened, err)
	}
	if _, err := Parse(sealed, "other"); err == nil || !strings.Contains(err.Error(), "does not decrypt") {
		t.Errorf("got %v with another key", err)
	}
}
