// Command soak runs mixed commands over many sessions while it breaks things, checks every result, and watches the daemon: soak BINARY.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/internal/testrig"
	"github.com/agentbrowser/agent-browser/internal/testsite"
)

var (
	commands   = flag.Int64("commands", 20_000, "how many commands to run")
	sessions   = flag.Int("sessions", 20, "how many sessions share them")
	seed       = flag.Uint64("seed", 1, "what decides the commands and the faults")
	faultEvery = flag.Int64("fault-every", 400, "how many commands there are to a fault; 0 for none")
)

// run is one soak.
type run struct {
	user    *testrig.User
	site    string
	workers []*worker
	// done counts commands. faults goes up as a fault begins and again as it ends, so it is odd during one.
	done, faults, wrong, excused atomic.Int64

	mu sync.Mutex
	// sizes are the daemon's, in MB, after each tenth of the commands.
	sizes []int
}

func main() {
	flag.Parse()
	if err := soak(); err != nil {
		log.Fatal(err)
	}
}

func soak() error {
	program, _ := filepath.Abs(flag.Arg(0))
	user, err := testrig.NewUser(program)
	if err != nil {
		return err
	}
	defer user.Close()
	testrig.CloseOnInterrupt(user)
	r := &run{user: user, site: httptest.NewServer(&testsite.Site{}).URL}
	for number := range *sessions {
		w := newWorker(r, number)
		if err := w.signIn(); err != nil {
			return err
		}
		r.workers = append(r.workers, w)
	}
	var working sync.WaitGroup
	for _, w := range r.workers {
		working.Go(w.work)
	}
	working.Go(r.breakThings)
	working.Wait()
	r.checkLeftovers()
	fmt.Printf("%d commands, %d faults, %d failures that a fault explains, %d wrong\n", r.done.Load(),
		r.faults.Load()/2, r.excused.Load(), r.wrong.Load())
	if r.wrong.Load() > 0 {
		return errors.New("some results were wrong")
	}
	return nil
}

func (r *run) complain(format string, args ...any) {
	r.wrong.Add(1)
	fmt.Printf("WRONG "+format+"\n", args...)
}

// count notes a command, and now and then the daemon's size.
func (r *run) count(session string) {
	count := r.done.Add(1)
	if count%(*commands/10) != 0 {
		return
	}
	var info struct {
		Data struct {
			PID     int
			Runtime struct{ Goroutines int }
		}
	}
	printed, _ := r.user.Run("--session", session, "--json", "session", "info")
	_ = json.Unmarshal([]byte(printed), &info)
	size := testrig.Kilobytes(info.Data.PID, "Rss") >> 10
	fmt.Printf("%6d commands: daemon %d MB, %d goroutines\n", count, size, info.Data.Runtime.Goroutines)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sizes = append(r.sizes, size)
}

func (r *run) checkLeftovers() {
	if half := len(r.sizes) / 2; half > 0 && r.sizes[len(r.sizes)-1] > slices.Max(r.sizes[:half+2])*3/2 {
		r.complain("the daemon grew: %v MB", r.sizes)
	}
	if _, err := r.user.Run("close", "--all"); err != nil {
		r.complain("%v", err)
	}
	for range 100 {
		if len(testrig.Processes(r.user.Home)) == 0 {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	r.complain("orphans: %.200v", testrig.Processes(r.user.Home))
}
