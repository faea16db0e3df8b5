package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logins"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/state"
)

func stateCommands() cli.Table {
	logins, manages := cli.Effects(cli.File, cli.Secret), cli.Effects(cli.File)
	return cli.Table{
		{Name: "state save", Command: &saveState{}, Effects: logins, Summary: "Save cookies and storage, which hold the session's logins",
			Details: "The file is Playwright's storageState.", Examples: []string{"state save login.json"}},
		{Name: "state load", Command: &loadState{}, Effects: logins, Summary: "Load a saved state, without a request to any site",
			Examples: []string{"'state save login.json && state load login.json'"}},
		{Name: "state list", Command: &listStates{}, Effects: manages, Summary: "List the states that --restore has saved",
			Examples: []string{"state list"}},
		{Name: "state show", Command: &showState{}, Effects: logins, Summary: "Summarize a state, by name or path",
			Examples: []string{"'state save login.json && state show login.json'"}},
		{Name: "state rename", Command: &renameState{}, Effects: manages, Summary: "Rename a state that --restore has saved",
			Examples: []string{"state rename shop shop-old"}},
		{Name: "state clear", Command: &clearStates{}, Effects: manages, Summary: "Delete a state that --restore has saved, or all",
			Examples: []string{"state clear --all"}},
		{Name: "state clean", Command: &cleanStates{}, Effects: manages, Summary: "Delete the old ones",
			Examples: []string{"state clean --older-than 30"}},
	}
}

// domains is the flag that narrows a command to some sites.
type domains struct {
	Domain []string `placeholder:"HOST" help:"Only this host and those below it (repeatable)"`
}

func (d domains) list() (allowlist.List, error) {
	hosts, err := allowlist.Parse(strings.ReplaceAll(","+strings.Join(d.Domain, ","), ",.", ",")[1:])
	for i, host := range hosts {
		hosts[i] = "*." + strings.TrimPrefix(host, "*.")
	}
	if err != nil {
		return nil, contract.AsFailure(err)
	}
	return hosts, nil
}

type saveState struct {
	contract.InSession
	contract.KeepsToSites
	Path string `arg:""`
	domains
}

func (c *saveState) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	path, err := env.Files().StatePath(c.Path)
	hosts, invalid := c.list()
	if err = cmp.Or(err, invalid); err != nil {
		return output.Result{}, err
	}
	file, skipped, err := logins.Capture(ctx, env.Session, hosts)
	if err != nil {
		return output.Result{}, err
	}
	file = logins.Only(*file, env.Scope.Sites())
	sealed, err := logins.WriteState(path, env.Settings.EncryptionKey, secret.StoreOf(env.Settings), file)
	if err != nil {
		return output.Result{}, drivers.Errorf(codes.FileError, "cannot write %s: %v", path, err).Try("another path")
	}
	result := output.Success(saveStateResult{Saved: true, Path: path}, "Saved %s: %s", path, summarize(file))
	if sealed {
		result = result.Warn("It holds a stored secret, so only this installation can load it; for another, set AGENT_BROWSER_ENCRYPTION_KEY")
	}
	if skipped > 0 {
		result = result.With(skippedRecordsField{skipped}).
			Warn("%d IndexedDB records hold keys or blobs that no file can, and were left out", skipped)
	}
	return result, nil
}

func summarize(file *state.File) string {
	return fmt.Sprintf("%d cookies, %d origins", len(file.Cookies), len(file.Origins))
}

type loadState struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
	Path string `arg:""`
}

// statePath takes a path or else the name of a state that --restore has saved.
func statePath(env *contract.Env, given string) (string, error) {
	path, err := env.Files().StatePath(given)
	if _, missing := os.Stat(path); err == nil && missing != nil {
		if named, err := namedState(env, given); err == nil {
			return named, nil
		}
		if _, err := os.Stat(path + ".enc"); err == nil {
			return env.Files().StatePath(given + ".enc") // Vercel's agent-browser adds this to an encrypted file's name
		}
	}
	return path, err
}

// checkNamedStatesAllowed fails if a workspace is set and the folder of --restore lies outside it.
func checkNamedStatesAllowed(env *contract.Env) error {
	_, err := env.Files().StatePath(env.Settings.NamespaceDir("sessions"))
	return err
}

func namedState(env *contract.Env, name string) (string, error) {
	if err := checkNamedStatesAllowed(env); err != nil {
		return "", err
	}
	name = strings.TrimSuffix(name, ".json")
	path := env.Settings.NamespaceDir("sessions", name+".json")
	if _, err := os.Stat(path); err != nil || config.CheckName(name) != nil {
		return "", drivers.Errorf(codes.NoSuchName, "no saved state has this name").Try("state list")
	}
	return path, nil
}

func readState(env *contract.Env, given string) (string, *state.File, error) {
	path, err := statePath(env, given)
	if err != nil {
		return "", nil, err
	}
	file, err := logins.ReadState(path, env.Settings.EncryptionKey, secret.StoreOf(env.Settings))
	return path, file, err
}

func (c *loadState) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	path, file, err := readState(env, c.Path)
	if err != nil {
		return output.Result{}, err
	}
	loaded, err := logins.Load(ctx, env.Session, logins.Only(*file, env.Scope.Sites()))
	if err != nil {
		return output.Result{}, err
	}
	result := output.Success(loadStateResult{Loaded: true, Path: path, SkippedOrigins: loaded.SkippedOrigins(),
		SkippedCookies: len(file.Cookies) - loaded.Cookies},
		"Loaded %d cookies, %d origins", loaded.Cookies, loaded.Origins)
	for _, omission := range loaded.Omissions() {
		result = result.Warn("%s", omission)
	}
	return result, nil
}

func describeStateFile(path string) stateFile {
	data := stateFile{Filename: filepath.Base(path), Path: path}
	if info, err := os.Stat(path); err == nil {
		content, _ := os.ReadFile(path)
		data.Size, data.Modified, data.Encrypted = new(info.Size()), info.ModTime().Unix(), new(!json.Valid([]byte(files.Text(content))))
	}
	return data
}

func namedStates(env *contract.Env) (paths []string, err error) {
	if err := checkNamedStatesAllowed(env); err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(env.Settings.NamespaceDir("sessions"))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, env.Settings.NamespaceDir("sessions", entry.Name()))
		}
	}
	return paths, nil
}

type listStates struct{ contract.Offline }

func (listStates) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	paths, err := namedStates(env)
	if err != nil {
		return output.Result{}, err
	}
	list, lines := []stateFile{}, []string{}
	for _, path := range paths {
		entry := describeStateFile(path)
		list = append(list, entry)
		lines = append(lines, strings.TrimSuffix(filepath.Base(path), ".json")+"  "+time.Unix(entry.Modified, 0).Format(time.DateTime))
	}
	return output.OwnListing(listStatesResult{Files: list, Directory: env.Settings.NamespaceDir("sessions")}, lines, "no saved states"), nil
}

type showState struct {
	contract.Offline
	Name string `arg:""`
}

func (c *showState) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	path, file, err := readState(env, c.Name)
	if err != nil {
		return output.Result{}, err
	}
	sites := map[string]bool{}
	for _, cookie := range file.Cookies {
		sites[cookie.Domain] = true
	}
	for _, origin := range file.Origins {
		sites[origin.Origin] = true
	}
	result := output.Say(describeStateFile(path), "%s", summarize(file)).With(showStateResult{Summary: summarize(file), State: file})
	return result.Quote(strings.Join(slices.Sorted(maps.Keys(sites)), "\n")), nil
}

type renameState struct {
	contract.Offline
	Old string `arg:""`
	New string `arg:""`
}

func (c *renameState) Validate() error { return config.CheckName(c.New) }

func (c *renameState) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	from, err := namedState(env, c.Old)
	if err != nil {
		return output.Result{}, err
	}
	if _, err := namedState(env, c.New); err == nil {
		return output.Result{}, drivers.Errorf(codes.WrongState, "a saved state has the new name already").Try("state clear %s first", c.New)
	}
	to := filepath.Join(filepath.Dir(from), strings.TrimSuffix(c.New, ".json")+".json")
	return output.DoneUnless(renameStateResult{Renamed: true, From: from, To: to}, os.Rename(from, to))
}

type clearStates struct {
	contract.Offline
	Name string `arg:"" optional:""`
	All  bool   `short:"a" help:"Every one"`
}

func (c *clearStates) Validate() error {
	if !cli.ExactlyOne(c.Name != "", c.All) {
		return errors.New("give a name, or --all")
	}
	return nil
}

func (c *clearStates) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	paths, err := c.chosen(env)
	if err != nil {
		return output.Result{}, err
	}
	return deleteStates(deletedCountField{len(paths)}, paths)
}

func (c *clearStates) chosen(env *contract.Env) ([]string, error) {
	if c.All {
		return namedStates(env)
	}
	path, err := namedState(env, c.Name)
	return []string{path}, err
}

func deleteStates(data any, paths []string) (output.Result, error) {
	for _, path := range paths {
		if err := os.Remove(path); err != nil {
			return output.Result{}, err
		}
	}
	return output.Success(data, "Deleted %d", len(paths)), nil
}

type cleanStates struct {
	contract.Offline
	OlderThan uint16 `required:"" placeholder:"DAYS" help:"Those not saved for this long"`
}

func (c *cleanStates) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	all, err := namedStates(env)
	if err != nil {
		return output.Result{}, err
	}
	old := slices.DeleteFunc(slices.Clone(all), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || time.Since(info.ModTime()).Hours() < 24*float64(c.OlderThan)
	})
	return deleteStates(cleanStatesResult{Cleaned: len(old), KeptCount: len(all) - len(old), Days: c.OlderThan}, old)
}
