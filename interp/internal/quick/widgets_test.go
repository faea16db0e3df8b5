package quick

import (
	"context"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/quick/fake"
)

// slider makes every field a drawn slider from 0 to 5000, which stands at 50 and which each key moves by so much.
func (r *rig) slider(moves map[string]float64) *float64 {
	now := 50.0
	r.Script["beginText"] = inpage.Field{Kind: inpage.Stepper}
	r.Script["stepperState"] = fake.Answer(func(context.Context, string) any {
		return inpage.StepperValue{Now: now, Min: new(0.0), Max: new(5000.0), Range: "0 to 5000"}
	})
	r.OnInput = func(*fake.Page) { now += moves[strings.TrimPrefix(r.TakeInput(), "key ")] }
	return &now
}

func TestASliderIsSetByItsKeys(t *testing.T) {
	fives := map[string]float64{"ArrowUp": 5, "ArrowDown": -5}
	for name, c := range map[string]struct {
		moves          map[string]float64
		value, failure string
		want           float64
	}{
		"up":                {fives, "70", "", 70},
		"down":              {fives, "5", "", 5},
		"reversed":          {map[string]float64{"ArrowUp": -5, "ArrowDown": 5}, "70", "", 70},
		"only sideways":     {map[string]float64{"ArrowRight": 1, "ArrowLeft": -1}, "53", "", 53},
		"far":               {map[string]float64{"ArrowUp": 1, "ArrowDown": -1, "PageUp": 100, "PageDown": -100}, "4321", "", 4321},
		"between its steps": {fives, "71", "it was put back; the nearest is 70", 50},
		"out of range":      {fives, "5001", "0 to 5000", 50},
		"deaf":              {nil, "70", "[no_effect]", 50},
	} {
		t.Run(name, func(t *testing.T) {
			onShop(t, func(r *rig) {
				now := r.slider(c.moves)
				if c.failure == "" {
					r.ok("fill #volume "+c.value, "✓ Done")
				} else {
					r.fails("fill #volume "+c.value, c.failure)
				}
				if *now != c.want {
					r.Errorf("it stands at %g, want %g", *now, c.want)
				}
			})
		})
	}
}

func TestSelectSaysWhatItChoseOrWhatThereIs(t *testing.T) {
	onShop(t, func(r *rig) {
		r.Script["select"] = inpage.Selected{Values: []string{"l"}, Labels: []string{"Large"}}
		r.ok("select #size large --json", `["l"]`)
		r.ok("select #size 'lar*'", "Large")
		r.Script["select"] = inpage.Selected{Labels: []string{"Small", "Large"}, Missing: new(0)}
		r.fails("select #size Huge", "[not_found]")
		r.fails("select #size Huge", "Small")
	})
}

func TestAFormThatLacksAFieldIsNotSubmitted(t *testing.T) {
	onShop(t, func(r *rig) {
		r.Script["fieldState"] = inpage.State{Text: "tea"}
		r.fails("form Search=tea 'Shoe size=44' --submit", "Shoe size")
		r.sent("text tea")
		r.ok("form Search=tea", "")
		r.sent("text tea")
	})
}
