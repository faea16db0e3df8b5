package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/state"
)

const ledgerFormat = 1

// Ledger lists what a person has installed and linked. No step can write in its folder.
type Ledger struct {
	Format   int                     `json:"format"`
	Commands map[string]Installation `json:"commands"`
	Links    []string                `json:"links,omitempty"`
	folder   string
}

// Installation is one installed command, with the digest of the file that was approved.
type Installation struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
	Index  string `json:"index"`
	Grant  Grant  `json:"grant"`
}

// Grant is what a command may do.
type Grant struct {
	Sites allowlist.List `json:"sites"`
	// SiteParams and FileParams name the parameters through which a caller gives it a site or a file.
	SiteParams []string `json:"siteParams,omitempty"`
	FileParams []string `json:"fileParams,omitempty"`
	Writes     bool     `json:"writes"`
}

// Grant returns what the flow asks for. The default value of a site parameter counts among its own sites.
func (f *Flow) Grant() Grant {
	grant := Grant{Sites: slices.Clone(f.Sites), SiteParams: f.SiteParams, Writes: !f.OnlyReads()}
	for _, param := range f.Params {
		if param.Type == File {
			grant.FileParams = append(grant.FileParams, param.Name)
		}
		if param.Optional && param.Example != "" && slices.Contains(f.SiteParams, param.Name) {
			site, _ := allowlist.Parse(state.OriginOf(visit.CompleteURL(param.Example)))
			grant.Sites = append(grant.Sites, site...)
		}
	}
	return grant
}

// Covers reports whether other asks for nothing more.
func (g Grant) Covers(other Grant) bool {
	hasAll := func(granted, asked []string) bool {
		return !slices.ContainsFunc(asked, func(name string) bool { return !slices.Contains(granted, name) })
	}
	hasSites := len(other.Sites) == 0 || (len(g.Sites) > 0 && g.Sites.Covers(other.Sites))
	hasParams := hasAll(g.SiteParams, other.SiteParams) && hasAll(g.FileParams, other.FileParams)
	hasAccess := g.Writes || !other.Writes
	return hasSites && hasParams && hasAccess
}

// String is what a person is asked to approve.
func (g Grant) String() string {
	sites := slices.Clone(g.Sites)
	for _, name := range g.SiteParams {
		sites = append(sites, "whichever you give as --param "+name)
	}
	access := "read, with your logins"
	if g.Writes {
		access = "read and write, with your logins"
	}
	text := fmt.Sprintf("sites: %s; access: %s", strings.Join(sites, ", "), access)
	if len(g.FileParams) > 0 {
		text += "; files: whichever you give as --param " + strings.Join(g.FileParams, ", ")
	}
	return text
}

func ledgerPath(settings *config.Settings) string {
	return settings.DataDir("installed", "ledger.json")
}

// ReadLedger returns an empty ledger beside any error.
func ReadLedger(settings *config.Settings) (*Ledger, error) {
	empty := Ledger{Format: ledgerFormat, Commands: map[string]Installation{}, folder: settings.DataDir("installed")}
	ledger := Ledger{Commands: map[string]Installation{}, folder: empty.folder}
	path := ledgerPath(settings)
	data, err := files.Read(path, maxIndex)
	if errors.Is(err, fs.ErrNotExist) {
		return &empty, nil
	}
	damaged := func(err error) (*Ledger, error) {
		return &empty, drivers.Errorf(codes.FileError, "cannot use %s: %v", path, err).Try("mend it, or delete it and install again")
	}
	if err != nil {
		return damaged(err)
	}
	if err := json.Unmarshal([]byte(files.Text(data)), &ledger); err != nil {
		return damaged(err)
	}
	if ledger.Format != ledgerFormat || ledger.Commands == nil {
		return damaged(fmt.Errorf("it is not in format %d", ledgerFormat))
	}
	return &ledger, nil
}

// ChangeLedger saves the ledger unless change fails.
func ChangeLedger(settings *config.Settings, change func(*Ledger) error) error {
	return workspace.Update(ledgerPath(settings), func() ([]byte, error) {
		ledger, err := ReadLedger(settings)
		if err != nil {
			return nil, err
		}
		if err := change(ledger); err != nil {
			return nil, err
		}
		data, err := json.MarshalIndent(ledger, "", "  ")
		return append(data, '\n'), err
	})
}

// Find returns an installation.
func (l *Ledger) Find(name string) (Installation, error) {
	installed, found := l.Commands[name]
	if !found {
		return installed, drivers.Errorf(codes.NoSuchName, "no command named %s is installed", name).
			Try("flow verify, which lists those that are")
	}
	return installed, nil
}

func (l *Ledger) fileOf(installed Installation) string {
	return filepath.Join(l.folder, filepath.Base(installed.File))
}

// Load reads an installed command, and refuses it unless it is what was approved.
func (l *Ledger) Load(name string) (*Flow, error) {
	installed, err := l.Find(name)
	if err != nil {
		return nil, err
	}
	data, err := files.Read(l.fileOf(installed), chain.MaxLength)
	if err != nil || digest(data) != installed.SHA256 {
		return nil, drivers.Errorf(codes.GuardRefused, "the file of %s has changed since it was installed", name).
			Try("ask the person to run: agent-browser flow update %s", name)
	}
	return parseFrom(Installed, l.fileOf(installed), data)
}

// Add installs what an index has offered, in place of any command of its name.
func (l *Ledger) Add(offer Offer) error {
	installed := Installation{File: offer.Name + filepath.Ext(offer.Path), SHA256: digest(offer.data), Index: offer.Index,
		Grant: offer.Grant()}
	if err := workspace.WriteFile(l.fileOf(installed), 0o600, offer.data); err != nil {
		return err
	}
	if earlier, found := l.Commands[offer.Name]; found && earlier.File != installed.File {
		_ = os.Remove(l.fileOf(earlier))
	}
	l.Commands[offer.Name] = installed
	return nil
}

// Remove takes a command away.
func (l *Ledger) Remove(name string) error {
	installed, err := l.Find(name)
	if err == nil {
		delete(l.Commands, name)
		_ = os.Remove(l.fileOf(installed))
	}
	return err
}
