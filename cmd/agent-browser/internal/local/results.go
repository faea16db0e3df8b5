package local

import (
	"github.com/agentbrowser/agent-browser/extension"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// These are the JSON that the commands print. A released field may not be removed or renamed.

type envelope struct {
	Code    codes.Code `json:"code,omitzero"`
	Data    any        `json:"data"`
	Error   *string    `json:"error"`
	Success bool       `json:"success"`
}

type statusResult struct {
	Browser          *string             `json:"browser,omitzero"`
	BrowserVersion   *string             `json:"browserVersion,omitzero"`
	Browsers         []extension.Browser `json:"browsers"`
	Connected        bool                `json:"connected"`
	ExtensionVersion *string             `json:"extensionVersion,omitzero"`
	Installed        bool                `json:"installed"`
	Path             string              `json:"path"`
	Version          string              `json:"version"`
}

type skillTarget struct {
	Agent  string `json:"agent"`
	Path   string `json:"path"`
	Status string `json:"status"`
}

type skillText struct {
	Content string `json:"content"`
	Name    string `json:"name"`
}

type skillSummary struct {
	Description string `json:"description"`
	Name        string `json:"name"`
}

type statusVersionResult struct {
	Browser string `json:"browser"`
	Next    string `json:"next"`
	Version string `json:"version"`
}

type doctorResult struct {
	Checks  []check        `json:"checks"`
	Summary map[string]int `json:"summary"`
}

type installExtensionResult struct {
	ID           string   `json:"id"`
	Path         string   `json:"path"`
	UserDataDirs []string `json:"userDataDirs"`
}

type uninstalledField struct {
	Uninstalled bool `json:"uninstalled"`
}

type installedField struct {
	Installed bool `json:"installed"`
}

type installChromeResult struct {
	Path    string `json:"path"`
	Version string `json:"version"`
}

type pairedField struct {
	Paired bool `json:"paired"`
}

type codeField struct {
	Code string `json:"code"`
}

type revokedField struct {
	Revoked bool `json:"revoked"`
}

type pathField struct {
	Path string `json:"path"`
}

type targetsField struct {
	Targets []skillTarget `json:"targets"`
}

type skillPathResult struct {
	Name  string   `json:"name"`
	Path  string   `json:"path"`
	Paths []string `json:"paths"`
}
