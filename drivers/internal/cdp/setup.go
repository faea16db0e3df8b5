package cdp

import (
	"context"
	"maps"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// configure sends one session what differs between its setup and the new one.
func (p *Page) configure(target *pageTarget, setup drivers.Setup) (replies []*wire.Reply) {
	send := func(method string, params any) *wire.Reply {
		replies = append(replies, p.conn.Send(target.session, method, params))
		return replies[len(replies)-1]
	}
	p.mu.Lock()
	defer p.mu.Unlock()

	if patterns := p.interception(setup); patterns != nil {
		send("Fetch.enable", patterns)
		target.intercepting = true
	} else if target.intercepting {
		send("Fetch.disable", nil)
		target.intercepting = false
	}
	if p.scratch {
		send("Network.setBypassServiceWorker", Params{"bypass": true})
		return replies
	}

	old := target.applied
	target.applied = setup
	if setup.UserAgent != old.UserAgent || setup.Locale != old.Locale {
		send("Network.setUserAgentOverride", Params{"userAgent": setup.UserAgent, "acceptLanguage": setup.Locale})
	}
	if setup.Offline != old.Offline {
		state := Params{"offline": setup.Offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
		rules := []Params{}
		if setup.Offline {
			rules = append(rules, Params{"urlPattern": ""})
			maps.Copy(rules[0], state)
		}
		// Newer browsers take "offline" from each rule, and older ones from beside them.
		send("Network.emulateNetworkConditionsByRule",
			Params{"offline": setup.Offline, "emulateOfflineServiceWorker": setup.Offline, "matchedNetworkConditions": rules})
		send("Network.overrideNetworkState", state)
	}
	if !maps.Equal(setup.Headers, old.Headers) {
		headers := map[string]string{}
		maps.Copy(headers, setup.Headers)
		send("Network.setExtraHTTPHeaders", Params{"headers": headers})
	}
	if target.serviceWorker != "" {
		return replies
	}

	if view := setup.Viewport; view != old.Viewport && target.session == p.session {
		send("Emulation.setDeviceMetricsOverride", deviceMetrics(view))
		if view.Mobile != old.Viewport.Mobile {
			send("Emulation.setTouchEmulationEnabled", Params{"enabled": view.Mobile})
		}
	}
	if setup.ColorScheme != old.ColorScheme || setup.ReducedMotion != old.ReducedMotion {
		motion := ""
		if setup.ReducedMotion {
			motion = "reduce"
		}
		send("Emulation.setEmulatedMedia", Params{"features": []Params{
			{"name": "prefers-color-scheme", "value": setup.ColorScheme}, {"name": "prefers-reduced-motion", "value": motion},
		}})
	}
	// A process has one time zone and one locale. For a second tab in it the call fails but the setting applies, so ignore the reply.
	if setup.Timezone != old.Timezone {
		p.conn.Send(target.session, "Emulation.setTimezoneOverride", Params{"timezoneId": setup.Timezone})
	}
	if setup.Locale != old.Locale {
		p.conn.Send(target.session, "Emulation.setLocaleOverride", Params{"locale": setup.Locale})
	}
	if at := setup.Position; at != old.Position && at != nil {
		send("Emulation.setGeolocationOverride", Params{"latitude": at.Latitude, "longitude": at.Longitude, "accuracy": 1})
	}

	if target.scripts == nil {
		target.scripts = map[string]*wire.Reply{}
	}
	for source, installed := range target.scripts {
		if !slices.Contains(setup.InitScripts, source) {
			delete(target.scripts, source)
			p.removeScript(target.session, installed)
		}
	}
	for _, source := range setup.InitScripts {
		if target.scripts[source] == nil {
			target.scripts[source] = send("Page.addScriptToEvaluateOnNewDocument", Params{"source": source}).Keep()
		}
	}
	return replies
}

// removeScript takes effect before any later call if the script's ID is already known, as it nearly always is.
func (p *Page) removeScript(session string, installed *wire.Reply) {
	remove := func() {
		var script struct{ Identifier string }
		if installed.Wait(context.Background(), &script) == nil {
			p.conn.Send(session, "Page.removeScriptToEvaluateOnNewDocument", Params{"identifier": script.Identifier})
		}
	}
	select {
	case <-installed.Done():
		remove()
	default:
		go remove()
	}
}
