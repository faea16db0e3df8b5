package act

import (
	"context"
	"math"
	"strconv"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

// maxTaps is how many keys are sent before the value is read again.
const maxTaps = 200

// stepTo sets a slider or spin button that a script draws, with the keys that a person would use.
func (a *Actor) stepTo(ctx context.Context, control inFrame, text string) error {
	plain, err := toNativeFormat("number", text)
	if err != nil {
		return err
	}
	wanted, _ := strconv.ParseFloat(plain, 64)
	start, err := ask(ctx, control, inpage.StepperState, nil)
	if err != nil {
		return err
	}
	isTooLow, isTooHigh := start.Min != nil && wanted < *start.Min, start.Max != nil && wanted > *start.Max
	if isTooLow || isTooHigh {
		return drivers.Errorf(codes.BadValue, "the value is out of the control's range").Quoting(start.Range).Try("a value within it")
	}
	reached, err := a.stepTowards(ctx, control, start.Now, wanted)
	if err != nil || isClose(reached, wanted) {
		return Delivered(err)
	}
	if reached == start.Now {
		return drivers.Errorf(codes.NoEffect, "its keys bring it no nearer than %g", reached).
			Try("a value on its steps; or drag it --by DX,DY")
	}
	_, _ = a.stepTowards(ctx, control, reached, start.Now)
	return drivers.Errorf(codes.BadValue, "it does not stop at that value, so it was put back; the nearest is %g", reached).Try("that value")
}

func isClose(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }

// stepper is a control on its way to a value.
type stepper struct {
	*Actor
	control     inFrame
	now, wanted float64
}

// stepTowards brings a control as near to a value as its keys can, and returns where it is.
func (a *Actor) stepTowards(ctx context.Context, control inFrame, now, wanted float64) (float64, error) {
	s := stepper{a, control, now, wanted}
	for _, keys := range [][2]string{{"ArrowUp", "ArrowDown"}, {"ArrowRight", "ArrowLeft"}} {
		if works, err := s.stepWith(ctx, keys, true); works || err != nil {
			return s.now, err
		}
	}
	return s.now, nil
}

// stepWith measures how far one press of a key moves the control, then repeats it. usePageKeys covers a long way by PageUp or PageDown
// first.
func (s *stepper) stepWith(ctx context.Context, keys [2]string, usePageKeys bool) (works bool, err error) {
	if isClose(s.now, s.wanted) {
		return true, nil
	}
	key, opposite := keys[0], keys[1]
	if s.wanted < s.now {
		key, opposite = opposite, key
	}
	step, err := s.press(ctx, key, 1)
	if step == 0 && err == nil {
		// At one of its ends, a control that runs the other way does not move.
		key, opposite = opposite, key
		step, err = s.press(ctx, key, 1)
	}
	if works = step != 0; works && usePageKeys && math.Abs((s.wanted-s.now)/step) > maxTaps {
		_, err = s.stepWith(ctx, [2]string{"PageUp", "PageDown"}, false)
	}
	// Steps need not be even, so each round measures them again.
	for round := 0; err == nil && step != 0 && round < 50; round++ {
		times := math.Round((s.wanted - s.now) / step * (1 - 1e-9))
		if times == 0 {
			break
		}
		if times < 0 {
			key, opposite = opposite, key
		}
		step, err = s.press(ctx, key, int(min(math.Abs(times), maxTaps)))
	}
	return works, err
}

// press returns how far each press moved the control.
func (s *stepper) press(ctx context.Context, key string, times int) (step float64, err error) {
	if err = s.tap(ctx, key, times); err != nil {
		return 0, err
	}
	state, err := ask(ctx, s.control, inpage.StepperState, nil)
	if err == nil {
		step, s.now = (state.Now-s.now)/float64(times), state.Now
	}
	return step, err
}
