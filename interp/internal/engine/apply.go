package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logins"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
)

// applied is what a session has taken from settings. A variable comes with every call, and must not undo
// what a later command such as `set media` did.
type applied struct {
	userAgent, colorScheme string
	initScripts            []string
	// state is the --state file that was loaded, and downloads the folder of --download-path.
	state, downloads string
}

// applySettings gives a session the settings that can change while it runs. It returns what was left out of saved states.
func (r *runner) applySettings(ctx context.Context, env *contract.Env, fresh bool) (omissions []string, err error) {
	s, settings := env.Session, env.Settings
	if fresh || settings.GivenByCaller(&settings.IdleTimeout) {
		s.IdleTimeout = settings.IdleTimeout
	}
	if err := cmp.Or(guardWrites(ctx, env), applyPreferences(env), applySetup(ctx, env, fresh)); err != nil {
		return nil, err
	}
	if omissions, err = logins.RestoreNamed(ctx, s, settings, fresh); err != nil {
		return nil, err
	}
	if settings.State == "" || settings.State == session.Extra[applied](s).state {
		return omissions, nil
	}
	// The operator's own file may lie outside the workspace.
	path := settings.Abs(settings.State)
	if settings.Flagged(&settings.State) {
		if path, err = env.Files().StatePath(settings.State); err != nil {
			return nil, err
		}
	}
	file, err := logins.ReadState(path, settings.EncryptionKey, secret.StoreOf(settings))
	if err != nil {
		return nil, err
	}
	loaded, err := logins.Load(ctx, s, file)
	if err == nil {
		session.Extra[applied](s).state = settings.State
	}
	return append(omissions, loaded.Omissions()...), err
}

func applyPreferences(env *contract.Env) (err error) {
	settings, have := env.Settings, session.Extra[applied](env.Session)
	downloads := have.downloads
	if settings.DownloadPath != "" {
		if downloads, err = env.Files().Path(settings.DownloadPath); err != nil {
			return err
		}
	} else if downloads != "" {
		if _, outside := env.Files().Path(downloads); outside != nil {
			downloads = "" // an earlier call's folder, which this call's workspace rules out
		}
	}
	have.downloads = downloads
	env.Session.Prefer(func(p *session.Preferences) {
		if settings.Given(&settings.NoAutoDialog) {
			p.KeepAlerts = settings.NoAutoDialog
		}
		p.PinTab = (p.PinTab || settings.PinTab) && !settings.NoPinTab
		if p.SaveDownload = nil; downloads != "" {
			p.SaveDownload = func(ctx context.Context, download drivers.Download) (string, error) {
				return env.Files().SaveDownloadIn(ctx, downloads, download)
			}
		}
	})
	return nil
}

func applySetup(ctx context.Context, env *contract.Env, fresh bool) error {
	settings := env.Settings
	have := session.Extra[applied](env.Session)
	want := *have
	if fresh || settings.GivenByCaller(&settings.UserAgent) {
		want.userAgent = cmp.Or(settings.UserAgent, have.userAgent)
	}
	if fresh || settings.GivenByCaller(&settings.ColorScheme) {
		want.colorScheme = cmp.Or(settings.ColorScheme, have.colorScheme)
	}
	var sources []string
	for _, path := range settings.InitScripts {
		if slices.Contains(want.initScripts, path) {
			continue
		}
		source, err := files.Read(path, chain.MaxLength)
		if err != nil {
			return drivers.Errorf(codes.FileError, "cannot use the init script %s: %v", path, err).Try("check the path")
		}
		want.initScripts, sources = append(want.initScripts, path), append(sources, files.Text(source))
	}
	if want.userAgent == have.userAgent && want.colorScheme == have.colorScheme && len(sources) == 0 {
		return nil
	}
	err := env.Session.Configure(ctx, func(setup *drivers.Setup) {
		if want.userAgent != have.userAgent {
			setup.UserAgent = want.userAgent
		}
		if want.colorScheme != have.colorScheme {
			setup.ColorScheme = want.colorScheme
		}
		setup.InitScripts = slices.Concat(setup.InitScripts, sources)
	})
	if err == nil {
		*have = want
	}
	return err
}
