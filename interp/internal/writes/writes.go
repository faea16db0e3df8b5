// Package writes tells a request that may change something at a site from one that only reads, and reads its fields.
// A guard rests on it, so whatever it cannot make out is a write.
package writes

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	strictjson "github.com/go-json-experiment/json"

	"github.com/agentbrowser/agent-browser/drivers"
)

// IsWrite is false of GET, HEAD and OPTIONS, and of a GraphQL query, unless the request names another method.
func IsWrite(request drivers.Request) bool {
	address, err := url.Parse(request.URL)
	if err != nil || namesAnotherMethod(request, address) {
		return true
	}
	if request.Method == http.MethodPost {
		// A server may prefer the query in the address to the one in the body.
		return address.Query().Has("query") || !isGraphQLQuery(request)
	}
	return !isSafe(request.Method)
}

func isSafe(method string) bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, strings.ToUpper(method))
}

// namesAnotherMethod knows the ways in which servers let a client that has only GET and POST ask for more.
func namesAnotherMethod(request drivers.Request, address *url.URL) bool {
	named := address.Query()["_method"]
	for name, value := range request.Headers {
		if slices.Contains([]string{"x-http-method-override", "x-http-method", "x-method-override"}, strings.ToLower(name)) {
			named = append(named, value)
		}
	}
	return slices.ContainsFunc(named, func(method string) bool { return !isSafe(method) })
}

// graphQLCall has all the members that the protocol allows. A body with any other is some other API's.
type graphQLCall struct {
	Query         string         `json:"query"`
	OperationName *string        `json:"operationName"`
	Variables     map[string]any `json:"variables"`
	Extensions    map[string]any `json:"extensions"`
}

func isGraphQLQuery(request drivers.Request) bool {
	if mediaType, _ := contentType(request); mediaType == "application/graphql" {
		return onlyQueries(request.Body)
	}
	batch := strings.TrimSpace(request.Body)
	if !strings.HasPrefix(batch, "[") {
		batch = "[" + batch + "]"
	}
	var calls []graphQLCall
	// Unlike encoding/json, this refuses a repeated member, of which the server might take the other.
	if !json.Valid([]byte(request.Body)) || strictjson.Unmarshal([]byte(batch), &calls, strictjson.RejectUnknownMembers(true)) != nil {
		return false
	}
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(call graphQLCall) bool { return !onlyQueries(call.Query) })
}
