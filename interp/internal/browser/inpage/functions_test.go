package inpage

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// modules returns the source of each module of the page script.
func modules(t *testing.T) (sources []string) {
	names, _ := filepath.Glob("../../../../snapshot/page/*.js")
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, string(source))
	}
	return sources
}

// exposed maps each function that the script exposes to the names that it takes from its argument.
func exposed(t *testing.T) map[string][]string {
	functions := map[string][]string{}
	for _, source := range modules(t) {
		for _, block := range regexp.MustCompile(`(?ms)^exposeActions\(\{\n(.*?)^\}\);`).FindAllStringSubmatch(source, -1) {
			members := regexp.MustCompile(`(?m)^  (?:async )?(\w+)(?:: (?:async )?)?\((?:\{ ([\w, ]*) \})?\)`)
			for _, member := range members.FindAllStringSubmatch(block[1], -1) {
				functions[member[1]] = slices.Sorted(strings.FieldsSeq(strings.ReplaceAll(member[2], ",", "")))
			}
		}
	}
	return functions
}

// declared is like exposed, for the Go side.
func declared(t *testing.T) map[string][]string {
	var nodes []ast.Node
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		nodes = slices.AppendSeq(nodes, ast.Preorder(file))
	}
	structs, generics := map[string]*ast.StructType{}, map[string]*ast.IndexListExpr{}
	for _, node := range nodes {
		if spec, ok := node.(*ast.TypeSpec); ok {
			structs[spec.Name.Name], _ = spec.Type.(*ast.StructType)
		} else if literal, ok := node.(*ast.CompositeLit); ok {
			if generic, ok := literal.Type.(*ast.IndexListExpr); ok {
				generics[strings.Trim(types.ExprString(literal.Elts[0]), `"`)] = generic
			}
		}
	}
	functions := map[string][]string{}
	for name, generic := range generics {
		arguments := fieldNames(structs, types.ExprString(generic.Indices[0]))
		if types.ExprString(generic.X) == "ElementFunction" {
			arguments = append(arguments, "target")
		}
		functions[name] = slices.Sorted(slices.Values(arguments))
	}
	return functions
}

func fieldNames(structs map[string]*ast.StructType, name string) (names []string) {
	if structs[name] == nil {
		return nil
	}
	for _, field := range structs[name].Fields.List {
		if field.Names == nil {
			names = append(names, fieldNames(structs, types.ExprString(field.Type))...)
		}
		for _, own := range field.Names {
			names = append(names, strings.ToLower(own.Name[:1])+own.Name[1:])
		}
	}
	return names
}

func TestBothSidesHaveTheSameFunctionsAndArguments(t *testing.T) {
	inScript, inGo := exposed(t), declared(t)
	for name, arguments := range inGo {
		if taken, found := inScript[name]; !found || !slices.Equal(taken, arguments) {
			t.Errorf("Go calls %s with %v; the script has it: %t, and takes %v", name, arguments, found, taken)
		}
	}
	for name := range inScript {
		if _, found := inGo[name]; !found {
			t.Errorf("the script exposes %s, which Go does not declare", name)
		}
	}
}
