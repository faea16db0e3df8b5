// Package debugger goes from a running page to its code: source maps, scripts, breakpoints and paused frames.
// Nothing is switched on in the browser until a command asks for it.
package debugger

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/sourcemap"
	"github.com/agentbrowser/agent-browser/interp/internal/page/webfetch"
	"github.com/agentbrowser/agent-browser/state"
)

// Place is a position in the code as it was written. Line and Column count from 1.
type Place struct {
	Function string `json:"function,omitzero"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Code     string `json:"code,omitzero"`
	Mapped   bool   `json:"mapped"`
}

func (p Place) String() string {
	if p.Mapped {
		return strings.TrimSpace(fmt.Sprintf("%s %s:%d", p.Function, p.File, p.Line))
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s:%d:%d", p.Function, p.File, p.Line, p.Column))
}

// WithCode adds the code at the place.
func (p Place) WithCode() string { return strings.TrimSuffix(p.String()+": "+p.Code, ": ") }

// text is a script or a source, in lines of UTF-16, in which columns count.
type text [][]uint16

func textOf(source string) (lines text) {
	for line := range strings.SplitSeq(source, "\n") {
		lines = append(lines, utf16.Encode([]rune(strings.TrimSuffix(line, "\r"))))
	}
	return lines
}

// excerptRadius is how much of a long line is shown on each side of a place.
const excerptRadius = 70

// excerpt is a whole line if it is short, or else what is around a column.
func (t text) excerpt(at sourcemap.Position, radius int) string {
	if at.Line < 0 || at.Line >= len(t) {
		return ""
	}
	line := t[at.Line]
	if len(line) <= 2*radius+20 {
		return string(utf16.Decode(line))
	}
	from, to := min(max(0, at.Column-radius), len(line)), min(len(line), max(0, at.Column)+radius)
	return "…"[:3*min(from, 1)] + string(utf16.Decode(line[from:to])) + "…"[:3*min(len(line)-to, 1)]
}

// Code is a script as it was served, with its source map if it has one.
type Code struct {
	URL, Source string
	Map         *sourcemap.Map
	// MapFault is why a map that it names cannot be used.
	MapFault error
	lines    text
	// start is where a script that is part of a document begins.
	start sourcemap.Position
	// version tells it from another script that had the address before.
	version string
}

const maxCached = 12

// cache is the code that a session has read last.
type cache struct{ codes []*Code }

func cached(env *contract.Env, address, version string, read func() *Code) *Code {
	held := session.Extra[cache](env.Session)
	if index := slices.IndexFunc(held.codes, func(c *Code) bool { return c.URL == address && c.version == version }); index >= 0 {
		return held.codes[index]
	}
	code := read()
	code.URL, code.version, code.lines = address, version, textOf(code.Source)
	held.codes = append(held.codes[max(0, len(held.codes)-maxCached+1):], code)
	return code
}

// mapTimeout bounds the request for a source map, which only improves what a step prints.
const mapTimeout = 5 * time.Second

func (c *Code) loadMap(ctx context.Context, env *contract.Env, script, named string) {
	var source string
	switch _, encoded, isInline := strings.Cut(named, ";base64,"); {
	case named == "":
		return
	case isInline:
		var data []byte
		data, c.MapFault = base64.StdEncoding.DecodeString(encoded)
		source = string(data)
	default:
		source, c.MapFault = fetchMap(ctx, env, script, named)
	}
	if c.MapFault == nil {
		c.Map, c.MapFault = sourcemap.Parse(source)
	}
	if c.MapFault != nil {
		c.Map = nil
	}
}

// fetchMap asks only the script's own origin, as the page chooses the address and the request does not come from the browser.
func fetchMap(ctx context.Context, env *contract.Env, script, named string) (string, error) {
	address, err := url.Parse(script)
	if err == nil {
		address, err = address.Parse(named)
	}
	if err != nil || state.OriginOf(script) == "" || state.OriginOf(address.String()) != state.OriginOf(script) {
		return "", errors.New("it is not at the script's origin")
	}
	ctx, cancel := context.WithTimeout(ctx, mapTimeout)
	defer cancel()
	answer, err := webfetch.Send(ctx, env, webfetch.Exchange{Method: http.MethodGet, URL: address.String(), Header: http.Header{}})
	if err == nil && answer.Status != http.StatusOK {
		err = fmt.Errorf("HTTP %d", answer.Status)
	}
	return answer.Body, err
}

// logged returns a script from the request log, which needs no debugger.
func logged(ctx context.Context, env *contract.Env, address string) *Code {
	for _, e := range slices.Backward(requests.All(env, false)) {
		if e.URL != address || e.Done == nil {
			continue
		}
		return cached(env, address, e.ID, func() *Code {
			body, _ := e.Page.ResponseBody(ctx, e.ID)
			code, named := &Code{Source: string(body)}, logs.Header(e.Response.Headers, "SourceMap")
			if at := strings.LastIndex(code.Source, "# sourceMappingURL="); at >= 0 && named == "" && e.ResourceType != "Document" {
				named, _, _ = strings.Cut(code.Source[at+len("# sourceMappingURL="):], "\n")
			}
			code.loadMap(ctx, env, address, strings.TrimSpace(named))
			return code
		})
	}
	return &Code{URL: address}
}

// Locate follows a call site through its script's source map.
func Locate(ctx context.Context, env *contract.Env, site drivers.CallSite) Place {
	return logged(ctx, env, site.URL).place(env, site.Function, sourcemap.Position{Line: site.Line, Column: site.Column})
}

// Name is the script's address, without the page's origin.
func (c *Code) Name(env *contract.Env) string {
	address := requests.Masking{}.Text(shorten.WithoutUser(c.URL))
	if rest, isOwn := strings.CutPrefix(address, state.OriginOf(env.Tab.URL())+"/"); isOwn {
		address = "/" + rest
	}
	return shorten.To(address, 120)
}

func (c *Code) place(env *contract.Env, function string, at sourcemap.Position) Place {
	shown := func(lines text, at sourcemap.Position) string {
		return requests.Masking{}.Text(strings.TrimSpace(lines.excerpt(at, excerptRadius)))
	}
	if c.Map != nil {
		if segment, found := c.Map.At(c.inScript(at)); found {
			source := textOf(segment.Source.Text)
			return Place{Function: functionAround(source, segment.Original), File: segment.Source.Name, Line: segment.Original.Line + 1,
				Column: segment.Original.Column + 1, Code: shown(source, segment.Original), Mapped: true}
		}
	}
	return Place{Function: function, File: c.Name(env), Line: at.Line + 1, Column: at.Column + 1, Code: shown(c.lines, c.inScript(at))}
}

// inScript turns a position in a document into one in the script that is part of it.
func (c *Code) inScript(at sourcemap.Position) sourcemap.Position {
	if at.Line -= c.start.Line; at.Line == 0 {
		at.Column -= c.start.Column
	}
	return at
}

// declaration matches the head of a function, up to its parameters. The one group that is not empty is its name.
var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bfunction\s*\*?\s*([\w$]+)\s*[(<]|` +
		`([\w$]+)\s*[=:]\s*(?:async\s*)?(?:function\s*\(|(?:\([^()]*\)|[\w$]+)\s*=>)|` +
		`(?m:^)\s*(?:(?:async|static|get|set|public|private)\s+)*([\w$]+)\s*\([^()]*\)[^{};=\n]*\{`)
})

func declared(match []string) string {
	if name := cmp.Or(match[1:]...); !slices.Contains([]string{"if", "for", "while", "switch", "catch", "with"}, name) {
		return name
	}
	return ""
}

// functionAround names the function that a line is in, by indentation. A minifier has renamed it in the bundle.
func functionAround(source text, at sourcemap.Position) string {
	depth := math.MaxInt
	for number := min(at.Line, len(source)-1); number >= 0 && depth > 0; number-- {
		line := shorten.To(string(utf16.Decode(source[number])), 300)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if strings.TrimSpace(line) == "" || indent >= depth {
			continue
		}
		if match := declaration().FindStringSubmatch(line); match != nil && declared(match) != "" {
			return declared(match)
		}
		depth = indent
	}
	return ""
}

var stackLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(\s*at )(?:(.*?) \()?(https?://\S+):(\d+):(\d+)\)?$`)
})

// SitesOf reads the call sites of a JavaScript stack.
func SitesOf(stack string) (sites []drivers.CallSite) {
	for _, match := range stackLine().FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(match[4])
		column, _ := strconv.Atoi(match[5])
		sites = append(sites, drivers.CallSite{Function: match[2], URL: match[3], Line: line - 1, Column: column - 1})
	}
	return sites
}

// MapStack rewrites the lines of a stack whose scripts have source maps. The first of them gets its code.
func MapStack(ctx context.Context, env *contract.Env, stack string) string {
	isFirst := true
	return stackLine().ReplaceAllStringFunc(stack, func(line string) string {
		place := Locate(ctx, env, SitesOf(line)[0])
		if !place.Mapped {
			return line
		}
		if !isFirst {
			place.Code = ""
		}
		isFirst = false
		return "    at " + place.WithCode()
	})
}
