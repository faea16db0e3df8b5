package files

import (
	"fmt"
	"io"
	"sync/atomic"

	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Stream is a writer that remembers a failure, so that output which was lost can fail the call at its end.
type Stream struct {
	io.Writer
	failed atomic.Bool
}

func (s *Stream) Write(data []byte) (int, error) {
	count, err := s.Writer.Write(data)
	if err != nil {
		s.failed.Store(true)
	}
	return count, err
}

// ExitStatus returns a call's exit status, which is a failure if some of its output was lost. It then says so on stderr.
func (s *Stream) ExitStatus(status int, stderr io.Writer) int {
	if !s.failed.Load() {
		return status
	}
	fmt.Fprintf(stderr, "✗ the steps ran, but their output could not be written [%s]\n"+
		"Try: check the disk or the pipe that takes it, and run again only what reads\n", codes.FileError)
	return max(status, 1)
}
