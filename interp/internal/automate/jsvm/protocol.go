// Package jsvm runs JavaScript that can do nothing but ask its host for calls. The engine lives in a process of its own, a copy
// of this program, as only a process can be held to an amount of memory and always be stopped.
package jsvm

import (
	"encoding/json"
	"time"
)

// The limits of a script.
const (
	MemoryLimit = 512 << 20
	// ComputeLimit is how long a script may run without a call or a timer.
	ComputeLimit = 10 * time.Second
	// maxMessage bounds a call's arguments, and what a script prints.
	maxMessage = 32 << 20
)

// Job is a script to run. Params, unless nil, becomes the variable params.
type Job struct {
	Source string
	Params map[string]any
}

// Call is what a script asks for, such as page.click("#save").
type Call struct {
	// Object is "page" or "flows". Tab is the id of the tab that is meant, if it is not the current one.
	Object, Member, Tab string
	Args                []json.RawMessage
}

// Reply answers a Call.
type Reply struct {
	Data    json.RawMessage `json:"data,omitempty"`
	Failure *Failure        `json:"failure,omitempty"`
}

// Failure is thrown in the script. Its ID comes back in the Outcome if nothing catches it.
type Failure struct {
	ID      int    `json:"id"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Outcome is how a script ended.
type Outcome struct {
	// Value is the JSON of its last value, and is empty for undefined.
	Value json.RawMessage `json:",omitempty"`
	Logs  []string
	// Thrown is what it did not catch, from Line, if that is known. FailureID is not 0 if that came from a Reply.
	Thrown          string
	Line, FailureID int
}

// toEngine and fromEngine are the lines on the engine's standard input and output. Each has one field set.
type (
	toEngine struct {
		Job   *Job   `json:",omitempty"`
		Reply *Reply `json:",omitempty"`
		Stop  bool   `json:",omitempty"`
	}
	fromEngine struct {
		Call    *Call
		SleepMS *float64
		Outcome *Outcome
	}
)
