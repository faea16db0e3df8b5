package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
	"github.com/agentbrowser/agent-browser/interp/internal/page/webfetch"
)

const (
	indexFormat = 1
	// IndexFile is the name of a folder's index.
	IndexFile = "index.json"
	maxIndex  = 16 << 20
	// firstRelease is the first that can install, and so the oldest that an index names.
	firstRelease = "0.2.0"
)

// Index lists site commands that can be installed.
type Index struct {
	Format   int     `json:"index"`
	Commands []Entry `json:"commands"`
	// Source is the address or path of the index's file.
	Source string `json:"-"`
}

// Entry describes a command. What a person approves is read from the file itself.
type Entry struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Sites       []string `json:"sites"`
	Access      string   `json:"access"`
	// File is relative to the index.
	File       string `json:"file"`
	SHA256     string `json:"sha256"`
	MinVersion string `json:"minVersion"`
}

func isAddress(source string) bool { return strings.Contains(source, "://") }

func read(ctx context.Context, env *contract.Env, source string, limit int) ([]byte, error) {
	if isAddress(source) {
		return webfetch.Download(ctx, env, source, limit)
	}
	data, err := files.Read(source, limit)
	if err != nil {
		return nil, drivers.Errorf(codes.FileError, "cannot read the index or one of its files").Quoting(err.Error()).
			Try("check the path; flow index DIR writes a folder's index")
	}
	return data, nil
}

// OpenIndex reads the index at an address or path, which may be that of its folder.
func OpenIndex(ctx context.Context, env *contract.Env, source string) (*Index, error) {
	if !isAddress(source) {
		source = env.Settings.Abs(source)
	}
	switch address, _, _ := strings.Cut(source, "?"); {
	case strings.HasSuffix(strings.ToLower(address), ".json"):
	case isAddress(source):
		source = strings.TrimSuffix(source, "/") + "/" + IndexFile
	default:
		source = filepath.Join(source, IndexFile)
	}
	data, err := read(ctx, env, source, maxIndex)
	if err != nil {
		return nil, err
	}
	index := &Index{Source: source}
	if err = json.Unmarshal([]byte(files.Text(data)), index); err == nil && index.Format != indexFormat {
		err = fmt.Errorf(`it lacks "index": %d, so it is no index or is for a later release`, indexFormat)
	}
	if err != nil {
		return nil, drivers.Errorf(codes.BadValue, "the index cannot be used").Quoting(fmt.Sprintf("%s: %v", shorten.WithoutUser(source), err)).
			Try("flow index DIR writes one")
	}
	return index, nil
}

// Find returns the entry for a name.
func (i *Index) Find(name string) (Entry, bool) {
	if at := slices.IndexFunc(i.Commands, func(entry Entry) bool { return entry.Name == name }); at >= 0 {
		return i.Commands[at], true
	}
	return Entry{}, false
}

// Offer is a command whose file has been fetched and checked, and that awaits approval.
type Offer struct {
	*Flow
	Index string
	data  []byte
}

// Digest is the SHA-256 of the offer's file.
func (o Offer) Digest() string { return digest(o.data) }

// Fetch gets a command's file, and refuses one that is not what the index says.
func (i *Index) Fetch(ctx context.Context, env *contract.Env, name string) (Offer, error) {
	entry, found := i.Find(name)
	if !found {
		return Offer{}, drivers.Errorf(codes.NoSuchName, "the index has no command named %s", name).Try("flow search WORDS")
	}
	if err := checkVersion(cmp.Or(entry.MinVersion, firstRelease)); err != nil {
		return Offer{}, drivers.Errorf(codes.VersionMismatch, "%s cannot be installed", name).Quoting(err.Error()).Try("a later release")
	}
	source, err := i.locate(entry.File)
	if err != nil {
		return Offer{}, drivers.Errorf(codes.GuardRefused, "%s cannot be installed: %v", name, err).Try("tell the index's author")
	}
	data, err := read(ctx, env, source, chain.MaxLength)
	if err != nil {
		return Offer{}, err
	}
	if !strings.EqualFold(digest(data), entry.SHA256) {
		return Offer{}, drivers.Errorf(codes.GuardRefused, "the file of %s does not have the digest that its index gives", name).
			Try("if the change is meant, its author runs flow index DIR again")
	}
	flow, err := parseFrom(Installed, name+path.Ext(entry.File), data)
	return Offer{Flow: flow, Index: i.Source, data: data}, err
}

func (i *Index) locate(file string) (string, error) {
	if !filepath.IsLocal(file) || strings.ContainsAny(file, `:\`) || !slices.Contains(extensions, path.Ext(file)) {
		return "", errors.New("its file must be a .ab or .js file beside or below the index")
	}
	if !isAddress(i.Source) {
		return filepath.Join(filepath.Dir(i.Source), file), nil
	}
	base, err := url.Parse(i.Source)
	if err != nil {
		return "", err
	}
	return base.ResolveReference(&url.URL{Path: file}).String(), nil
}

// WriteIndex lists the commands of a folder in its index.json. It writes nothing if one cannot be used.
func WriteIndex(folder string) (written string, count int, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", 0, drivers.Errorf(codes.FileError, "cannot read the folder: %v", err).Try("check the path")
	}
	index := Index{Format: indexFormat}
	for _, file := range entries {
		name, isFlow := nameOf(file.Name())
		if !isFlow || !file.Type().IsRegular() {
			continue
		}
		path := filepath.Join(folder, file.Name())
		data, err := files.Read(path, chain.MaxLength)
		if _, twice := index.Find(name); twice {
			err = errors.New("another file has this name")
		}
		if err != nil {
			return "", 0, unusable(path, err)
		}
		flow, err := parseFrom(Linked, path, data)
		if err != nil {
			return "", 0, err
		}
		index.Commands = append(index.Commands, Entry{Name: name, Description: flow.Description, Sites: flow.siteNames(), Access: flow.Access,
			File: file.Name(), SHA256: digest(data), MinVersion: cmp.Or(flow.Requires, firstRelease)})
	}
	if len(index.Commands) == 0 {
		return "", 0, drivers.Errorf(codes.FileError, "the folder has no .ab or .js file").Try("the folder that holds the commands")
	}
	data, _ := json.MarshalIndent(index, "", "  ")
	written = filepath.Join(folder, IndexFile)
	return written, len(index.Commands), workspace.WriteFile(written, 0o644, append(data, '\n'))
}
