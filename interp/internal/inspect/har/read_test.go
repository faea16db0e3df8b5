package har

import (
	"slices"
	"testing"
)

// The members are those that each browser's own export has.
const (
	fromChrome = `{"log": {"creator": {"name": "WebInspector"}, "entries": [
		{"_initiator": {"type": "script"}, "time": 1.5, "request": {"method": "GET", "url": "https://a.test/orders/17?page=1"},
		 "response": {"status": 200, "_error": null, "headers": [{"name": "content-encoding", "value": "br"}],
		  "content": {"size": 9, "encoding": "base64", "text": "eyJuIjogMX0="}}},
		{"request": {"method": "GET", "url": "https://ads.test/x"}, "response": {"status": 0, "content": {"mimeType": "x-unknown"}}}]}}`
	fromFirefox = "\ufeff" + `{"log": {"browser": {"name": "Firefox"}, "entries": [
		{"request": {"method": "GET", "url": "https://b.test/orders/18?cursor=a", "postData": {"params": [], "text": ""}},
		 "response": {"status": 304, "bodySize": null, "headers": [], "content": {"text": "{\"n\": \"1\"}"}}, "timings": {}}]}}`
)

func TestBrowsersFilesAreComparedAndServed(t *testing.T) {
	before, err := Read([]byte(fromChrome), nil)
	after, afterErr := Read([]byte(fromFirefox), nil)
	if err != nil || afterErr != nil {
		t.Fatal(err, afterErr)
	}
	want := []string{"~ GET /orders/{id}\n  - query page\n  + query cursor\n  - response .n: number\n  + response .n: string",
		"- GET ads.test/x"}
	if got := Diff(before, after); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	serve := Server(slices.Concat(before, after))
	if got := serve("GET", before[0].URL, ""); got.Body != `{"n": 1}` || len(got.Headers) > 0 {
		t.Errorf("got %+v", got)
	}
	if cached, failed := serve("GET", after[0].URL, ""), serve("GET", before[1].URL, ""); cached.Status != 200 || failed != nil {
		t.Errorf("got %+v and %+v", cached, failed)
	}
}
