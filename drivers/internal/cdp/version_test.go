package cdp

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestOnlyAnOldChromeIsWarnedOf(t *testing.T) {
	for product, want := range map[string]int{"Chrome/141.0.1.2": 1, "HeadlessChrome/99.0.1.2": 1, "Edg/142.0.1.2": 0, "Other": 0} {
		if got := tooOld(product); len(got) != want {
			t.Errorf("%s: got %q", product, got)
		}
	}
}

func TestTheExtensionAsksForTheSameChrome(t *testing.T) {
	manifest, err := os.ReadFile("../../../extension/unpacked/manifest.json")
	if want := fmt.Sprintf(`"minimum_chrome_version": "%d"`, oldestChrome); !strings.Contains(string(manifest), want) {
		t.Errorf("the manifest lacks %s: %v", want, err)
	}
}
