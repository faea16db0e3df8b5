package har

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
)

// These types are the parts of HAR 1.2 that we write. A size of -1 is not known.
type file struct {
	Log fileLog `json:"log"`
}

type fileLog struct {
	Version string      `json:"version"`
	Creator creator     `json:"creator"`
	Entries []fileEntry `json:"entries"`
}

type creator struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type fileEntry struct {
	StartedDateTime string   `json:"startedDateTime"`
	Time            int64    `json:"time"`
	Request         request  `json:"request"`
	Response        response `json:"response"`
	Cache           struct{} `json:"cache"`
	Timings         timings  `json:"timings"`
	ResourceType    string   `json:"_resourceType"`
}

type message struct {
	HTTPVersion string `json:"httpVersion"`
	Cookies     []pair `json:"cookies"`
	Headers     []pair `json:"headers"`
	HeadersSize int    `json:"headersSize"`
	BodySize    int    `json:"bodySize"`
}

type request struct {
	message
	Method      string    `json:"method"`
	URL         string    `json:"url"`
	QueryString []pair    `json:"queryString"`
	PostData    *postData `json:"postData,omitempty"`
}

type response struct {
	message
	Status      int     `json:"status"`
	StatusText  string  `json:"statusText"`
	Content     content `json:"content"`
	RedirectURL string  `json:"redirectURL"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type postData struct {
	MIMEType string `json:"mimeType"`
	Text     string `json:"text"`
}

type content struct {
	Size     int     `json:"size"`
	MIMEType string  `json:"mimeType"`
	Text     *string `json:"text,omitempty"`
	Encoding string  `json:"encoding,omitempty"`
}

type timings struct {
	Send    int64 `json:"send"`
	Wait    int64 `json:"wait"`
	Receive int64 `json:"receive"`
}

// pairs lists values by name. A browser joins those of one name with newlines.
func pairs(values map[string]string) []pair {
	list := []pair{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for value := range strings.SplitSeq(values[name], "\n") {
			list = append(list, pair{name, value})
		}
	}
	return list
}

func queryOf(address string) []pair {
	query := map[string]string{}
	if parsed, err := url.Parse(address); err == nil {
		for name, values := range parsed.Query() {
			query[name] = strings.Join(values, "\n")
		}
	}
	return pairs(query)
}

func (e *entry) content(redactor *secret.Redactor) content {
	described := content{Size: cmp.Or(len(e.body), e.Done.Size), MIMEType: cmp.Or(e.Response.MIMEType, "x-unknown")}
	if e.body != nil && utf8.Valid(e.body) {
		described.Text = new(string(e.body))
	} else if e.body != nil {
		described.Text, described.Encoding = new(base64.StdEncoding.EncodeToString([]byte(redactor.Redact(string(e.body))))), "base64"
	}
	return described
}

func (e *entry) describe(redactor *secret.Redactor) fileEntry {
	version := strings.ToUpper(cmp.Or(e.Response.Protocol, "http/1.1"))
	messageOf := func(headers map[string]string, size int) message {
		return message{HTTPVersion: version, Cookies: []pair{}, Headers: pairs(headers), HeadersSize: -1, BodySize: size}
	}
	sent := request{message: messageOf(e.Headers, len(e.Body)), Method: e.Method, URL: e.URL, QueryString: queryOf(e.URL)}
	if e.Body != "" {
		sent.PostData = &postData{logs.Header(e.Headers, "content-type"), e.Body}
	}
	replied := cmp.Or(e.Replied, e.Ended)
	took := timings{Wait: replied.Sub(e.Began).Milliseconds(), Receive: e.Ended.Sub(replied).Milliseconds()}
	return fileEntry{
		StartedDateTime: e.Began.UTC().Format("2006-01-02T15:04:05.000Z"),
		Time:            took.Wait + took.Receive,
		Request:         sent,
		Response: response{
			message: messageOf(e.Response.Headers, -1), Status: e.Response.Status, StatusText: e.Response.StatusText,
			Content: e.content(redactor), RedirectURL: logs.Header(e.Response.Headers, "location"),
		},
		Timings:      took,
		ResourceType: strings.ToLower(e.ResourceType),
	}
}
