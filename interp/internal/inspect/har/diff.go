package har

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/state"
)

// endpoint sums up the requests of one method and path: their statuses, query keys, and the shapes of the JSON sent and received.
type endpoint struct{ statuses, query, sent, got map[string]bool }

var variablePart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+$|^[0-9a-fA-F-]{16,}$`) })

// endpointsOf groups entries by method and path, in which an ID counts as any other. The host counts only if it is not the first one's.
func endpointsOf(entries []Entry) map[string]*endpoint {
	endpoints := map[string]*endpoint{}
	for _, one := range entries {
		address, err := url.Parse(one.URL)
		if err != nil {
			continue
		}
		parts := strings.Split(address.Path, "/")
		for i, part := range parts {
			parts[i] = variablePart().ReplaceAllString(part, "{id}")
		}
		if state.OriginOf(one.URL) != state.OriginOf(entries[0].URL) {
			parts[0] = address.Host
		}
		name := one.Method + " " + strings.Join(parts, "/")
		if endpoints[name] == nil {
			endpoints[name] = &endpoint{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
		}
		// Whether the cache had it is no difference.
		if one.Status == http.StatusNotModified {
			one.Status = http.StatusOK
		}
		endpoints[name].statuses[strconv.Itoa(one.Status)] = true
		for key := range address.Query() {
			endpoints[name].query[key] = true
		}
		addShape(endpoints[name].sent, one.Sent)
		addShape(endpoints[name].got, one.Body)
	}
	return endpoints
}

// addShape notes each path of a JSON text with its type, as in ".items[].price: number". An empty list says nothing of its items.
func addShape(shape map[string]bool, text string) {
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				walk(path+"."+variablePart().ReplaceAllString(key, "{id}"), inner)
			}
		case []any:
			for _, inner := range value {
				walk(path+"[]", inner)
			}
		default:
			shape[path+": "+strings.NewReplacer("float64", "number", "<nil>", "null").Replace(fmt.Sprintf("%T", value))] = true
		}
	}
	var value any
	if json.Unmarshal([]byte(text), &value) == nil {
		walk("", value)
	}
}

// Diff lists the requests that only one side has, and how statuses, query keys and the shapes of JSON differ in the others.
func Diff(before, after []Entry) []string {
	old, now, lines := endpointsOf(before), endpointsOf(after), []string{}
	all := maps.Clone(old)
	maps.Copy(all, now)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		a, b := old[name], now[name]
		switch {
		case a == nil:
			lines = append(lines, "+ "+name)
		case b == nil:
			lines = append(lines, "- "+name)
		default:
			changes := slices.Concat(differ("status", a.statuses, b.statuses), differ("query", a.query, b.query))
			// A file may have been saved without bodies.
			if len(a.sent) > 0 && len(b.sent) > 0 {
				changes = append(changes, differ("request", a.sent, b.sent)...)
			}
			if len(a.got) > 0 && len(b.got) > 0 {
				changes = append(changes, differ("response", a.got, b.got)...)
			}
			if len(changes) > 0 {
				lines = append(lines, "~ "+name+"\n"+strings.Join(changes, "\n"))
			}
		}
	}
	return lines
}

func differ(what string, before, after map[string]bool) (lines []string) {
	for i, pair := range [][2]map[string]bool{{before, after}, {after, before}} {
		for _, fact := range slices.Sorted(maps.Keys(pair[0])) {
			if !pair[1][fact] {
				lines = append(lines, fmt.Sprintf("  %c %s %s", "-+"[i], what, fact))
			}
		}
	}
	return lines
}
