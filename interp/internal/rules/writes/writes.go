// Package writes tells a request that may change something at a site from one that only reads, and reads its fields.
// A guard depends on it, so a request that it cannot classify counts as a write.
package writes

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	strictjson "github.com/go-json-experiment/json"

	"github.com/agentbrowser/agent-browser/drivers"
)

// IsWrite is false of a GraphQL query, and of GET, HEAD and OPTIONS unless the request overrides its method or is a signed action.
func IsWrite(request drivers.Request) bool {
	address, err := url.Parse(request.URL)
	if err != nil || len(OtherMethods(request)) > 0 {
		return true
	}
	if request.Method == http.MethodPost {
		// A server may prefer the query in the address to the one in the body.
		return address.Query().Has("query") || !isGraphQLQuery(request)
	}
	actsByGet := request.Method == http.MethodGet && isSignedAction(address)
	return !isSafe(request.Method) || actsByGet
}

var (
	forgeryToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)nonce|[cx]srf|sectok|sesskey|authenticity_token`)
	})
	actionField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^_?(action\d?|do|op|cmd|task)$`) })
)

// isSignedAction is true of an address that names an action and carries a CSRF token, which a mere read would not need.
func isSignedAction(address *url.URL) bool {
	fields := pairsOf(address.RawQuery)
	isToken := func(field Field) bool { return forgeryToken().MatchString(field.Name) && field.Value != "" }
	isAction := func(field Field) bool {
		return actionField().MatchString(field.Name) && strings.ContainsFunc(field.Value, unicode.IsLetter)
	}
	return slices.ContainsFunc(fields, isToken) && slices.ContainsFunc(fields, isAction)
}

func isSafe(method string) bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, strings.ToUpper(method))
}

// OtherMethods lists the headers and query fields that override a request's method with one that writes, such as _method=DELETE.
func OtherMethods(request drivers.Request) (named []Field) {
	_, query, _ := strings.Cut(request.URL, "?")
	named = slices.DeleteFunc(pairsOf(query), func(field Field) bool { return field.Name != "_method" })
	for name, value := range request.Headers {
		if slices.Contains([]string{"x-http-method-override", "x-http-method", "x-method-override"}, strings.ToLower(name)) {
			named = append(named, Field{name, value})
		}
	}
	return slices.DeleteFunc(named, func(field Field) bool { return isSafe(field.Value) })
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
