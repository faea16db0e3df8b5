package form

import (
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// verify checks that each field still has its value. One that a later field has reset, as a country does a city, is set once more.
func (f *Filler) verify(ctx context.Context, failures *failures) error {
	for _, isLastTry := range []bool{false, true} {
		changed, err := f.changes(ctx)
		if err != nil || len(changed) == 0 {
			return err
		}
		for _, c := range changed {
			if err = c.failure(); !isLastTry && c.now != nil {
				err = f.apply(ctx, c.setting)
			}
			if err = failures.add(c.label, err); err != nil {
				return err
			}
		}
		if failures.first != nil {
			break
		}
	}
	return nil
}

// change is a field that no longer holds what it was given. now is nil if it has gone.
type change struct {
	*setting
	now *inpage.State
}

func (c change) failure() error {
	if c.now == nil {
		return drivers.Errorf(codes.NoEffect, "it was set, but a later field took it away").Try("leave it out, or give it after that field")
	}
	failure := drivers.Errorf(codes.NoEffect, "it was set, but the page changed it").Try("a value that the field and the others allow")
	if !c.now.Concealed {
		failure.Quote = "it holds: " + c.now.Text
	}
	return failure
}

func (f *Filler) changes(ctx context.Context) (changed []change, err error) {
	// The last field may send the form by itself, as a code's last digit does, and then all have gone.
	if last := f.done[len(f.done)-1]; last.state == nil && !last.item.TakesFiles {
		return nil, nil
	}
	err = f.inPage(ctx, locator.Target{}, func(ctx context.Context, env *contract.Env) error {
		env.Tab.Await(ctx, settle.BeforeStep)
		for i := range f.done {
			s := &f.done[i]
			if s.state == nil {
				continue
			}
			now, err := act.StateOf(ctx, s.item.Element)
			if err == nil && now == nil {
				now, err = f.stateOfRedrawn(ctx, env, s)
			}
			if err != nil {
				return err
			}
			// A field that the page takes away once it has the last value has done its job.
			if now == nil && i == len(f.done)-1 {
				changed = nil
			} else if now == nil || !s.isKept(now) {
				changed = append(changed, change{s, now})
			}
		}
		return nil
	})
	return changed, err
}

func (s *setting) isKept(now *inpage.State) bool {
	if s.words[0] == "fill" && s.secret == "" {
		return act.RequireKept(now, s.values[0]) == nil
	}
	return now.Text == s.state.Text
}

// stateOfRedrawn finds a field by its label again, as a page may have loaded or drawn the whole form anew.
func (f *Filler) stateOfRedrawn(ctx context.Context, env *contract.Env, s *setting) (*inpage.State, error) {
	items, err := env.Finder().Items(ctx)
	found, _ := findField(describe.Read(items), s.entry, s.values[0])
	if err != nil || found.Winner == nil || found.Winner.Name != s.item.Name || found.Winner.InSiteChrome != s.item.InSiteChrome {
		return nil, err
	}
	s.item = *found.Winner
	return act.StateOf(ctx, s.item.Element)
}
