package writes

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
)

func post(url, contentType, body string) drivers.Request {
	return drivers.Request{Method: "POST", URL: url, Body: body, Headers: map[string]string{"content-type": contentType}}
}

func TestOnlySafeMethodsAndGraphQLQueriesRead(t *testing.T) {
	call := func(query string) string {
		body, _ := json.Marshal(map[string]any{"query": query, "operationName": nil, "variables": map[string]any{"id": 1}})
		return string(body)
	}
	for body, isWrite := range map[string]bool{
		call(`{ a }`): false,
		call(`query Q($f: F = {mutation: "}"}) { mutation { ...F } } # mutation { a }` + "\nfragment F on T { a }"): false,
		"[" + call(`{ a }`) + "," + call(`query { b }`) + "]":                                                       false,
		call(`mutation { a }`):                                      true,
		call(`query Q { a },mutation M { b }`):                      true,
		call("query Q { a } # \rmutation M { b }"):                  true,
		call(`query Q { a(s: """ { \""" { """) } mutation M { b }`): true,
		call(`query Q { a(s: "{") } mutation M { b(s: "}") }`):      true,
		call(`query { a`):                                           true,
		call(`tea`):                                                 true,
		"[" + call(`{ a }`) + "," + call(`mutation { b }`) + "]":    true,
		`{"query": "{ a }", "name": "A saved search"}`:              true,
		`{"query": "mutation { a }", "query": "{ a }"}`:             true,
		`{"query": "mutation { a }", "Query": "{ a }"}`:             true,
		`{"extensions": {"persistedQuery": {"sha256Hash": "1"}}}`:   true,
		`[]`: true, ``: true,
	} {
		if got := IsWrite(post("http://a/graphql", "application/json", body)); got != isWrite {
			t.Errorf("%s: %v", body, got)
		}
	}
	for i, trial := range []struct {
		drivers.Request
		isWrite bool
	}{
		{post("http://a/graphql", "application/graphql", "{ a }"), false},
		{post("http://a/graphql?query=mutation{a}", "application/json", call("{ a }")), true},
		{drivers.Request{Method: "PUT", URL: "http://a/", Body: call("{ a }")}, true},
		{drivers.Request{Method: "GET", URL: "http://a/?method=delete"}, false},
		{drivers.Request{Method: "GET", URL: "http://a/post?id=1&action=trash&_wpnonce=a1"}, true},
		{drivers.Request{Method: "GET", URL: "http://a/post?id=1&action=edit"}, false},
		{drivers.Request{Method: "GET", URL: "http://a/list?s=tea&action=-1&_wpnonce=a1"}, false},
		{drivers.Request{Method: "GET", URL: "http://a/authorize?client_id=1&nonce=a1"}, false},
		{drivers.Request{Method: "GET", URL: "http://a/?_method=delete"}, true},
		{drivers.Request{Method: "GET", URL: "http://a/", Headers: map[string]string{"X-HTTP-Method-Override": "DELETE"}}, true},
		{drivers.Request{Method: "OPTIONS", URL: "http://a/", Headers: map[string]string{"Access-Control-Request-Method": "PUT"}}, false},
	} {
		if got := IsWrite(trial.Request); got != trial.isWrite {
			t.Errorf("request %d: %v", i, got)
		}
	}
}

func TestFieldsAreReadInOrder(t *testing.T) {
	parts := "--x\r\nContent-Disposition: form-data; name=\"n\"\r\n\r\nAda\r\n" +
		"--x\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a.png\"\r\n\r\n\xff\r\n--x--\r\n"
	for _, trial := range [][3]string{
		{"application/x-www-form-urlencoded", "z=1+2&a=%E2%82%AC&z=%", "[{z 1 2} {a €} {z %}]"},
		{"text/plain", "amount=40", "[{amount 40}]"},
		{"text/plain", "pay x = 40", "[{body pay x = 40}]"},
		{"application/json", `{"to": {"id": 1e3, "a/b": []}, "items": ["a", {"n": null}], "to": "b"}`,
			"[{to.id 1e3} {to.a/b []} {items.0 a} {items.1.n null} {to b}]"},
		{"application/json", `40`, "[{body 40}]"},
		{"multipart/form-data; boundary=x", parts, "[{n Ada} {f the file a.png}]"},
		{"image/png", "\xff\x00", "[{body (2 bytes, not text)}]"},
	} {
		if got := fmt.Sprint(Fields(post("http://a/", trial[0], trial[1]))); got != trial[2] {
			t.Errorf("%q: %s", trial[1], got)
		}
	}
}

func TestAddressesMatchWholeHostsPathsAndFields(t *testing.T) {
	list := Addresses{"Shop.test/login", "https://*.shop.test/api/search/*", "shop.test:81/ajax?action=get-*"}
	for request, has := range map[[2]string]bool{
		{"http://shop.test:8080/login/?next=/", ""}:            true,
		{"http://shop.test/login/other", ""}:                   false,
		{"http://other.test/shop.test/login", ""}:              false,
		{"https://eu.shop.test/api/search/a/b", ""}:            true,
		{"http://eu.shop.test/api/search/a", ""}:               false,
		{"https://other.test/.shop.test/api/search/a", ""}:     false,
		{"https://eu.shop.test/api/search/../delete", ""}:      false,
		{"http://shop.test:81/ajax", "action=get-tags"}:        true,
		{"http://shop.test:82/ajax", "action=get-tags"}:        false,
		{"http://shop.test:81/ajax", "id=1"}:                   false,
		{"http://shop.test:81/ajax?action=get-a", "action=rm"}: false,
	} {
		if got := list.Has(post(request[0], "", request[1])); got != has {
			t.Errorf("%v: %v", request, got)
		}
	}
}
