package jsvm

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/require"
	"github.com/dop251/goja_nodejs/url"
	"golang.org/x/text/encoding/charmap"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

const (
	// engineVariable makes the program an engine.
	engineVariable = "AGENT_BROWSER_JS_ENGINE"
	// exitOfRuntime is Go's own, for an allocation or a stack that the system refuses.
	exitOfRuntime, exitOutOfMemory = 2, 3
	maxCallDepth                   = 5000
)

//go:embed workspace.js
var workspaceScript string

// Any program that embeds the interpreter must be able to serve as its engine, so this cannot wait for main.
func init() {
	if os.Getenv(engineVariable) != "" {
		go watchMemory()
		newEngine().serve()
	}
}

func watchMemory() {
	// The collector works hardest before the limit, so that garbage does not count.
	debug.SetMemoryLimit(MemoryLimit * 3 / 4)
	// Not runtime/metrics, whose initialisation would slow down every call of the client.
	var used runtime.MemStats
	for range time.Tick(20 * time.Millisecond) {
		if runtime.ReadMemStats(&used); used.HeapAlloc+used.StackInuse > MemoryLimit {
			os.Exit(exitOutOfMemory)
		}
	}
}

// engine runs in the child process that a Machine talks to.
type engine struct {
	*goja.Runtime
	inbox chan toEngine
	// loop has the functions that workspace.js returns.
	loop *goja.Object
	// unhandled are the rejected promises that nothing awaits.
	unhandled []*goja.Promise
	logs      []string
	logged    int
}

func newEngine() *engine {
	e := &engine{Runtime: goja.New(), inbox: make(chan toEngine, 4)}
	e.SetMaxCallStackSize(maxCallDepth)
	e.SetParserOptions(withoutSourceMaps)
	e.SetPromiseRejectionTracker(func(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
		if operation == goja.PromiseRejectionReject {
			e.unhandled = append(e.unhandled, promise)
		} else {
			e.unhandled = slices.DeleteFunc(e.unhandled, func(other *goja.Promise) bool { return other == promise })
		}
	})
	require.NewRegistry(require.WithLoader(func(string) ([]byte, error) { return nil, require.ModuleFileDoesNotExistError })).Enable(e.Runtime)
	url.Enable(e.Runtime)
	setUp, err := e.RunScript("workspace.js", workspaceScript)
	if call, isFunction := goja.AssertFunction(setUp); isFunction {
		setUp, err = call(nil, e.ToValue(map[string]any{"ask": e.ask, "log": e.log, "btoa": btoa, "atob": atob}))
	}
	if err != nil {
		panic(err)
	}
	e.loop = setUp.ToObject(e.Runtime)
	return e
}

func btoa(text string) (string, error) {
	data, err := charmap.ISO8859_1.NewEncoder().String(text)
	return base64.StdEncoding.EncodeToString([]byte(data)), err
}

func atob(encoded string) (string, error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
	text, _ := charmap.ISO8859_1.NewDecoder().Bytes(data)
	return string(text), err
}

// serve runs jobs until the host goes away.
func (e *engine) serve() {
	go func() {
		for decoder := json.NewDecoder(os.Stdin); ; {
			var message toEngine
			if decoder.Decode(&message) != nil {
				os.Exit(0)
			}
			if message.Stop {
				e.Interrupt("stopped")
			}
			e.inbox <- message
		}
	}()
	for message := range e.inbox {
		if message.Job != nil {
			e.ClearInterrupt()
			e.unhandled, e.logs, e.logged = nil, nil, 0
			outcome := e.run(*message.Job)
			outcome.Logs = e.logs
			_ = json.NewEncoder(os.Stdout).Encode(fromEngine{Outcome: &outcome})
		}
	}
}

var errTooMuch = fmt.Errorf("it is more than the limit of %d MB", maxMessage>>20)

// ask sends the JSON of a fromEngine, and returns that of the Reply.
func (e *engine) ask(message string) (string, error) {
	if len(message) > maxMessage {
		return "", errTooMuch
	}
	_, _ = os.Stdout.WriteString(message + "\n")
	reply, err := json.Marshal((<-e.inbox).Reply)
	return string(reply), err
}

func (e *engine) log(line string) error {
	if e.logged += len(line) + 1; e.logged > maxMessage {
		return errTooMuch
	}
	e.logs = append(e.logs, line)
	return nil
}

func (e *engine) call(name string, args ...goja.Value) (goja.Value, error) {
	function, _ := goja.AssertFunction(e.loop.Get(name))
	return function(nil, args...)
}

func (e *engine) run(job Job) Outcome {
	program, names, err := compile(job.Source)
	if err != nil {
		return e.thrown(err)
	}
	params, _ := json.Marshal(job.Params)
	if _, err := e.call("begin", e.ToValue(names), e.ToValue(string(params))); err != nil {
		return e.thrown(err)
	}
	started, err := e.RunProgram(program)
	for more := true; err == nil && more && len(e.unhandled) == 0; {
		var ranTimer goja.Value
		ranTimer, err = e.call("next")
		more = err == nil && ranTimer.ToBoolean()
	}
	if err != nil {
		return e.thrown(err)
	}
	if len(e.unhandled) > 0 {
		return e.describe(e.unhandled[0].Result())
	}
	promise, _ := started.Export().(*goja.Promise)
	if promise == nil || promise.State() == goja.PromiseStatePending {
		return Outcome{Thrown: "Error: the script awaits a promise that nothing will settle"}
	}
	value, err := e.call("finish", promise.Result())
	switch {
	case err != nil:
		return e.thrown(err)
	case len(value.String()) > maxMessage:
		return Outcome{Thrown: "Error: the last value cannot be printed: " + errTooMuch.Error()}
	}
	return Outcome{Value: json.RawMessage(value.String())}
}

func (e *engine) thrown(err error) Outcome {
	if _, overflowed := errors.AsType[*goja.StackOverflowError](err); overflowed {
		return Outcome{Thrown: fmt.Sprintf("RangeError: calls are nested more than %d deep", maxCallDepth)}
	}
	if syntax, is := errors.AsType[*SyntaxError](err); is {
		return Outcome{Thrown: "SyntaxError: " + syntax.Message, Line: syntax.Line}
	}
	if exception, is := errors.AsType[*goja.Exception](err); is && exception.Value() != nil {
		return e.describe(exception.Value())
	}
	return Outcome{Thrown: err.Error()}
}

func (e *engine) describe(thrown goja.Value) Outcome {
	var details struct {
		Text, Stack string
		ID          int
	}
	described, err := e.call("describe", thrown)
	if err != nil || json.Unmarshal([]byte(described.String()), &details) != nil {
		return Outcome{Thrown: "Error: the script threw something that cannot be printed"}
	}
	outcome := Outcome{Thrown: shorten.To(cmp.Or(details.Text, "an empty text was thrown"), 10000), FailureID: details.ID}
	if place := regexp.MustCompile(`[ (]` + scriptName + `:(\d+):`).FindStringSubmatch(details.Stack); place != nil {
		outcome.Line, _ = strconv.Atoi(place[1])
	}
	return outcome
}
