package cdp

import (
	"context"
	"fmt"
	"strings"
)

// oldestChrome has every call and field that we use. The last to come were Page.navigate's isDownload, in 140, and
// Network.emulateNetworkConditionsByRule.
const oldestChrome = 142

// CheckVersion warns of a browser that is too old. It is not refused, as most commands still work.
func (b *Browser) CheckVersion(ctx context.Context) (notices []string) {
	var version struct{ Product string }
	_ = b.Conn.Call(ctx, "", "Browser.getVersion", nil, &version)
	return tooOld(version.Product)
}

func tooOld(product string) []string {
	var major int
	_, number, _ := strings.Cut(product, "/")
	if _, err := fmt.Sscanf(number, "%d.", &major); err != nil || major >= oldestChrome {
		return nil
	}
	return []string{fmt.Sprintf("this browser is Chrome %d; update it, as before %d navigations, downloads and offline mode can fail",
		major, oldestChrome)}
}
