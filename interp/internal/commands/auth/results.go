package auth

import (
	"github.com/agentbrowser/agent-browser/state"
)

// These are the JSON that the commands print. A released field may not be removed or renamed.

type loginSummary struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Username string `json:"username"`
}

type loginProfile struct {
	loginSummary
	PasswordSelector *string `json:"passwordSelector"`
	SubmitSelector   *string `json:"submitSelector"`
	UsernameSelector *string `json:"usernameSelector"`
}

type secretSummary struct {
	Name   string `json:"name"`
	Origin string `json:"origin"`
}

// stateFile lacks its last three fields if it cannot be read.
type stateFile struct {
	Filename  string `json:"filename"`
	Path      string `json:"path"`
	Encrypted *bool  `json:"encrypted,omitzero"`
	Modified  int64  `json:"modified,omitzero"`
	Size      *int64 `json:"size,omitzero"`
}

type savedField struct {
	Saved string `json:"saved"`
}

type logInResult struct {
	LoggedIn bool   `json:"loggedIn"`
	Name     string `json:"name"`
}

type profilesField struct {
	Profiles []loginSummary `json:"profiles"`
}

type profileField struct {
	Profile loginProfile `json:"profile"`
}

type cookiesField struct {
	Cookies []state.SavedCookie `json:"cookies"`
}

type setCookiesResult struct {
	Count int  `json:"count"`
	Set   bool `json:"set"`
}

type clearedField struct {
	Cleared bool `json:"cleared"`
}

type secretsField struct {
	Secrets []secretSummary `json:"secrets"`
}

type deletedField struct {
	Deleted string `json:"deleted"`
}

type saveStateResult struct {
	Path  string `json:"path"`
	Saved bool   `json:"saved"`
}

type skippedRecordsField struct {
	SkippedRecords int `json:"skippedRecords"`
}

type loadStateResult struct {
	Loaded         bool     `json:"loaded"`
	Path           string   `json:"path"`
	SkippedCookies int      `json:"skippedCookies"`
	SkippedOrigins []string `json:"skippedOrigins"`
}

type listStatesResult struct {
	Directory string      `json:"directory"`
	Files     []stateFile `json:"files"`
}

type showStateResult struct {
	State   *state.File `json:"state"`
	Summary string      `json:"summary"`
}

type renameStateResult struct {
	From    string `json:"from"`
	Renamed bool   `json:"renamed"`
	To      string `json:"to"`
}

type deletedCountField struct {
	Deleted int `json:"deleted"`
}

type cleanStatesResult struct {
	Cleaned   int    `json:"cleaned"`
	Days      uint16 `json:"days"`
	KeptCount int    `json:"keptCount"`
}

type setField struct {
	Set bool `json:"set"`
}

type dataField struct {
	Data map[string]string `json:"data"`
}

type storageResult struct {
	Key   string  `json:"key"`
	Value *string `json:"value"`
}
