package har

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
)

// Entry is a request of a HAR file, with its response.
type Entry struct {
	Method, URL, Sent string
	drivers.Answer
	// HasBody says that the file holds the response's body.
	HasBody bool
}

// Read reads the HAR of a browser's own tools, of Playwright, or ours. Playwright may keep the bodies beside it, or in a zip with it.
func Read(data []byte, beside func(name string) ([]byte, error)) ([]Entry, error) {
	if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
		left := MaxFile
		beside = func(name string) ([]byte, error) {
			file, err := archive.Open(name)
			if err != nil {
				return nil, err
			}
			defer file.Close()
			content, err := files.ReadAll(file, left)
			left -= len(content)
			return content, err
		}
		names, _ := fs.Glob(archive, "*.har")
		if data, err = beside(append(names, "har.har")[0]); err != nil {
			return nil, err
		}
	}
	type body struct {
		Text     *string
		Encoding string
		File     string `json:"_file"`
	}
	var read struct {
		Log struct {
			Entries *[]struct {
				Request struct {
					Method, URL string
					PostData    body
				}
				Response struct {
					Status  int
					Headers []pair
					Content body
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(files.Text(data)), &read); err != nil || read.Log.Entries == nil {
		return nil, cmp.Or(err, errors.New("it has no log.entries"))
	}
	content := func(b body) (text string, has bool, err error) {
		var decoded []byte
		switch {
		case b.File != "":
			decoded, err = beside(path.Base(b.File))
		case b.Text == nil:
			return "", false, nil
		case b.Encoding == "base64":
			decoded, err = base64.StdEncoding.DecodeString(*b.Text)
		default:
			return *b.Text, true, nil
		}
		return string(decoded), true, err
	}
	var entries []Entry
	for i, given := range *read.Log.Entries {
		address, _, _ := strings.Cut(given.Request.URL, "#")
		one := Entry{Method: strings.ToUpper(given.Request.Method), URL: address,
			Answer: drivers.Answer{Status: max(given.Response.Status, 0), Headers: map[string]string{}}}
		var sentErr, err error
		one.Sent, _, sentErr = content(given.Request.PostData)
		if one.Body, one.HasBody, err = content(given.Response.Content); cmp.Or(sentErr, err) != nil {
			return nil, fmt.Errorf("the body of request %d: %w", i+1, cmp.Or(sentErr, err))
		}
		for _, header := range given.Response.Headers {
			// The body is held decoded.
			name := strings.ToLower(header.Name)
			if httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(header.Value) &&
				!slices.Contains([]string{"content-encoding", "content-length", "transfer-encoding"}, name) {
				one.Headers[name] = header.Value
			}
		}
		if !logs.IsLocal(address) {
			entries = append(entries, one)
		}
	}
	return entries, nil
}

// MaxFile is the largest HAR that is read.
const MaxFile = 256 << 20

// Server answers requests from some entries: by method and address, then by body, and in their order. The last answer repeats.
func Server(entries []Entry) func(method, address, body string) *drivers.Answer {
	var mu sync.Mutex
	known, served := map[string][]Entry{}, map[string]int{}
	for _, one := range entries {
		// A 304 means nothing to a browser that has no copy.
		if one.Status >= 200 && (one.Status != http.StatusNotModified || one.Body != "") {
			if one.Status == http.StatusNotModified {
				one.Status = http.StatusOK
			}
			key := one.Method + " " + one.URL
			known[key] = append(known[key], one)
			known[key+"\n"+one.Sent] = append(known[key+"\n"+one.Sent], one)
		}
	}
	return func(method, address, body string) *drivers.Answer {
		mu.Lock()
		defer mu.Unlock()
		for _, key := range []string{method + " " + address + "\n" + body, method + " " + address} {
			if answers := known[key]; len(answers) > 0 {
				served[key]++
				return &answers[min(served[key], len(answers))-1].Answer
			}
		}
		return nil
	}
}
