// Package flow records a session's steps, and keeps and runs site commands: scripts with a header. See docs/flows.md.
package flow

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/internal/shorten"
)

const (
	formatVersion = 2
	// A flow's body is steps or JavaScript.
	stepsExtension, scriptExtension = ".ab", ".js"
)

// Flow is a site command. The header is comments, so `run` accepts a flow that has no parameters.
type Flow struct {
	Name        string         `json:"name"`
	Path        string         `json:"path"`
	Description string         `json:"description"`
	Sites       allowlist.List `json:"sites"`
	// SiteParams name the parameters whose addresses add to Sites.
	SiteParams []string `json:"siteParams,omitempty"`
	Params     []Param  `json:"params"`
	// Access is "read" or "write". In format 1 it is not enforced.
	Access string `json:"access"`
	// Requires is the oldest release that runs it.
	Requires string `json:"requires,omitempty"`
	Format   int    `json:"-"`
	Source   string `json:"-"`
	Origin   Origin `json:"-"`
}

// Origin is where a flow was found.
type Origin int

// The origins.
const (
	Own Origin = iota
	InProject
	Linked
	Installed
	Bundled
)

// Foreign reports whether someone else may have written the flow, so that its words are trusted no more than a page's.
func (f *Flow) Foreign() bool { return f.Origin != Own && f.Origin != Bundled }

// IsScript reports whether the body is JavaScript.
func (f *Flow) IsScript() bool { return filepath.Ext(f.Path) == scriptExtension }

// OnlyReads reports whether the flow is kept from changing anything.
func (f *Flow) OnlyReads() bool { return f.Access == "read" && f.Format > 1 }

// headerOf returns the keys and values of the comments with which a source begins.
func headerOf(source, mark string) (header [][2]string) {
	for line := range strings.Lines(source) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), mark)
		if !isComment && comment != "" {
			break
		}
		if key, value, found := strings.Cut(comment, ":"); found {
			header = append(header, [2]string{strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)})
		}
	}
	return header
}

// Parse reads a flow's header. The path's extension says what the body is.
func Parse(name, path string, data []byte) (*Flow, error) {
	flow := &Flow{Name: name, Path: path, Source: files.Text(data), Access: "write", Sites: allowlist.List{}, Params: []Param{}}
	mark, oldest := "#", 1
	if flow.IsScript() {
		mark, oldest = "//", 2
	}
	header := headerOf(flow.Source, mark)
	for _, line := range header {
		if line[0] == "flow" {
			flow.Format, _ = strconv.Atoi(line[1])
		}
	}
	if flow.Format < oldest {
		return nil, fmt.Errorf(`its header lacks the line "%s flow: %d"`, mark, formatVersion)
	}
	if flow.Format > formatVersion {
		return nil, fmt.Errorf("it has format version %d, and this release reads up to %d", flow.Format, formatVersion)
	}
	for _, line := range header {
		if err := flow.declare(line[0], line[1]); err != nil {
			return nil, err
		}
	}
	if len(flow.Sites)+len(flow.SiteParams) == 0 {
		return nil, fmt.Errorf(`its header lacks a line such as "%s sites: example.com"`, mark)
	}
	for _, name := range flow.SiteParams {
		if param, found := flow.Param(name); !found || param.Type != URL {
			return nil, fmt.Errorf(`its sites line needs the line "%s param: %s url"`, mark, name)
		}
	}
	return flow, nil
}

// declare takes one line of the header. Any other comment is passed over.
func (f *Flow) declare(key, value string) (err error) {
	switch {
	case key == "description":
		f.Description = value
	case key == "sites":
		f.SiteParams = nil
		for _, match := range placeholders.FindAllStringSubmatch(value, -1) {
			f.SiteParams = append(f.SiteParams, match[1])
		}
		f.Sites = allowlist.List{}
		if hosts := strings.Trim(placeholders.ReplaceAllString(value, ""), " \t,;"); hosts != "" {
			f.Sites, err = allowlist.Parse(hosts)
		}
	case key == "access":
		if f.Access = strings.ToLower(value); f.Access != "read" && f.Access != "write" {
			return errors.New("access is read or write")
		}
	case key == "param", key == "option" && f.Format > 1:
		param, err := parseParam(value, key == "option")
		if _, twice := f.Param(param.Name); twice && f.Format > 1 {
			return fmt.Errorf("it declares %s twice", param.Name)
		}
		f.Params = append(f.Params, param)
		return err
	case key == "requires" && f.Format > 1:
		f.Requires = value
		return checkVersion(value)
	}
	return err
}

// checkVersion refuses what needs a later release.
func checkVersion(oldest string) error {
	wanted := "v" + strings.TrimPrefix(oldest, "v")
	running, _, _ := strings.Cut(host.Version, "-")
	switch {
	case !semver.IsValid(wanted):
		return fmt.Errorf("%q is not a version such as %s", shorten.To(oldest, 40), running)
	case semver.Compare(wanted, "v"+running) > 0:
		return fmt.Errorf("it needs agent-browser %s or later, and this is %s", oldest, running)
	}
	return nil
}

// Marshal writes the header and the lines.
func (f *Flow) Marshal(lines []string) []byte {
	var text bytes.Buffer
	fmt.Fprintf(&text, "# flow: %d\n# description: %s\n# sites: %s\n# access: %s\n",
		formatVersion, strings.Join(strings.Fields(f.Description), " "), strings.Join(f.Sites, ", "), f.Access)
	for _, param := range f.Params {
		fmt.Fprintf(&text, "# param: %s = %q\n", param.Name, param.Example)
	}
	fmt.Fprintf(&text, "\n%s\n", strings.Join(lines, "\n"))
	return text.Bytes()
}

// Param finds a parameter.
func (f *Flow) Param(name string) (Param, bool) {
	if index := slices.IndexFunc(f.Params, func(param Param) bool { return param.Name == name }); index >= 0 {
		return f.Params[index], true
	}
	return Param{}, false
}

// Usage is how to run the flow.
func (f *Flow) Usage() string {
	usage := "flow run " + f.Name
	for _, param := range f.Params {
		usage += " " + param.usage()
	}
	return usage
}

func (f *Flow) siteNames() []string {
	sites := slices.Clone(f.Sites)
	for _, name := range f.SiteParams {
		sites = append(sites, placeholder(name))
	}
	return sites
}

// Summary is the flow's line in a listing.
func (f *Flow) Summary() string {
	return strings.TrimSpace(fmt.Sprintf("%s  [%s; %s] %s", f.Usage(), strings.Join(f.siteNames(), ","), f.Access, f.Description))
}

// UsageError is the failure of a call that does not give the flow what it needs.
func (f *Flow) UsageError(format string, args ...any) error {
	if f.Foreign() {
		return drivers.Errorf(codes.Usage, format, args...).Quoting(f.Usage()).Try("a --param for each of its parameters")
	}
	return drivers.Errorf(codes.Usage, format, args...).Try("%s", f.Usage())
}
