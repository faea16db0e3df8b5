package watch

import (
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

// Viewer is one person's window on the board. View is safe for concurrent use, and the rest is for one goroutine.
type Viewer struct {
	board *Board
	keys  typedText
}

// Join adds a viewer, who must Leave.
func (b *Board) Join() *Viewer {
	b.viewers.Add(1)
	return &Viewer{board: b}
}

// Leave pauses what the viewer had taken over, as they may not have finished.
func (v *Viewer) Leave() {
	v.board.viewers.Add(-1)
	for _, s := range v.board.live() {
		s.Abandon(v)
	}
}

func (b *Board) live() (sessions []*session.Session) {
	for _, name := range b.Sessions.Names() {
		if s := b.Sessions.Get(name); s != nil {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

func (b *Board) session(name string) (*session.Session, error) {
	if s := b.Sessions.Get(name); s != nil {
		return s, nil
	}
	return nil, drivers.Errorf(codes.SessionClosed, "the session has ended")
}

// Control carries out pause, take, resume or close.
func (v *Viewer) Control(ctx context.Context, name, order string) error {
	b := v.board
	s, err := b.session(name)
	if err != nil {
		return err
	}
	switch order {
	case "pause":
		s.SetControl(session.PersonHolds, nil)
		b.notePerson(name, "Paused")
	case "take":
		s.SetControl(session.PersonWorks, v)
		v.keys = typedText{}
		b.notePerson(name, "Taken over")
	case "resume":
		s.HandBack(ctx)
		b.notePerson(name, "Handed back to the agent")
	case "close":
		return b.close(ctx, name)
	default:
		return drivers.Errorf(codes.Usage, "there is no such control")
	}
	return nil
}

// close runs as a step, so that it is audited and the session's login is saved.
func (b *Board) close(ctx context.Context, name string) error {
	var deputy contract.Deputy
	b.write(name, func(j *journal) { deputy = j.deputy })
	if deputy == nil {
		return drivers.Errorf(codes.SessionClosed, "the session has ended")
	}
	_, err := deputy(ctx, "close")
	return err
}

// HandBackAll gives every session back to its agent.
func (b *Board) HandBackAll(ctx context.Context) {
	for _, s := range b.live() {
		s.HandBack(ctx)
	}
}
