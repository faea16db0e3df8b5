package leaks

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"sync"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
)

const (
	// minLength is that of the shortest value that is guarded. A shorter one is a setting, and occurs everywhere.
	minLength = 8
	// maxKept bounds the ledger, which forgets its oldest values.
	maxKept = 5000
)

// mark stands for a value that a step has shown, without holding it.
type mark struct {
	Site   string `json:"site"`
	Length int    `json:"length"`
	// Start is a short hash of its first bytes, which rules out most places in a text cheaply.
	Start  uint16 `json:"start"`
	Digest string `json:"sha256"`
}

func markOf(site, value string) mark {
	return mark{Site: site, Length: len(value), Start: startOf([]byte(value)), Digest: digestOf([]byte(value))}
}

func startOf(text []byte) uint16 {
	return uint16(binary.LittleEndian.Uint64(text) * 0x9e3779b97f4a7c15 >> 48)
}

func digestOf(value []byte) string { return fmt.Sprintf("%x", sha256.Sum256(value)) }

// ledger is a file of marks, one on each line, so that the guard outlasts a session and a daemon.
type ledger string

func ledgerOf(settings *config.Settings) ledger {
	return ledger(settings.DataDir("shown-credentials.jsonl"))
}

func (l ledger) read() (marks []mark, err error) {
	data, err := os.ReadFile(string(l))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(data) {
		var one mark
		if json.Unmarshal(line, &one) == nil && one.Length >= minLength {
			marks = append(marks, one)
		}
	}
	return marks, err
}

func (l ledger) add(more []mark) error {
	if len(more) == 0 {
		return nil
	}
	return workspace.Update(string(l), func() (lines []byte, err error) {
		marks, err := l.read()
		count := len(marks)
		for _, one := range more {
			if !slices.Contains(marks, one) {
				marks = append(marks, one)
			}
		}
		if err != nil || len(marks) == count {
			return nil, err
		}
		for _, one := range marks[max(0, len(marks)-maxKept):] {
			lines = append(append(lines, output.Marshal(one)...), '\n')
		}
		return lines, nil
	})
}

// owners finds the marked values in a text, and returns for each the sites that have it.
func owners(marks []mark, text []byte) map[string][]string {
	byStart := make([][]mark, 1<<16)
	for _, one := range marks {
		byStart[one.Start] = append(byStart[one.Start], one)
	}
	found := map[string][]string{}
	for at := 0; at+minLength <= len(text); at++ {
		for _, one := range byStart[startOf(text[at:])] {
			if at+one.Length <= len(text) && !slices.Contains(found[one.Digest], one.Site) && digestOf(text[at:at+one.Length]) == one.Digest {
				found[one.Digest] = append(found[one.Digest], one.Site)
			}
		}
	}
	return found
}

var percentEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[0-9a-fA-F]{2}`) })

// unescaped undoes percent-encoding, and leaves a stray % as it is.
func unescaped(text []byte) []byte {
	return percentEscape().ReplaceAllFunc(text, func(escape []byte) []byte {
		decoded, _ := hex.AppendDecode(nil, escape[1:])
		return decoded
	})
}
