package jsvm

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// ErrTooLong is the error for a script that has passed ComputeLimit, and ErrMemory for one that has passed MemoryLimit.
var (
	ErrTooLong = errors.New("the script computed for too long")
	ErrMemory  = errors.New("the script used too much memory")
	errEnded   = errors.New("the script's engine has ended")
)

// stopTimeout is how long a script has to notice that it is stopped, before its process is killed.
const stopTimeout = time.Second

// Machine is an engine's process. Its variables last until Close. It runs one Job at a time.
type Machine struct {
	process *exec.Cmd
	input   *json.Encoder
	// messages is closed once the process has ended.
	messages chan fromEngine
	ended    chan struct{}
}

// Start starts an engine.
func Start() (*Machine, error) {
	program, err := os.Executable()
	if runtime.GOOS == "linux" {
		// This one is still there after an upgrade has replaced the file.
		program, err = "/proc/self/exe", nil
	}
	if err != nil {
		return nil, err
	}
	process := exec.Command(program)
	// Point it at no socket, so that the program does not forward its command line to a daemon.
	process.Env = []string{engineVariable + "=1", "AGENT_BROWSER_SOCKET_DIR=" + os.DevNull}
	if zone, isSet := os.LookupEnv("TZ"); isSet {
		process.Env = append(process.Env, "TZ="+zone)
	}
	hideWindow(process)
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	// The buffer takes the last messages of a script that was stopped, which nobody reads.
	m := &Machine{process: process, input: json.NewEncoder(input), messages: make(chan fromEngine, 4), ended: make(chan struct{})}
	go m.listen(output)
	return m, nil
}

func (m *Machine) listen(output io.Reader) {
	defer close(m.messages)
	defer close(m.ended)
	for decoder := json.NewDecoder(output); ; {
		var message fromEngine
		if decoder.Decode(&message) != nil {
			break
		}
		m.messages <- message
	}
	_ = m.process.Process.Kill()
	_ = m.process.Wait()
}

// Close ends the process. It may be called at any time.
func (m *Machine) Close() {
	_ = m.process.Process.Kill()
	<-m.ended
}

// Ended reports whether the process, and with it every variable, is gone.
func (m *Machine) Ended() bool {
	select {
	case <-m.ended:
		return true
	default:
		return false
	}
}

// Run runs a script, and has answer carry out each of its calls. If the script had to be stopped, the error says why.
func (m *Machine) Run(ctx context.Context, job Job, answer func(Call) Reply) (Outcome, error) {
	for next := (toEngine{Job: &job}); next.Job != nil || ctx.Err() == nil; {
		// If the process has ended, its messages say so.
		_ = m.input.Encode(next)
		var message fromEngine
		select {
		case message = <-m.messages:
		case <-time.After(ComputeLimit):
			return m.stop(), ErrTooLong
		case <-ctx.Done():
			return m.stop(), context.Cause(ctx)
		}
		switch next = (toEngine{Reply: &Reply{}}); {
		case message.Outcome != nil:
			return *message.Outcome, nil
		case message.Call != nil:
			*next.Reply = answer(*message.Call)
		case message.SleepMS != nil:
			select {
			case <-time.After(time.Duration(min(*message.SleepMS, 1e9) * float64(time.Millisecond))):
			case <-ctx.Done():
			}
		case ctx.Err() != nil:
		case m.process.ProcessState.ExitCode() == exitOutOfMemory || m.process.ProcessState.ExitCode() == exitOfRuntime:
			return Outcome{}, ErrMemory
		default:
			return Outcome{}, errEnded
		}
	}
	return m.stop(), context.Cause(ctx)
}

// stop ends the running script, and keeps the variables if it can. The outcome has what the script had printed.
func (m *Machine) stop() Outcome {
	_ = m.input.Encode(toEngine{Stop: true})
	for giveUp := time.After(stopTimeout); ; {
		select {
		case message, open := <-m.messages:
			if !open {
				return Outcome{}
			}
			if message.Outcome != nil {
				return Outcome{Logs: message.Outcome.Logs}
			}
		case <-giveUp:
			m.Close()
			return Outcome{}
		}
	}
}
