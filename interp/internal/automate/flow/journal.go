package flow

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// rowState is how far a row has got, as the journal stores it.
type rowState string

const (
	done    rowState = "done"
	notSent rowState = "failed"
	// possiblySaved is noted as a row begins to act, and stays if it is cut off, or fails after sending something.
	possiblySaved rowState = "sending"
)

// String is the state as it is printed.
func (f rowState) String() string {
	return map[rowState]string{done: "done", notSent: "not_sent", possiblySaved: "possibly_saved"}[f]
}

// namesKey begins the line that lists the parameters by which rows are known.
const namesKey = "params"

// journal notes the state of each row of a file, a line at a time, so that a later run can resume. A row is known by a digest
// of its values, so it is still known after the file has been sorted or mended.
type journal struct {
	path string
	lock *flock.Flock
	// names are those of the values in the digest. A journal without them has all that its flow took.
	names []string

	mu     sync.Mutex
	states map[string]rowState
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// openJournal locks the journal until close, and reads it.
func openJournal(settings *config.Settings, flow, sheet string) (*journal, error) {
	path := settings.DataDir("runs", digest(output.Marshal([]string{flow, files.Real(sheet)}))[:32])
	j := &journal{path: path, lock: flock.New(path + ".lock"), states: map[string]rowState{}}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, j.failure(err)
	}
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, j.failure(err)
	} else if !locked {
		return nil, drivers.Errorf(codes.SessionBusy, "another run of this flow and file is still going; nothing ran").
			Try("wait for it to end, then add --resume")
	}
	data, err := os.ReadFile(j.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		j.close()
		return nil, j.failure(err)
	}
	for line := range strings.Lines(string(data)) {
		// A line that was cut short says nothing.
		switch key, rest, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case key == namesKey:
			j.names = strings.Fields(rest)
		case rowState(rest).String() != "":
			j.states[key] = rowState(rest)
		}
	}
	return j, nil
}

func (j *journal) close() { _ = j.lock.Unlock() }

// keysOf names each row by some of its values. Rows that are alike are told apart by their order.
func keysOf(rows []Row, names []string) []string {
	seen, keys := map[string]int{}, make([]string, len(rows))
	for i, row := range rows {
		values := maps.Clone(row.Values)
		maps.DeleteFunc(values, func(name, _ string) bool { return !slices.Contains(names, name) })
		key := digest(output.Marshal(values))[:32]
		seen[key]++
		keys[i] = fmt.Sprint(key, "-", seen[key])
	}
	return keys
}

// recognise returns the keys that the earlier run gave the rows, even if the flow has gained options since.
// given are the parameters that have no default.
func (j *journal) recognise(rows []Row, given []string) ([]string, error) {
	all := slices.Sorted(maps.Keys(rows[0].Values))
	if j.names == nil {
		for _, names := range [][]string{all, given} {
			if keys := keysOf(rows, names); slices.ContainsFunc(keys, func(key string) bool { return j.states[key] != "" }) {
				return keys, nil
			}
		}
	} else if !slices.ContainsFunc(j.names, func(name string) bool { return !slices.Contains(all, name) }) {
		return keysOf(rows, j.names), nil
	}
	return nil, drivers.Errorf(codes.WrongState, "the flow's parameters have changed, so the earlier run's rows are not known; nothing ran").
		Try("put the parameters back; or take the saved rows out of the file, and run it without --resume")
}

func (j *journal) restart(names []string) error {
	clear(j.states)
	return j.failure(files.Write(j.path, []byte(namesKey+" "+strings.Join(names, " ")), 0o600))
}

func (j *journal) note(key string, now rowState) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.failure(files.Append(j.path, []byte("\n"+key+" "+string(now))))
}

func (j *journal) failure(err error) error {
	if err == nil {
		return nil
	}
	return drivers.Errorf(codes.FileError, "cannot keep track of the rows: %v", err).Try("check the disk and the folder's permissions")
}
