package released_test

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/agentbrowser/agent-browser/cmd/agent-browser/internal/local"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/interp"
)

// lists holds the lines of text files, by the files' names.
type lists map[string][]string

func (l lists) add(file string, lines ...string) { l[file] = append(l[file], lines...) }

func TestNamesOnlyGrow(t *testing.T) {
	source := parseProgram(t)
	present := declaredNames(source)
	present.add("json-fields.txt", slices.Concat(source.collect(stringLiteral), source.collect(jsonTag))...)
	eachRelease(t, func(t *testing.T, folder string) {
		for file, names := range present {
			for line := range strings.Lines(read(t, folder, file)) {
				if name := strings.TrimSpace(line); !slices.Contains(names, name) {
					t.Errorf("%s: %q is gone", file, name)
				}
			}
		}
	})
}

// unreplied are the commands that steps.txt leaves out, as they need a person's browser or the internet, or print no JSON.
var unreplied = []string{
	"tab claim", "tab release", "handoff", "connect", "install", "install playwright", "install a11y",
	"relay serve", "mcp", "repl", "completion", "__complete",
}

// JSON fields are checked in each command's own replies, so a release is not recorded until steps.txt has all its commands.
func checkStepsAreComplete(t *testing.T) {
	table, stepped := commandTable(), map[string]bool{}
	for step := range strings.Lines(read(t, "testdata/steps.txt")) {
		_, words, _ := config.TakeLeadingFlags(strings.Fields(step), table.IsVerb)
		if spec, _ := table.Find(words); spec != nil {
			stepped[spec.Name] = true
		}
	}
	for _, spec := range table {
		if spec.Instead == "" && !stepped[spec.Name] && !slices.Contains(unreplied, spec.Name) {
			t.Errorf("steps.txt has no line for %s", spec.Name)
		}
	}
}

func recordNames(t *testing.T, folder string) {
	source := parseProgram(t)
	names := declaredNames(source)
	names.add("json-fields.txt", rareFields(t, source, folder)...)
	for file, lines := range names {
		slices.Sort(lines)
		write(t, filepath.Join(folder, file), strings.Join(slices.Compact(lines), "\n")+"\n")
	}
}

// rareFields lists the fields of results that no recorded reply has, as they show only in a case that is hard to set up.
func rareFields(t *testing.T, source program, folder string) []string {
	replies := read(t, folder, "replies.txt")
	fields := slices.Concat(source.in("/results.go").collect(jsonTag), source.in("/output/").collect(jsonTag))
	return slices.DeleteFunc(fields, func(field string) bool {
		return regexp.MustCompile(`[ ./]` + field + `:`).MatchString(replies)
	})
}

func commandTable() (table cli.Table) {
	info := host.Info{Commands: local.Commands(), Inspect: func(all cli.Table) { table = all }}
	interp.New().Run(host.With(context.Background(), info), interp.Call{})
	return table
}

// declaredNames lists the commands, settings and error codes. VALUE follows a flag that takes one.
func declaredNames(source program) lists {
	names := lists{"commands.txt": nil, "command-flags.txt": nil, "global-flags.txt": nil, "variables.txt": nil, "config-keys.txt": nil}
	for _, spec := range commandTable() {
		if spec.Instead != "" {
			continue
		}
		flags := flagsOf(spec)
		for _, name := range append([]string{spec.Name}, spec.Aliases...) {
			names.add("commands.txt", name)
			for _, flag := range flags {
				names.add("command-flags.txt", name+" "+flag)
			}
		}
	}
	for _, field := range config.Fields() {
		names.add("global-flags.txt", globalFlag(field.Flag)...)
		if field.Variable != "" {
			names.add("variables.txt", field.Variable)
		}
		if field.Key != "" {
			names.add("config-keys.txt", field.Key)
		}
		if field.Key != "" && field.Is("project") {
			names.add("config-keys.txt", field.Key+" in a project")
		}
	}
	for letter := 'A'; letter <= 'z'; letter++ {
		names.add("global-flags.txt", globalFlag("-"+string(letter))...)
	}
	names.add("error-codes.txt", source.in("internal/codes/").collect(stringConstants)...)
	// A few variables are read directly, and are no setting.
	variable := regexp.MustCompile(`^AGENT_BROWSER_[A-Z_]+$`)
	for _, text := range source.collect(stringLiteral) {
		if variable.MatchString(text) {
			names.add("variables.txt", text)
		}
	}
	return names
}

// flagsOf spells each of a command's flags. Another spelling is given with the long one, which it must keep meaning.
func flagsOf(spec cli.Spec) (spellings []string) {
	command := reflect.New(reflect.TypeOf(spec.Command).Elem()).Interface()
	for _, flag := range kong.Must(command, kong.NoDefaultHelp()).Model.Flags {
		value := " VALUE"
		if flag.IsBool() {
			value = ""
		}
		spellings = append(spellings, "--"+flag.Name+value)
		if flag.Short != 0 {
			spellings = append(spellings, "-"+string(flag.Short)+value+" = --"+flag.Name)
		}
		for _, alias := range flag.Aliases {
			spellings = append(spellings, "--"+alias+value)
		}
	}
	return spellings
}

func globalFlag(spelling string) []string {
	flag, used, _ := config.TakeFlag([]string{spelling, "word"}, func(string) bool { return false })
	if used == 0 {
		return nil
	}
	line := spelling
	if used == 2 {
		line += " VALUE"
	}
	if spelling != flag.Field.Flag {
		line += " = " + flag.Field.Flag
	}
	return []string{line}
}

type sourceFile struct {
	path   string
	syntax *ast.File
}

// program is the module's source that goes into the binary, so no test or fixture can stand in for a name.
type program []sourceFile

func parseProgram(t *testing.T) (source program) {
	for _, listed := range goList(t, "-deps", module+"/cmd/agent-browser") {
		folder, ours := listed.below()
		if !ours {
			continue
		}
		for _, name := range listed.GoFiles {
			syntax, err := parser.ParseFile(token.NewFileSet(), name, read(t, listed.Dir, name), parser.SkipObjectResolution)
			must(t, err)
			source = append(source, sourceFile{folder + "/" + name, syntax})
		}
	}
	return source
}

// in returns the files whose path has a part.
func (p program) in(part string) program {
	return slices.DeleteFunc(slices.Clone(p), func(file sourceFile) bool { return !strings.Contains(file.path, part) })
}

// collect gathers what find sees in each node.
func (p program) collect(find func(ast.Node) []string) (found []string) {
	for _, file := range p {
		for node := range ast.Preorder(file.syntax) {
			found = append(found, find(node)...)
		}
	}
	return found
}

func stringLiteral(node ast.Node) []string {
	if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ := strconv.Unquote(literal.Value)
		return []string{text}
	}
	return nil
}

func jsonTag(node ast.Node) []string {
	if field, ok := node.(*ast.Field); ok && field.Tag != nil {
		name, _, _ := strings.Cut(reflect.StructTag(stringLiteral(field.Tag)[0]).Get("json"), ",")
		if name != "" && name != "-" {
			return []string{name}
		}
	}
	return nil
}

func stringConstants(node ast.Node) (values []string) {
	if declared, ok := node.(*ast.ValueSpec); ok {
		for _, value := range declared.Values {
			values = append(values, stringLiteral(value)...)
		}
	}
	return values
}
