// Package inpage is the typed way to call the functions of the page script that act and read.
//
// Each action that the modules in snapshot/page expose is declared once, in a Go file of this package. A test checks that the two sides
// agree. The field names of an argument reach JavaScript with their first letter in lower case.
package inpage

import (
	"context"
	_ "embed"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

//go:embed bridge.js
var bridge string

// InstallBridge gives a frame the script that reaches editors and file pickers. Few pages need it, so it comes when asked for.
func InstallBridge(ctx context.Context, frame drivers.Frame) error {
	_, err := frame.Evaluate(ctx, bridge)
	return err
}

// None is the argument of a function that takes none, given as nil, and the result of one that returns nothing.
type None = *struct{}

// Pinned names one element of one document.
type Pinned struct {
	Key      int    `json:"key,omitempty"`
	Document string `json:"document,omitempty"`
}

// Target names elements of one frame: a pinned one, or those that a locator's parts find.
type Target struct {
	Pinned
	Parts []locator.Part `json:"steps,omitempty"`
	// Strict makes reading refuse several matches, as acting does.
	Strict bool `json:"strict,omitempty"`
}

// Function is a function of the page script that is about its whole document.
type Function[In, Out any] struct{ name string }

// Call fails with a Refusal if the function throws one.
func (f Function[In, Out]) Call(ctx context.Context, frame drivers.Frame, args In) (Out, error) {
	return call[Out](ctx, frame, f.name, request{Args: args})
}

// ElementFunction is a function of the page script that is about a target.
type ElementFunction[In, Out any] struct{ name string }

// Call fails with a Refusal if the function throws one, or if a pinned element's document has gone.
func (f ElementFunction[In, Out]) Call(ctx context.Context, frame drivers.Frame, target Target, args In) (Out, error) {
	result, err := call[Out](ctx, frame, f.name, request{Target: &target, Args: args})
	if drivers.CodeOf(err) == codes.DocumentGone && target.Parts == nil {
		err = Refuse("gone", "")
	}
	return result, err
}

type request struct {
	Target *Target `json:"target,omitempty"`
	Args   any     `json:"args"`
}

func call[Out any](ctx context.Context, frame drivers.Frame, name string, sent request) (Out, error) {
	var reply struct {
		Value   Out
		Refusal *struct {
			Reason, Quote string
			Options       []string
		}
	}
	err := frame.Call(ctx, name, sent, &reply)
	if err == nil && reply.Refusal != nil && reply.Refusal.Reason == "no bridge" {
		if reply.Refusal, err = nil, InstallBridge(ctx, frame); err == nil {
			err = frame.Call(ctx, name, sent, &reply)
		}
	}
	if err == nil && reply.Refusal != nil {
		refusal := Refuse(reply.Refusal.Reason, reply.Refusal.Quote)
		if labels := reply.Refusal.Options; labels != nil {
			refusal.Failure = *refusal.Failure.Showing(Options{Labels: labels})
		}
		err = refusal
	}
	return reply.Value, err
}
