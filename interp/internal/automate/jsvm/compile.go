package jsvm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
)

// The engine has no top-level await, so a script is wrapped in an async function. Its declarations must outlive that function:
// inside "with (globalThis)", a var whose name the global object already has is assigned to the global.
const (
	opening    = "(async function () { with (globalThis) {"
	closing    = "\n}})()"
	scriptName = "script"
)

// A comment that names a source map would make the parser read that file.
var withoutSourceMaps parser.Option = parser.WithDisableSourceMaps

// SyntaxError is a fault in a script's text.
type SyntaxError struct {
	Message string
	Line    int
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func parse(text string) (*ast.Program, error) {
	program, err := parser.ParseFile(nil, scriptName, text, 0, withoutSourceMaps)
	if list, is := errors.AsType[parser.ErrorList](err); is && len(list) > 0 {
		line := list[0].File.Position(list[0].Offset).Line
		return nil, &SyntaxError{Message: list[0].Message, Line: min(line, strings.Count(text, "\n"))}
	}
	return program, err
}

// compile returns a program whose value is a promise of the script's last value, and the names that the script declares.
func compile(source string) (*goja.Program, []string, error) {
	r := rewriter{text: opening + source + closing}
	parsed, err := parse(r.text)
	if err != nil {
		return nil, nil, err
	}
	body, whole := bodyOf(parsed)
	if !whole {
		return nil, nil, &SyntaxError{Message: "a brace closes what was never opened", Line: 1}
	}
	for _, statement := range body {
		r.keep(statement)
	}
	r.returnLast(body)
	if parsed, err = parse(r.result()); err != nil {
		return nil, nil, err
	}
	program, err := goja.CompileAST(parsed, false)
	return program, r.names, err
}

// bodyOf finds the script's own statements, unless it has broken out of what we put around it.
func bodyOf(program *ast.Program) (body []ast.Statement, whole bool) {
	defer func() { whole = recover() == nil && whole }()
	function := program.Body[0].(*ast.ExpressionStatement).Expression.(*ast.CallExpression).Callee.(*ast.FunctionLiteral)
	return function.Body.List[0].(*ast.WithStatement).Body.(*ast.BlockStatement).List, len(program.Body) == 1 && len(function.Body.List) == 1
}

// rewriter gathers changes to a script. None adds a line, so errors name the right one.
type rewriter struct {
	text  string
	edits []edit
	names []string
}

type edit struct {
	at, drop int
	put      string
}

func offset(index file.Idx) int { return int(index) - 1 }

func (r *rewriter) result() string {
	slices.SortStableFunc(r.edits, func(a, b edit) int { return cmp.Compare(a.at, b.at) })
	var text strings.Builder
	done := 0
	for _, change := range r.edits {
		text.WriteString(r.text[done:change.at] + change.put)
		done = change.at + change.drop
	}
	return text.String() + r.text[done:]
}

// keep makes a declaration global.
func (r *rewriter) keep(statement ast.Statement) {
	switch declared := statement.(type) {
	case *ast.VariableStatement:
		r.declareAll(declared.List)
	case *ast.LexicalDeclaration:
		r.declareAll(declared.List)
		r.edits = append(r.edits, edit{offset(declared.Idx), len(declared.Token.String()), "var"})
	case *ast.ClassDeclaration:
		r.declare(declared.Class.Name)
		r.edits = append(r.edits, edit{at: offset(declared.Class.Class), put: fmt.Sprintf("var %s = ", declared.Class.Name.Name)},
			edit{at: offset(declared.Class.RightBrace) + 1, put: ";"})
	case *ast.FunctionDeclaration:
		r.edits = slices.Insert(r.edits, 0, edit{at: len(opening), put: fmt.Sprintf("globalThis.%s = %[1]s;", declared.Function.Name.Name)})
	}
}

func (r *rewriter) declareAll(bindings []*ast.Binding) {
	for _, binding := range bindings {
		r.declare(binding.Target)
	}
}

// declare notes the names in a pattern such as {a, b: [c = 1]}.
func (r *rewriter) declare(pattern ast.Node) {
	switch pattern := pattern.(type) {
	case *ast.Identifier:
		r.names = append(r.names, pattern.Name.String())
	case *ast.AssignExpression:
		r.declare(pattern.Left)
	case *ast.PropertyShort:
		r.declare(&pattern.Name)
	case *ast.PropertyKeyed:
		r.declare(pattern.Value)
	case *ast.ArrayPattern:
		for _, element := range pattern.Elements {
			r.declare(element)
		}
		r.declare(pattern.Rest)
	case *ast.ObjectPattern:
		for _, property := range pattern.Properties {
			r.declare(property)
		}
		r.declare(pattern.Rest)
	}
}

// returnLast makes the last expression the function's value, also where it ends a branch.
func (r *rewriter) returnLast(statements []ast.Statement) {
	for _, statement := range slices.Backward(statements) {
		switch last := statement.(type) {
		case *ast.EmptyStatement, *ast.FunctionDeclaration:
			continue
		case *ast.ExpressionStatement:
			// The parser's position leaves out parentheses that open the statement.
			before := strings.TrimRight(r.text[:offset(last.Idx0())], "( \t\r\n")
			rest := strings.TrimLeft(r.text[len(before):], " \t\r\n")
			r.edits = append(r.edits, edit{at: len(r.text) - len(rest), put: " return "})
		case *ast.BlockStatement:
			r.returnLast(last.List)
		case *ast.IfStatement:
			r.returnLast([]ast.Statement{last.Consequent})
			r.returnLast([]ast.Statement{last.Alternate})
		case *ast.TryStatement:
			if r.returnLast(last.Body.List); last.Catch != nil {
				r.returnLast(last.Catch.Body.List)
			}
		}
		return
	}
}
