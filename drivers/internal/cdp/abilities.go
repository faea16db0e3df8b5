package cdp

import "github.com/agentbrowser/agent-browser/drivers"

// The interpreter finds these by type assertion, so without this check a changed signature would silently switch an ability off.
var (
	_ drivers.DevToolsPage     = (*Page)(nil)
	_ drivers.DevToolsFrame    = (*frame)(nil)
	_ drivers.PermissionSetter = (*Context)(nil)
)

// PageAbilities lists what a Page can do on any connection, followed by more.
func PageAbilities(more ...drivers.Ability) []drivers.Ability {
	return append([]drivers.Ability{
		drivers.ClosedShadowRoots, drivers.Listeners, drivers.IsolatedWorld, drivers.PDF, drivers.RawCDP,
		drivers.DeviceEmulation, drivers.HTTPCredentials, drivers.Video, drivers.RemovingScripts, drivers.Localizing,
		drivers.ClientCertificates, drivers.Debugging, drivers.TrustedInput, drivers.MockResponses, drivers.HoldingRequests,
	}, more...)
}
