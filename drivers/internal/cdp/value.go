package cdp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

type remoteObject struct {
	Type, Subtype, ObjectID, Description, UnserializableValue string
	Value                                                     any
	Preview                                                   *struct {
		Overflow   bool
		Properties []struct{ Name, Type, Value string }
	}
}

type exceptionDetails struct {
	Text                     string
	URL                      *string
	LineNumber, ColumnNumber int
	Exception                *remoteObject
}

type evaluation struct {
	Result           remoteObject
	ExceptionDetails *exceptionDetails
}

func (d *exceptionDetails) describe() string {
	if d.Exception == nil {
		return d.Text
	}
	return d.Exception.describe()
}

func (e evaluation) failure() error {
	if e.ExceptionDetails == nil {
		return nil
	}
	return drivers.ScriptThrew(e.ExceptionDetails.describe())
}

func (p *Page) evaluate(ctx context.Context, session, method string, params Params) (remoteObject, error) {
	var result evaluation
	if err := p.conn.Call(ctx, session, method, params, &result); err != nil {
		return remoteObject{}, err
	}
	return result.Result, result.failure()
}

// export turns a remote object into JSON, keeping the order of its keys.
func (p *Page) export(ctx context.Context, session string, value remoteObject) (drivers.Value, error) {
	if value.ObjectID != "" {
		defer p.conn.Send(session, "Runtime.releaseObject", Params{"objectId": value.ObjectID})
	}
	switch {
	case value.Type == "undefined" || value.UnserializableValue != "":
		return drivers.Value{Special: cmp.Or(value.UnserializableValue, "undefined")}, nil
	case value.ObjectID == "":
	case value.Type != "object", slices.Contains([]string{"node", "error", "regexp"}, value.Subtype):
		value.Value = value.Description
	default:
		var copied struct {
			Result struct{ Value json.RawMessage }
		}
		err := p.conn.Call(ctx, session, "Runtime.callFunctionOn", Params{
			"objectId": value.ObjectID, "returnByValue": true,
			"functionDeclaration": "function () { return this instanceof Date ? this.toJSON() : this }",
		}, &copied)
		if drivers.CodeOf(err) != codes.BrowserRefused {
			return drivers.Value{JSON: copied.Result.Value}, err
		}
		value.Value = value.Description // cyclic, like window
	}
	encoded, err := json.Marshal(value.Value)
	return drivers.Value{JSON: encoded, Function: value.Type == "function"}, err
}

// describe prints an object as the console would, one level deep.
func (o remoteObject) describe() string {
	isPlainOrArray := o.Subtype == "" || o.Subtype == "array"
	if o.Preview == nil || !isPlainOrArray {
		if o.Subtype == "null" {
			return "null"
		}
		if o.Description == "" && o.Value != nil {
			return fmt.Sprint(o.Value)
		}
		return cmp.Or(o.Description, o.Type)
	}
	var parts []string
	for _, property := range o.Preview.Properties {
		text := property.Value
		if property.Type == "string" {
			text = fmt.Sprintf("%q", text)
		}
		if o.Subtype != "array" {
			text = property.Name + ": " + text
		}
		parts = append(parts, text)
	}
	if o.Preview.Overflow {
		parts = append(parts, "…")
	}
	if o.Subtype == "array" {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func consoleMessage(params []byte) drivers.ConsoleMessage {
	call := wire.Decode[struct {
		Type string
		Args []remoteObject
	}](params)
	message := drivers.ConsoleMessage{Type: call.Type, Args: []map[string]any{}}
	words := make([]string, len(call.Args))
	for i, argument := range call.Args {
		words[i] = argument.describe()
		if argument.ObjectID == "" {
			message.Args = append(message.Args, map[string]any{"type": argument.Type, "value": argument.Value})
		} else {
			message.Args = append(message.Args, map[string]any{"type": argument.Type, "description": words[i]})
		}
	}
	message.Text = strings.Join(words, " ")
	return message
}
