package engine

import (
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logins"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// conflict refuses what was asked for and is not so. An allowlist that covers the session's own is being met.
func conflict(s *session.Session, asked *config.Settings) error {
	flag := asked.LaunchConflict(s.Settings)
	switch restoring := logins.RestoreOf(s).Report().Name; {
	case !asked.AllowedDomains.Covers(s.Options.AllowedDomains):
		flag = "--allowed-domains"
	case asked.Driver != "" && asked.Driver != "auto" && asked.Driver != s.Driver.Name():
		flag = "--driver"
	case restoring != "" && asked.RestoreName() != "" && asked.RestoreName() != restoring:
		flag = "--restore"
	}
	if flag == "" {
		return nil
	}
	return drivers.Errorf(codes.SessionConflict, "session %s is running with another %s, which cannot change", s.Name, flag).
		Try("close first, or use --session NAME")
}

func driverOptions(s *config.Settings) drivers.Options {
	options := drivers.Options{
		Session: s.Session, DataDir: s.DataDir(), Env: s.Env, Browser: s.Browser, ExecutablePath: s.ExecutablePath,
		Profile: s.Profile, Args: s.Args, Extensions: s.Extensions, Headed: s.Headed, Isolate: s.Isolate,
		IgnoreHTTPSErrors: s.IgnoreHTTPSErrors, ShowScrollbars: !s.HideScrollbars, NoWebMCP: s.NoWebMCP,
		CDP: s.CDP, CDPHeaders: s.CDPHeaders, AutoConnect: s.AutoConnect, Grid: s.Grid, GridCapabilities: s.GridCapabilities,
		PlaywrightServer: s.PlaywrightServer,
		AllowedDomains:   s.AllowedDomains, Script: snapshot.Script(),
		Setup: drivers.Setup{UserAgent: s.UserAgent, ColorScheme: s.ColorScheme, InitScripts: []string{session.PrintScript}},
	}
	if s.AllowFileAccess {
		options.Args = append(slices.Clone(options.Args), "--allow-file-access-from-files")
	}
	return options
}

func (r *runner) chooseDriver(ctx context.Context, name string, options drivers.Options) (drivers.Driver, error) {
	if name == "auto" {
		for _, driver := range r.Drivers {
			if prober, asks := driver.(drivers.Prober); asks && !options.Remote() && prober.Available(ctx, options) {
				return driver, nil
			}
		}
		name = ""
	}
	if name == "" && (options.PlaywrightServer != "" || options.Browser == "firefox" || options.Browser == "webkit") {
		name = "playwright"
	}
	for _, driver := range r.Drivers {
		if driver.Name() == name {
			return driver, nil
		}
	}
	if len(r.Drivers) == 0 || name != "" {
		return nil, drivers.Errorf(codes.Unsupported, "this program has no %s driver", name).Try("leave --driver out")
	}
	return r.Drivers[0], nil
}

// configure picks the driver, and refuses each setting that it could not honour.
func (r *runner) configure(ctx context.Context, s *config.Settings) (config session.Config, err error) {
	options := driverOptions(s)
	driver, err := r.chooseDriver(ctx, s.Driver, options)
	if err != nil {
		return config, err
	}
	can := func(ability drivers.Ability) bool { return drivers.Can(driver, options, ability) }
	for _, need := range []struct {
		drivers.Ability
		asked bool
	}{
		{drivers.Attaching, s.CDP != "" || s.AutoConnect || s.Grid != ""},
		{drivers.PlaywrightServer, s.PlaywrightServer != ""},
		{drivers.Profiles, s.Profile != "" || len(s.Extensions) > 0},
		{drivers.Launching, s.AsksToLaunch()},
	} {
		if need.asked && !can(need.Ability) {
			return config, r.Unsupported(driver, need.Ability)
		}
	}
	if len(s.AllowedDomains) > 0 && !can(drivers.AirtightAllowlist) && !s.AllowlistBestEffort {
		return config, drivers.Errorf(codes.Unsupported, "an allowlist cannot be airtight in a browser that we did not launch").
			Try("--driver chrome without a remote browser; or the operator may set AGENT_BROWSER_ALLOWLIST_BEST_EFFORT=1")
	}

	config = session.Config{Name: s.Session, Driver: driver, Options: options, Settings: s, PIDFile: r.host.PIDFile(s.Session),
		OnBlocked: r.askAboutBlockedHosts(s), OnClipboardRead: act.AnswerClipboardRead}
	if config.Granted, err = visit.Grants(s); err != nil {
		return config, err
	}
	if can(drivers.Launching) {
		if gateway := s.Gateway(); gateway.Upstream != nil || len(s.AllowedDomains) > 0 {
			config.Gateway = &gateway
		}
		if !s.Headed {
			config.Options.Setup.Viewport = drivers.Viewport{Width: 1280, Height: 720, Scale: 1}
		}
	}
	return config, nil
}
