package settle

import (
	"fmt"
	"hash/maphash"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
)

// poll is a request that a page keeps making by itself, with nothing but its numbers changed.
type poll struct {
	// repeats counts the times that it came with no action to explain it.
	repeats int
	last    *request
	exact   uint64
	// pauses says that it has once waited after an answer, as a long poll does not.
	pauses bool
	// The rest describes the unprompted requests, which no action caused: when the last began, how long after the one before, which code sent
	// it, and whether the last response was a failure.
	lastUnprompted  time.Time
	period          time.Duration
	source          string
	failsUnprompted bool
}

// isDue reports whether a request may well be the poll's next.
func (p *poll) isDue(now time.Time) bool {
	return p.period > 0 && (p.period < Delayed || now.Sub(p.lastUnprompted) >= p.period*3/4)
}

const pollRepeats = 3

func (p *poll) isEstablished() bool { return p != nil && p.repeats >= pollRepeats }

// fingerprints identify a request without its numbers, and with them.
func fingerprints(sent drivers.Request) (loose, exact uint64) {
	text := sent.Method + " " + sent.URL + " " + sent.Body
	withoutDigits := strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, text)
	return maphash.String(hashSeed, withoutDigits), maphash.String(hashSeed, text)
}

// notePoll counts a request towards its poll, and takes it from the action unless that may have caused it.
// isCaused says that it began with the input itself, or with one of its timers.
func (t *Tracker) notePoll(r *request, sent drivers.Request, isCaused bool) {
	loose, exact := fingerprints(sent)
	if len(t.polls) >= maxRequests {
		clear(t.polls)
	}
	if t.polls[loose] == nil {
		t.polls[loose] = &poll{}
	}
	p, source := t.polls[loose], fmt.Sprint(sent.Initiator)
	last, wasUnprompted := p.last, p.last != nil && p.last.by == nil
	// An action's effect on the server can end a long poll, which the page then renews at once. A save may also follow a slow autosave at
	// once, by chance; unlike a long poll, an autosave has paused before.
	followsLongRequest := wasUnprompted && r.began.Sub(last.ended) < PollGap && last.ended.Sub(last.began) > PollGap
	isRenewal := followsLongRequest && source == p.source && (!r.writes() || !p.pauses)
	followsPause := wasUnprompted && !last.ended.IsZero() && r.began.Sub(last.ended) >= PollGap
	p.pauses = p.pauses || followsPause && r.by == nil
	isExplained := r.by != nil || !r.loadsSince.IsZero()
	switch {
	case isRenewal && r.by != nil && last.ended.After(r.by.began):
		p.repeats, isCaused = pollRepeats, false
	case last != nil && r.began.Sub(last.began) < PollGap:
	case !isExplained || last != nil && !isCaused && exact == p.exact:
		p.repeats++
	}

	// An autosave that the page also sends by itself is the action's, unless it would have failed without the action too.
	isOwn := isCaused && (r.direct || r.writes())
	isFailingHeartbeat := r.writes() && p.failsUnprompted && p.isDue(r.began) && source == p.source
	if isFailingHeartbeat || p.isEstablished() && !isOwn {
		r.by, r.direct, r.loadsSince = nil, false, time.Time{}
	}
	if r.poll, r.likePoll, p.last, p.exact = p, p.isEstablished(), r, exact; r.by == nil {
		if !p.lastUnprompted.IsZero() {
			p.period = r.began.Sub(p.lastUnprompted)
		}
		p.source, p.lastUnprompted = source, r.began
	}
}
