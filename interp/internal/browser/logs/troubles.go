package logs

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxTroubles = 100

// Trouble is a console error, an uncaught exception or a failed request. No step can clear these, as they are for a person.
type Trouble struct {
	At      time.Time
	Request bool
	Text    string
}

func (b *Book) addTrouble(trouble Trouble) {
	trouble.At = time.Now()
	b.troubles = append(b.troubles[max(0, len(b.troubles)-maxTroubles+1):], trouble)
}

func (b *Book) noteIfFailed(e *Exchange) {
	address, _, _ := strings.Cut(e.URL, "?")
	outcome := e.Done.Failure
	if e.Response.Status >= http.StatusBadRequest {
		outcome = strconv.Itoa(e.Response.Status)
	}
	// A page gives up requests all the time, and the browser asks for an icon by itself.
	if outcome != "" && !strings.Contains(outcome, "ABORTED") && !strings.HasSuffix(address, "/favicon.ico") {
		b.addTrouble(Trouble{Request: true, Text: outcome + " " + e.Method + " " + address})
	}
}

// TroublesSince returns the troubles that came after a time.
func (b *Book) TroublesSince(seen time.Time) []Trouble {
	b.mu.Lock()
	defer b.mu.Unlock()
	if first := slices.IndexFunc(b.troubles, func(trouble Trouble) bool { return trouble.At.After(seen) }); first >= 0 {
		return slices.Clone(b.troubles[first:])
	}
	return nil
}
