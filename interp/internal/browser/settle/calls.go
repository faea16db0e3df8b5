package settle

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// payload is what we learn from a request's body.
type payload struct {
	// isRPC marks GraphQL and JSON-RPC, which refuse under HTTP 200. onlyReads marks a GraphQL query.
	isRPC, onlyReads bool
	// identity is a hash that is the same for a write and its retry.
	identity uint64
}

// envelope has the members of a request or an answer of either protocol.
type envelope struct {
	Query, OperationName, JSONRPC, Method string
	Variables, Params, Extensions, Data   json.RawMessage
	Error                                 json.RawMessage
	Errors                                []struct{ Message string }
}

// envelopesIn reads one envelope or a batch of them.
func envelopesIn(text []byte) (all []envelope) {
	var one envelope
	if json.Unmarshal(text, &all) != nil && json.Unmarshal(text, &one) == nil {
		return []envelope{one}
	}
	return all
}

var (
	hashSeed = maphash.MakeSeed()
	graphQL  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(#.*\s*)*(\{|(query|mutation|fragment)\b[^{]*\{)`)
	})
	hasMutation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(^|\})\s*mutation\b`) })
	// volatileParts matches what a page changes when it retries a write: a token, a counter, or a multipart boundary.
	volatileParts = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(token|[cx]srf|nonce|version|revision|attempt|retr[yi]|timestamp)[\w-]*` +
			`("\r\n\r\n|"?\s*[:=]\s*"?)[^&",}\r\n]*|(?m:^--\S+)`)
	})
)

func parsePayload(sent drivers.Request) (c payload) {
	body := sent.Body
	if envelopes := envelopesIn([]byte(body)); len(envelopes) > 0 {
		c.onlyReads = true
		var names strings.Builder
		for _, e := range envelopes {
			isGraphQL := graphQL().MatchString(e.Query)
			c.isRPC = c.isRPC || isGraphQL || e.JSONRPC != "" || strings.Contains(string(e.Extensions), "persistedQuery")
			c.onlyReads = c.onlyReads && isGraphQL && !hasMutation().MatchString(e.Query)
			fmt.Fprintf(&names, "%s %s %s %s\n", e.OperationName, e.Variables, e.Method, e.Params)
			if e.OperationName == "" {
				names.WriteString(e.Query)
			}
		}
		if c.isRPC {
			body = names.String()
		}
	}
	if sent.Method == http.MethodPut {
		body = "" // a later one replaces all of it
	}
	c.identity = maphash.String(hashSeed, volatileParts().ReplaceAllString(sent.Method+" "+sent.URL+"\n"+body, ""))
	return c
}

// rejection is a refusal that the HTTP status does not show. surelyUnsaved says that the site has not acted on the write.
type rejection struct {
	why           string
	surelyUnsaved bool
}

// needsBodyCheck is true of a write whose answer has come, and may be a refusal in spite of its status.
func (r *request) needsBodyCheck() bool {
	isHTTPSuccess := r.status > 0 && r.status < http.StatusMultipleChoices
	mayHideRefusal := r.payload.isRPC || strings.Contains(r.mimeType, "json") || r.mimeType == "text/plain" || r.redirect != ""
	return !r.bodyChecked && r.kind == data && r.affectsVerdict() && isHTTPSuccess && mayHideRefusal
}

func (r *request) checkBody(body []byte) {
	r.bodyChecked = true
	if r.rejection = r.payload.rejectionIn(body); r.redirect != "" {
		r.checkSignIn(passwordField().Match(body))
	}
}

// HiddenRefusal says why a read failed despite its good HTTP status, or returns "". body is called only if that is possible.
func HiddenRefusal(sent drivers.Request, wasRedirected bool, body func() []byte) string {
	if wasRedirected && passwordField().Match(body()) {
		return "it is the sign-in page"
	}
	if c := parsePayload(sent); c.isRPC {
		if found := c.rejectionIn(body()); found != nil {
			return found.why
		}
	}
	return ""
}

// deniesSuccess reports whether an answer is a JSON object whose own ok or success is false.
func deniesSuccess(body []byte) bool {
	var answer struct{ OK, Success any }
	return json.Unmarshal(body, &answer) == nil && (answer.OK == false || answer.Success == false)
}

func (c payload) rejectionIn(body []byte) (found *rejection) {
	if deniesSuccess(body) {
		return &rejection{why: "the site answered " + shorten.To(strings.Join(strings.Fields(string(body)), " "), 300)}
	}
	envelopes := envelopesIn(body)
	for _, e := range envelopes {
		switch isNull := func(member json.RawMessage) bool { return member == nil || string(member) == "null" }; {
		case len(e.Errors) > 0 && (c.isRPC || e.Data != nil && e.Errors[0].Message != ""):
			// GraphQL also gives null for data if the change was made, and reading it back failed.
			found = &rejection{fmt.Sprintf("GraphQL error: %s", shorten.To(e.Errors[0].Message, 300)), e.Data == nil && len(envelopes) == 1}
		case !isNull(e.Error) && (c.isRPC || e.JSONRPC != ""):
			var described struct{ Message string }
			if json.Unmarshal(e.Error, &described) != nil {
				described.Message = string(e.Error)
			}
			found = &rejection{why: fmt.Sprintf("JSON-RPC error: %s", shorten.To(described.Message, 300))}
		}
	}
	return found
}

var (
	passwordField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<input[^>]+type=["']?password`) })
	signInPath    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)/(log|sign)[-_]?in(\.\w+)?/?$`) })
	// accountPath matches the writes, such as signing out, that are expected to lead to the sign-in page.
	accountPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(log|sign)[-_]?(in|on|out|off|up)|regist|password|forgot|reset|/sessions?\b`)
	})
)

// checkSignIn marks a write as rejected if it was redirected to the sign-in page, as happens when the login has expired.
func (r *request) checkSignIn(asksForPassword bool) {
	from, badFrom := url.Parse(r.url)
	to, badTo := url.Parse(r.redirect)
	if badFrom != nil || badTo != nil {
		return
	}
	if isAboutSigningIn := r.by.hadPassword || accountPath().MatchString(from.RequestURI()); isAboutSigningIn {
		return
	}
	if asksForPassword || signInPath().MatchString(to.Path) {
		r.rejection = &rejection{fmt.Sprintf("redirected to the sign-in page, %s", shorten.To(withoutQuery(r.redirect), 200)), true}
	}
}

// minTyped is the length below which a text could be in any request by chance.
const minTyped = 3

// carries reports whether a request contains one of the texts, plain, URL-encoded or as JSON. A match in the request's host does not count,
// nor one in the page's address, which analytics requests often include.
func carries(sent drivers.Request, page string, texts []string) bool {
	_, query, _ := strings.Cut(sent.URL, "?")
	whole := query + "\n" + sent.Body
	if address, err := url.Parse(sent.URL); err == nil {
		whole = address.EscapedPath() + "?" + whole
	}
	if page != "" {
		whole = strings.NewReplacer(page, "", url.QueryEscape(page), "").Replace(whole)
	}
	decoded, _ := url.QueryUnescape(whole)
	return slices.ContainsFunc(texts, func(text string) bool {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(text)
		return len(text) >= minTyped && (strings.Contains(whole, text) || strings.Contains(decoded, text) ||
			strings.Contains(whole, strings.Trim(quoted.String(), "\"\n")))
	})
}
