package main

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/internal/testrig"
)

// breakThings injects a fault after every so many commands.
func (r *run) breakThings() {
	random := rand.New(rand.NewPCG(*seed, ^uint64(0)))
	for due := *faultEvery; *faultEvery > 0 && due < *commands; due += *faultEvery {
		for r.done.Load() < due {
			time.Sleep(20 * time.Millisecond)
		}
		victim := r.workers[random.IntN(len(r.workers))]
		faults := []func(){
			func() { r.killOne(random, "--type=renderer") },
			func() { r.killOne(random, "network.mojom.NetworkService") },
			func() { r.killOne(random, "--no-startup-window") },
			victim.closeFromElsewhere,
			func() { _ = victim.caller.Load().Kill() },
		}
		// The daemon is left alone in the second half, so that a leak has time to show.
		if due < *commands/2 {
			faults = append(faults, func() { r.killOne(random, "__daemon") })
		}
		r.faults.Add(1)
		faults[random.IntN(len(faults))]()
		time.Sleep(2 * time.Second) // it takes a moment to be noticed
		r.faults.Add(1)
	}
}

// killOne ends one of the soak's own processes that has this in its command line.
func (r *run) killOne(random *rand.Rand, mark string) {
	processes := testrig.Processes(r.user.Home)
	maps.DeleteFunc(processes, func(_ int, command string) bool { return !strings.Contains(command, mark) })
	if choice := random.Float64(); len(processes) > 0 {
		testrig.Signal(slices.Sorted(maps.Keys(processes))[int(choice*float64(len(processes)))], os.Kill)
	}
}

func (w *worker) closeFromElsewhere() {
	w.closes.Add(1)
	defer w.closes.Add(1)
	if _, err := w.user.Run("--session", w.name, "close"); err != nil {
		w.complain("%v", err)
	}
}
