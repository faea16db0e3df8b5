package debug

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/debugger"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
)

func scriptCommands() cli.Table {
	return cli.AllWith(cli.Eval, cli.Table{
		{Name: "script list", Command: &listScripts{}, Summary: "List the page's scripts, and the sources in their maps",
			Examples: []string{"script list"}},
		{Name: "script search", Command: &searchScripts{}, Summary: "Find a text, or a /pattern/, in the page's code",
			Details:  "It searches the sources of a script that has a map, but not its node_modules.",
			Examples: []string{"script search X-Api-Version"}},
		{Name: "script source", Command: &showSource{}, Summary: "Print the code around a place", Examples: []string{"script source cart.js:42"}},
		{Name: "script patch", Command: &patchScript{}, Summary: "Replace a text in a script as it is served, for this session only",
			Details:  "It counts from the next load. The old text must occur once in the served code; script search --served shows that.",
			Examples: []string{"script patch app.js 'qty>0' 'qty>=0'"}},
		{Name: "script unpatch", Command: &unpatchScript{}, Summary: "Remove a script's patches, or all", Examples: []string{"script unpatch"}},
	})
}

const maxListed = 30

func isLibrary(name string) bool { return strings.Contains(name, "node_modules/") }

type listScripts struct{ contract.InSession }

func (listScripts) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return withDebugger(ctx, env, func(d *debugger.Debugger) (output.Result, error) {
		scripts, lines := []scriptEntry{}, []string{}
		for code := range d.Codes(ctx, env) {
			entry := scriptEntry{Name: code.Name(env), Size: len(code.Source), Sources: []string{}}
			line := fmt.Sprintf("%s %d B", entry.Name, entry.Size)
			if code.MapFault != nil {
				line += fmt.Sprintf(" (its map cannot be used: %s)", shorten.To(code.MapFault.Error(), 80))
			} else if code.Map != nil {
				for _, source := range code.Map.Sources {
					entry.Sources = append(entry.Sources, source.Name)
				}
				own := slices.DeleteFunc(slices.Clone(entry.Sources), isLibrary)
				own = own[:min(len(own), maxListed)]
				line += strings.TrimSuffix(fmt.Sprintf(": %s and %d more", strings.Join(own, " "), len(entry.Sources)-len(own)), " and 0 more")
			}
			scripts, lines = append(scripts, entry), append(lines, line)
		}
		return output.Listing(scriptsField{scripts}, lines, "no scripts"), nil
	})
}

type asServed struct {
	Served bool `help:"Use the code as it was served, not its sources"`
}

type searchScripts struct {
	contract.InSession
	Text string `arg:""`
	asServed
}

func (c *searchScripts) pattern() (*regexp.Regexp, error) {
	if inner := strings.TrimSuffix(strings.TrimPrefix(c.Text, "/"), "/"); len(inner) == len(c.Text)-2 && inner != "" {
		return regexp.Compile(inner)
	} else if c.Text == "" {
		return nil, errors.New("give a text to find")
	}
	return regexp.Compile("(?i)" + regexp.QuoteMeta(c.Text))
}

func (c *searchScripts) Validate() error {
	_, err := c.pattern()
	return err
}

func (c *searchScripts) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	pattern, _ := c.pattern()
	return withDebugger(ctx, env, func(d *debugger.Debugger) (output.Result, error) {
		places, lines, more := []debugger.Place{}, []string{}, 0
		// Search the sources first. If nothing matches, search the served code, which also has libraries and the bundler's output.
		for _, served := range slices.Compact([]bool{c.Served, true}) {
			for file := range d.Files(ctx, env, served) {
				if isLibrary(file.Name(env)) && !served {
					continue
				}
				for place := range file.Search(env, pattern) {
					if line := place.WithCode(); len(lines) == maxListed {
						more++
					} else if !slices.Contains(lines, line) {
						places, lines = append(places, place), append(lines, line)
					}
				}
			}
			if len(places) > 0 {
				break
			}
		}
		result := output.Listing(placesField{places}, lines, "no matches")
		if more > 0 {
			result = result.Note("%d more; search for a longer text", more)
		}
		return result, nil
	})
}

type showSource struct {
	contract.InSession
	Place string `arg:"" name:"file[:line[:column]]"`
	Lines uint16 `default:"30" placeholder:"N" help:"So many lines (default 30)"`
	asServed
}

func (c *showSource) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return withDebugger(ctx, env, func(d *debugger.Debugger) (output.Result, error) {
		file, at, err := d.Find(ctx, env, c.Place, c.Served)
		if err != nil {
			return output.Result{}, err
		}
		lines, total := file.Around(at, int(c.Lines))
		result := output.Quote(sourceResult{file.Name(env), lines, total}, file.Name(env)+"\n"+strings.Join(lines, "\n"))
		if total > len(lines) {
			result = result.Note("of %d lines; FILE:LINE or --lines N shows others", total)
		}
		return result, nil
	})
}

// patchPrefix begins the pattern of a patch's route.
const patchPrefix = "patch "

type patchScript struct {
	contract.InSession
	File string `arg:""`
	Old  string `arg:""`
	New  string `arg:"" code:""`
}

func (c *patchScript) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return withDebugger(ctx, env, func(d *debugger.Debugger) (output.Result, error) {
		file, _, err := d.Find(ctx, env, c.File, false)
		if err != nil {
			return output.Result{}, err
		}
		source, headers := file.Code.Source, map[string]string{"Content-Type": "text/javascript; charset=utf-8", "Cache-Control": "no-store"}
		for _, e := range requests.All(env, false) {
			if e.URL == file.URL && e.ResourceType == "Document" {
				return output.Result{}, drivers.Errorf(codes.Unsupported, "that script is part of its page").Try("addinitscript, or network route")
			} else if allowed := logs.Header(e.Response.Headers, "Access-Control-Allow-Origin"); e.URL == file.URL && allowed != "" {
				headers["Access-Control-Allow-Origin"] = allowed
			}
		}
		routes := slices.Clone(env.Session.Setup().Routes)
		if index := slices.IndexFunc(routes, func(route drivers.Route) bool { return route.Pattern == patchPrefix+file.URL }); index >= 0 {
			source, routes = *routes[index].Body, slices.Delete(routes, index, index+1)
		}
		if count := strings.Count(source, c.Old); count != 1 {
			return output.Result{}, drivers.Errorf(codes.BadValue, "the served code has that text %d times, not once", count).
				Try("script search --served TEXT, and a text from its excerpt")
		}
		patched := strings.Replace(source, c.Old, c.New, 1)
		routes = append(routes, drivers.Route{Pattern: patchPrefix + file.URL, Body: &patched, Headers: headers,
			Matches: func(url, _ string) bool { return url == file.URL }})
		if err := env.Session.Configure(ctx, func(setup *drivers.Setup) { setup.Routes = routes }); err != nil {
			return output.Result{}, err
		}
		return output.Success(patchedField{file.Code.Name(env)}, "Patched; it counts after reload"), nil
	})
}

type unpatchScript struct {
	contract.InSession
	File string `arg:"" optional:""`
}

func (c *unpatchScript) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	routes := env.Session.Setup().Routes
	kept := slices.DeleteFunc(slices.Clone(routes), func(route drivers.Route) bool {
		address, isPatch := strings.CutPrefix(route.Pattern, patchPrefix)
		return isPatch && strings.Contains(address, c.File)
	})
	if len(kept) == len(routes) && c.File != "" {
		return output.Result{}, drivers.Errorf(codes.NoSuchName, "no such script is patched").Try("script unpatch, which removes all")
	}
	return output.DoneUnless(removedField{len(routes) - len(kept)},
		env.Session.Configure(ctx, func(setup *drivers.Setup) { setup.Routes = kept }))
}
