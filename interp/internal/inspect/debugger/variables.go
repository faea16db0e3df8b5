package debugger

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/sourcemap"
)

// variables lists what a frame can see, but for globals.
func (d *Debugger) variables(ctx context.Context, f callFrame) (all []Variable) {
	inner := map[string]scope{}
	for _, one := range f.ScopeChain {
		var listed struct {
			Result []struct {
				Name  string
				Value object
			}
		}
		asked := params{"objectId": one.Object.ObjectID, "ownProperties": true}
		if one.Type == "global" || d.call(ctx, "Runtime.getProperties", asked, &listed) != nil {
			continue
		}
		names, kind := d.sourceNames(f, one, inner), "closure"
		if slices.Contains([]string{"local", "block", "catch"}, one.Type) {
			kind = "local"
		}
		for _, property := range listed.Result {
			v := Variable{Name: cmp.Or(names[property.Name], property.Name), Scope: kind, served: property.Name, object: property.Value}
			if _, hidden := inner[property.Name]; hidden {
				v.served = ""
			}
			if inner[property.Name] = one; v.object.Type != "" {
				all = append(all, v)
			}
		}
	}
	return all
}

// sourceNames gives the names that a minifier has changed in a scope. A short name is used anew in each function, so the
// use that is nearest to the frame counts, unless it is in an inner scope that has the name too.
func (d *Debugger) sourceNames(f callFrame, of scope, inner map[string]scope) map[string]string {
	s, _ := d.scriptOf(f.Location.ScriptID)
	d.mu.Lock()
	code := d.mapped[s.Hash]
	d.mu.Unlock()
	if code == nil {
		return nil
	}
	from, to := code.inScript(of.StartLocation.position()), code.inScript(of.EndLocation.position())
	here := code.inScript(f.Location.position())
	if of.EndLocation.ScriptID == "" {
		from, to = sourcemap.Position{}, sourcemap.Position{Line: len(code.lines)}
	}
	names, distances := map[string]string{}, map[string]int{}
	for _, segment := range code.Map.Between(from, to) {
		at := segment.Served
		if segment.Name == "" || at.Line >= len(code.lines) || at.Column >= len(code.lines[at.Line]) {
			continue
		}
		line := code.lines[at.Line]
		name := identifier().FindString(string(utf16.Decode(line[at.Column:min(len(line), at.Column+40)])))
		isSpread := at.Column >= 2 && line[at.Column-2] == '.'
		isProperty := at.Column > 0 && line[at.Column-1] == '.' && !isSpread
		shadowing, has := inner[name]
		isShadowed := has && code.inScript(shadowing.StartLocation.position()).Compare(at) <= 0 &&
			at.Compare(code.inScript(shadowing.EndLocation.position())) < 0
		if isProperty || isShadowed {
			continue
		}
		distance := max(at.Line-here.Line, here.Line-at.Line)*200 + max(at.Column-here.Column, here.Column-at.Column)
		if old, seen := distances[name]; !seen || distance < old {
			names[name], distances[name] = segment.Name, distance
		}
	}
	return names
}

var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_$][\w$]*`) })

//go:embed spell.js
var spellScript string

// expression turns a script that is a single statement into an expression.
func expression(script string) string {
	return "(\n" + strings.TrimSuffix(strings.TrimSpace(script), ";") + ")"
}

func (d *Debugger) spell(ctx context.Context, value object) string {
	if value.ObjectID == "" {
		return cmp.Or(string(value.Value), value.Description, value.Type)
	}
	var spelled struct{ Result struct{ Value string } }
	_ = d.call(ctx, "Runtime.callFunctionOn", params{"objectId": value.ObjectID, "returnByValue": true, "silent": true,
		"functionDeclaration": "function () { return " + expression(spellScript) + "(this, 4000) }"}, &spelled)
	return cmp.Or(spelled.Result.Value, value.Description)
}

// evaluate runs an expression in a frame. It may use the source's names, and "url" at a request.
func (d *Debugger) evaluate(ctx context.Context, stopped *pause, frame int, expression string) (object, error) {
	f := stopped.CallFrames[frame]
	var known []string
	var declarations, restored strings.Builder
	for _, v := range d.variables(ctx, f) {
		isUsed := regexp.MustCompile(`(^|[^\w$.])` + regexp.QuoteMeta(v.Name) + `($|[^\w$])`).MatchString(expression)
		wasRenamed := v.served != "" && v.Name != v.served
		isIdentifier := identifier().FindString(v.Name) == v.Name
		if isUsed && wasRenamed && isIdentifier && !slices.Contains(known, v.Name) {
			fmt.Fprintf(&declarations, "let %s = %s;", v.Name, v.served)
			fmt.Fprintf(&restored, "if (!Object.is(%s, %s)) %[2]s = %[1]s;", v.Name, v.served)
		}
		known = append(known, v.Name)
	}
	if stopped.Data.URL != "" && !slices.Contains(known, "url") {
		fmt.Fprintf(&declarations, "const url = %s;", output.Marshal(stopped.Data.URL))
	}
	var evaluated struct {
		Result           object
		ExceptionDetails *struct{ Exception object }
	}
	// A block's value is that of its last statement, whatever "finally" does.
	source := fmt.Sprintf("{ %s try { %s\n} finally { %s } }", &declarations, expression, &restored)
	if strings.HasPrefix(strings.TrimSpace(expression), "{") {
		source = strings.Replace(source, expression+"\n", "("+expression+"\n)", 1)
	}
	err := d.call(ctx, "Debugger.evaluateOnCallFrame", params{"callFrameId": f.CallFrameID, "expression": source, "silent": true,
		"timeout": conditionTimeout.Milliseconds()}, &evaluated)
	if thrown := evaluated.ExceptionDetails; thrown != nil {
		message, _, _ := strings.Cut(thrown.Exception.Description, "\n")
		err = drivers.Errorf(codes.ScriptError, "the expression threw").Quoting(message).Try("debug stack, for the variables that it has")
	}
	return evaluated.Result, err
}
