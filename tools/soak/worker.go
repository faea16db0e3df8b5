package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync/atomic"
	"time"
)

// hangsAfter is longer than any limit that a call has.
const hangsAfter = 3 * time.Minute

// worker is the user of one session.
type worker struct {
	*run
	name   string
	random *rand.Rand
	caller atomic.Pointer[os.Process]
	// closes counts the closes that came from elsewhere, twice each, as faults does.
	closes atomic.Int64
}

func newWorker(r *run, number int) *worker {
	return &worker{run: r, name: fmt.Sprint("s", number), random: rand.New(rand.NewPCG(*seed, uint64(number)))}
}

func (w *worker) call(command string) (printed string, err error) {
	var output bytes.Buffer
	cmd := w.user.Command("--bare", "--session", w.name, "--restore", w.name, command)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return "", err
	}
	w.caller.Store(cmd.Process)
	defer time.AfterFunc(hangsAfter, func() {
		w.complain("%s: %s hangs", w.name, command)
		_ = cmd.Process.Kill()
	}).Stop()
	err = cmd.Wait()
	return output.String(), err
}

// signIn saves a login, which must then outlast every fault.
func (w *worker) signIn() error {
	printed, err := w.call("open " + w.site + "/login && cookies set who login-" + w.name + " && close")
	if err != nil {
		return fmt.Errorf("%w: %s", err, printed)
	}
	return nil
}

func (w *worker) work() {
	// A fault may leave a crashed tab or a lost browser behind, so it explains failures until an episode has gone well.
	var pastFaults int64 // the count of faults when the last such episode began
	refilled := false
	for round := 0; w.done.Load() < *commands; round++ {
		steps := fillLogs(w.site)
		// Faults have emptied some logs. Were they left to fill slowly, that would look like a leak.
		if pastHalf := w.done.Load() > *commands/2; round > 0 && pastHalf == refilled {
			steps = episode(w.random, w.site, fmt.Sprint(w.name, "r", round))
		} else {
			refilled = pastHalf
		}
		began := w.faults.Load()
		if w.play(steps, pastFaults) && began%2 == 0 {
			pastFaults = began
		}
		if printed, err := w.call("open " + w.site + "/login && cookies"); err == nil && !strings.Contains(printed, "login-"+w.name) {
			w.complain("%s lost its login: %.300q", w.name, printed)
		}
		w.count(w.name)
	}
}

// play reports whether every step went as it should.
func (w *worker) play(steps []step, pastFaults int64) bool {
	closes := w.closes.Load()
	for _, step := range steps {
		printed, err := w.call(step.command)
		w.count(w.name)
		// An action that was done exits 0, and says so if a fault then kept its changes from being read.
		admitsLoss := err != nil || strings.Contains(printed, "Done, but the page could not be read")
		switch mustFail := strings.HasPrefix(step.want, "["); {
		case strings.Contains(printed, step.want) && (err != nil) == mustFail:
			continue
		case admitsLoss && w.faults.Load() != pastFaults && !strings.Contains(printed, "[internal]"):
			w.excused.Add(1)
		case closes%2 == 1 || w.closes.Load() != closes: // after a close, a call rightly starts a new session
			w.excused.Add(1)
		default:
			w.complain("%s: %s: want %q, got %.300q; after a fault: %t", w.name, step.command, step.want, printed,
				w.faults.Load() != pastFaults)
		}
		return false
	}
	return true
}
