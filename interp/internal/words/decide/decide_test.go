package decide

import (
	"testing"
)

func TestThresholdsBySiteAndKind(t *testing.T) {
	rules := []string{"bold", "Bank.example careful", "bank.example field=0.99", "done=1"}
	for address, want := range map[string][3]float64{"https://bank.example/pay": {0.8, 0.99, 1}, "https://shop.example": {0.4, 0.4, 1}} {
		got, err := ThresholdsFor(address, rules)
		if err != nil || [3]float64{got[Route], got[Field], got[Done]} != want {
			t.Errorf("%s: %v, %v", address, got, err)
		}
	}
	for _, rule := range []string{"", "sure", "1.5", "NaN", "mood=0.5", "a b c"} {
		if _, err := ThresholdsFor("", []string{rule}); err == nil {
			t.Errorf("%q was accepted", rule)
		}
	}
}
