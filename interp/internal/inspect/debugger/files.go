package debugger

import (
	"context"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/sourcemap"
)

// File is a script as it was served or, with a Source, one of the files that it was made of.
type File struct {
	*Code
	Source *sourcemap.Source
}

// Name is what the file is called in commands.
func (f File) Name(env *contract.Env) string {
	if f.Source != nil {
		return f.Source.Name
	}
	return f.Code.Name(env)
}

func (f File) text() string {
	if f.Source != nil {
		return f.Source.Text
	}
	return f.Code.Source
}

// Files yields each script's sources or, if it has none or served is asked for, the script.
func (d *Debugger) Files(ctx context.Context, env *contract.Env, served bool) iter.Seq[File] {
	return func(yield func(File) bool) {
		for code := range d.Codes(ctx, env) {
			files := []File{{Code: code}}
			if !served && code.Map != nil && slices.ContainsFunc(code.Map.Sources, func(s *sourcemap.Source) bool { return s.Text != "" }) {
				files = nil
				for _, source := range code.Map.Sources {
					files = append(files, File{code, source})
				}
			}
			for _, file := range files {
				if !yield(file) {
					return
				}
			}
		}
	}
}

// Find returns the file, and the position in it, that FILE[:LINE[:COLUMN]] names. FILE may be any part of a name.
func (d *Debugger) Find(ctx context.Context, env *contract.Env, given string, served bool) (File, sourcemap.Position, error) {
	parts := regexp.MustCompile(`(?s)^(.*?)(?::(\d{1,9}))?(?::(\d{1,9}))?$`).FindStringSubmatch(given)
	line, _ := strconv.Atoi(parts[2])
	column, _ := strconv.Atoi(parts[3])
	at := sourcemap.Position{Line: max(line-1, 0), Column: max(column-1, 0)}
	var found []File
	var names []string
	for _, asServed := range slices.Compact([]bool{served, true}) {
		for file := range d.Files(ctx, env, asServed) {
			name := file.Name(env)
			isInScript := at.Line >= file.start.Line && at.Line < file.start.Line+len(file.lines)
			isInside := file.Source != nil || line == 0 || isInScript
			if strings.HasSuffix("/"+name, "/"+strings.TrimPrefix(parts[1], "/")) && isInside && !strings.Contains(name, "node_modules") {
				return file, at, nil
			}
			matchesName := strings.Contains(name, parts[1]) || (file.Source == nil && file.URL == parts[1])
			if matchesName && isInside && !slices.Contains(names, name) {
				found, names = append(found, file), append(names, name)
			}
		}
	}
	switch len(found) {
	case 0:
		return File{}, at, drivers.Errorf(codes.NotFound, "the page has no such script or line").Try("script list, or script search TEXT")
	case 1:
		return found[0], at, nil
	}
	return File{}, at, drivers.Errorf(codes.Ambiguous, "%d files match", len(found)).Quoting(strings.Join(names[:min(8, len(names))], "\n")).
		Try("more of its name")
}

// Search yields the places in a file at which a pattern matches, each with its excerpt.
func (f File) Search(env *contract.Env, pattern *regexp.Regexp) iter.Seq2[Place, []string] {
	return func(yield func(Place, []string) bool) {
		source := f.text()
		var lines text
		var at sourcemap.Position
		from := 0
		for _, match := range pattern.FindAllStringSubmatchIndex(source, maxMatches) {
			if lines == nil {
				lines = textOf(source)
			}
			// A match that begins with a line's indentation is of that line.
			start := match[1] - len(strings.TrimLeft(source[match[0]:match[1]], " \t\r\n"))
			passed := source[from:start]
			if breaks := strings.Count(passed, "\n"); breaks > 0 {
				at, passed = sourcemap.Position{Line: at.Line + breaks}, passed[strings.LastIndex(passed, "\n")+1:]
			}
			at.Column, from = at.Column+len(utf16.Encode([]rune(passed))), start
			shown := f.inDocument(at)
			place := Place{File: f.Name(env), Line: shown.Line + 1, Column: shown.Column + 1, Mapped: f.Source != nil,
				Code: requests.Masking{}.Text(strings.TrimSpace(lines.excerpt(at, excerptRadius)))}
			if !yield(place, pattern.FindStringSubmatch(source[match[0]:match[1]])) {
				return
			}
		}
	}
}

const maxMatches = 20_000

// inDocument turns a position in a script into one in the document that it is part of. It is the reverse of inScript.
func (f File) inDocument(at sourcemap.Position) sourcemap.Position {
	if f.Source != nil {
		return at
	}
	if at.Line == 0 {
		at.Column += f.start.Column
	}
	at.Line += f.start.Line
	return at
}

// Around returns the numbered lines around a position or, of a line that is long, what is around its column.
func (f File) Around(at sourcemap.Position, count int) (shown []string, total int) {
	lines := textOf(f.text())
	if f.Source == nil {
		at = f.inScript(at)
		at.Line = max(at.Line, 0)
	}
	first := max(0, min(at.Line-count/2, len(lines)-count))
	for number := first; number < min(len(lines), first+count); number++ {
		column, radius := 0, excerptRadius
		if number == at.Line {
			column, radius = at.Column, 15*count
		}
		shown = append(shown, fmt.Sprintf("%d %s", f.inDocument(sourcemap.Position{Line: number}).Line+1,
			requests.Masking{}.Text(lines.excerpt(sourcemap.Position{Line: number, Column: column}, radius))))
	}
	return shown, len(lines)
}
