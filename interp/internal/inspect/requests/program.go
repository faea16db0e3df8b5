package requests

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// language spells a request as a program. Every value in it is a quoted text or a variable of the environment.
type language struct {
	text, variable func(string) string
	concat         string
}

var maskedValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w-]*)(=|"\s*:\s*")?(\*\*\*|\[secret\])`) })

// spell quotes a masked text, with an environment variable for each credential. name names the variable if the text has no name for it.
func (l language) spell(text, name string) string {
	var parts []string
	from := 0
	for _, match := range maskedValue().FindAllStringSubmatchIndex(text, -1) {
		called := name
		if match[4] >= 0 {
			called = text[match[2]:match[3]]
		}
		if text[match[6]] == '[' && !IsSensitive(called) {
			called = "secret"
		} else if !IsSensitive(called) {
			continue
		}
		if match[6] > from {
			parts = append(parts, l.text(text[from:match[6]]))
		}
		variable := strings.TrimLeft(regexp.MustCompile(`[^A-Z0-9]+`).ReplaceAllString(strings.ToUpper(called), "_"), "_0123456789")
		parts, from = append(parts, l.variable(variable)), match[7]
	}
	if from < len(text) || len(parts) == 0 {
		parts = append(parts, l.text(text[from:]))
	}
	return strings.Join(parts, l.concat)
}

// Program writes a masked request for curl, python or node.
func Program(env *contract.Env, e logs.Exchange, as string) string {
	quoted := func(text string) string { return string(output.Marshal(text)) }
	l := map[string]language{
		"curl": {func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" },
			func(name string) string { return `"$` + name + `"` }, ""},
		"python": {quoted, func(name string) string { return "os.environ[" + quoted(name) + "]" }, " + "},
		"node":   {quoted, func(name string) string { return "process.env." + name }, " + "},
	}[as]
	spell := func(text, name string) string { return l.spell(env.Redactor.Redact(text), name) }
	var headers []string
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		lower := strings.ToLower(name)
		switch value := spell(e.Headers[name], name); {
		// To curl, a header that starts with @ is a file.
		case !httpguts.ValidHeaderFieldName(name), strings.HasPrefix(lower, "sec-"),
			slices.Contains([]string{"host", "content-length", "connection", "accept-encoding"}, lower):
		case as == "curl":
			headers = append(headers, "-H "+l.text(name+": ")+value)
		default:
			headers = append(headers, l.text(name)+": "+value)
		}
	}
	address, method, body := spell(e.URL, ""), l.text(e.Method), spell(e.Body, "")
	withBody := func(given, none string) string {
		if e.Body == "" {
			return none
		}
		return given
	}
	switch as {
	case "curl":
		return strings.Join(slices.Concat([]string{"curl --globoff --compressed -X " + method + " --url " + address +
			withBody(" --data-raw "+body, "")}, headers), " \\\n  ")
	case "python":
		return fmt.Sprintf("import os\nimport urllib.request\n\nrequest = urllib.request.Request(%s, method=%s, data=%s, headers={\n    %s\n})\n"+
			"print(urllib.request.urlopen(request).read().decode())", address, method, withBody("("+body+").encode()", "None"),
			strings.Join(headers, ",\n    "))
	}
	return fmt.Sprintf("fetch(%s, { method: %s, body: %s, headers: {\n  %s\n} }).then(response => response.text()).then(console.log);",
		address, method, withBody(body, "undefined"), strings.Join(headers, ",\n  "))
}
