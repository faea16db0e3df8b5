package sessions

import (
	"github.com/agentbrowser/agent-browser/interp/internal/engine/audit"
)

// These are the JSON that the commands print. A released field may not be removed or renamed.

type restoreStatus struct {
	RestoreStatus string `json:"restoreStatus"`
	SaveStatus    string `json:"saveStatus"`
}

type infoResult struct {
	Active         bool         `json:"active"`
	AllowedDomains []string     `json:"allowedDomains,omitzero"`
	Driver         string       `json:"driver,omitzero"`
	Namespace      *string      `json:"namespace"`
	PID            *int         `json:"pid"`
	Runtime        *runtimeInfo `json:"runtime"`
	RuntimeError   *string      `json:"runtimeError"`
	Session        string       `json:"session"`
	SocketDir      string       `json:"socketDir"`
	Version        string       `json:"version"`
}

// runtimeInfo has the fields of Vercel's agent-browser, so some never vary.
type runtimeInfo struct {
	BackgroundPID       int     `json:"backgroundPid"`
	BrowserLaunched     bool    `json:"browserLaunched"`
	CompatibilityStatus string  `json:"compatibilityStatus"`
	Engine              string  `json:"engine"`
	Goroutines          int     `json:"goroutines"`
	Namespace           *string `json:"namespace"`
	PageCount           int     `json:"pageCount"`
	restoreStatus
	RestoreCheckFn           *string  `json:"restoreCheckFn"`
	RestoreCheckText         *string  `json:"restoreCheckText"`
	RestoreCheckURL          *string  `json:"restoreCheckUrl"`
	RestoreKey               *string  `json:"restoreKey"`
	RestoreLoadedPath        *string  `json:"restoreLoadedPath"`
	RestoreSavedPath         *string  `json:"restoreSavedPath"`
	RestoreStatusDetail      *string  `json:"restoreStatusDetail"`
	RestoreSave              string   `json:"restoreSave"`
	RestoreSkippedOrigins    []string `json:"restoreSkippedOrigins"`
	RestoreValidationPending bool     `json:"restoreValidationPending"`
	Session                  string   `json:"session"`
	SocketDir                string   `json:"socketDir"`
}

type entriesField struct {
	Entries []audit.Entry `json:"entries"`
}

type helpField struct {
	Help string `json:"help"`
}

type versionField struct {
	Version string `json:"version"`
}

type sessionField struct {
	Session string `json:"session"`
}

type sessionsField struct {
	Sessions []string `json:"sessions"`
}

type runtimeErrorField struct {
	RuntimeError string `json:"runtimeError"`
}

type sessionIDResult struct {
	Hash    string `json:"hash"`
	Path    string `json:"path"`
	Scope   string `json:"scope"`
	Session string `json:"session"`
}

type closeAllResult struct {
	Closed   int      `json:"closed"`
	Failed   []string `json:"failed"`
	Sessions []string `json:"sessions"`
}

type nothingClosedResult struct {
	Closed        bool   `json:"closed"`
	RestoreStatus string `json:"restoreStatus"`
	SaveStatus    string `json:"saveStatus"`
}

type closedField struct {
	Closed bool `json:"closed"`
}

type closeErrorField struct {
	CloseError string `json:"closeError"`
}

type linkField struct {
	URL string `json:"url"`
}

type stoppedField struct {
	Stopped bool `json:"stopped"`
}

type writesField struct {
	Writes string `json:"writes"`
}
