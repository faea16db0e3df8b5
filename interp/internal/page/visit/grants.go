package visit

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
)

// grantsFile lists the hosts that a person has allowed for good.
func grantsFile(settings *config.Settings) string { return settings.DataDir("allowed-hosts") }

// Grants returns those hosts, if the operator has opted in.
func Grants(settings *config.Settings) (allowlist.List, error) {
	if !settings.AllowlistAsk || len(settings.AllowedDomains) == 0 {
		return nil, nil
	}
	data, err := files.Read(grantsFile(settings), 1<<20)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, workspace.FileError(grantsFile(settings), err)
	}
	hosts, err := allowlist.Parse(files.Text(data))
	return hosts, workspace.FileError(grantsFile(settings), err)
}

// Grant adds a host to that file.
func Grant(settings *config.Settings, host string) error {
	path := grantsFile(settings)
	return workspace.Update(path, func() ([]byte, error) {
		data, err := files.Read(path, 1<<20)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, workspace.FileError(path, err)
		}
		if slices.Contains(strings.Fields(files.Text(data)), host) {
			return nil, nil
		}
		return []byte(strings.TrimSpace(strings.TrimSpace(files.Text(data))+"\n"+host) + "\n"), nil
	})
}
