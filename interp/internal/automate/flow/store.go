package flow

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
)

//go:embed bundled/*.js
var bundled embed.FS

var extensions = []string{stepsExtension, scriptExtension}

// nameOf returns the name of the flow that a file would hold.
func nameOf(file string) (name string, ok bool) {
	name = strings.TrimSuffix(file, filepath.Ext(file))
	return name, slices.Contains(extensions, filepath.Ext(file)) && config.CheckName(name) == nil && !strings.HasSuffix(name, ".spec")
}

type folder struct {
	path   string
	origin Origin
}

// folders returns where flows are looked for. The first that has a name wins, and installed and bundled ones come after all.
func folders(settings *config.Settings, ledger *Ledger) (all []folder) {
	project, own := projectFolder(settings), settings.DataDir("flows")
	if project != own {
		all = append(all, folder{project, InProject})
	}
	all = append(all, folder{own, Own})
	for _, link := range ledger.Links {
		all = append(all, folder{link, Linked})
	}
	return all
}

func projectFolder(settings *config.Settings) string {
	return filepath.Join(cmp.Or(settings.Workspace, settings.Dir), ".agent-browser", "flows")
}

// PathFor returns where a recording is saved. Under a workspace that is always the project's folder.
func PathFor(settings *config.Settings, name string, project bool) string {
	if project || settings.Workspace != "" {
		return filepath.Join(projectFolder(settings), name+stepsExtension)
	}
	return settings.DataDir("flows", name+stepsExtension)
}

// PathsOf lists the files that may hold a flow of the project's or the user's, in the order in which they count.
func PathsOf(settings *config.Settings, name string) (paths []string) {
	for _, project := range []bool{true, false} {
		for _, extension := range extensions {
			paths = append(paths, strings.TrimSuffix(PathFor(settings, name, project), stepsExtension)+extension)
		}
	}
	return paths
}

func unusable(path string, err error) *drivers.Error {
	return drivers.Errorf(codes.Usage, "a flow's file cannot be used").Quoting(fmt.Sprintf("%s: %v", path, err)).
		Try("correct the file; see help flow run")
}

func parseFrom(origin Origin, path string, data []byte) (*Flow, error) {
	name, _ := nameOf(filepath.Base(path))
	flow, err := Parse(name, path, data)
	if err != nil {
		return nil, unusable(path, err)
	}
	flow.Origin = origin
	return flow, nil
}

// Load finds a flow by name.
func Load(settings *config.Settings, name string) (*Flow, error) {
	if err := config.CheckName(name); err != nil {
		return nil, contract.AsFailure(err)
	}
	ledger, ledgerErr := ReadLedger(settings)
	found, err := load(settings, ledger, name)
	if drivers.CodeOf(err) == codes.NoSuchName {
		err = cmp.Or(ledgerErr, err)
	}
	return found, err
}

// Exists returns a function that reports whether a flow has a name.
func Exists(settings *config.Settings) func(name string) bool {
	return func(name string) bool {
		_, err := Load(settings, name)
		return drivers.CodeOf(err) != codes.NoSuchName
	}
}

// load refuses a project's flow that shadows another of its name, as the project's author may not be the user.
// It may shadow one of the user's own if it asks for no more access.
func load(settings *config.Settings, ledger *Ledger, name string) (*Flow, error) {
	all := folders(settings, ledger)
	found, err := firstIn(all, settings, ledger, name)
	if err != nil || found.Origin != InProject {
		return found, err
	}
	other, err := firstIn(all[1:], settings, ledger, name)
	mayShadow := err == nil && other.Origin == Own && other.Grant().Covers(found.Grant())
	if mayShadow || drivers.CodeOf(err) == codes.NoSuchName {
		return found, nil
	}
	return nil, drivers.Errorf(codes.Ambiguous, "the project has a flow with the name of another, %s, so neither was run", name).
		Quoting(found.Path).Try("run it from another folder, or rename the project's file if that is the one meant")
}

func firstIn(folders []folder, settings *config.Settings, ledger *Ledger, name string) (*Flow, error) {
	for _, folder := range folders {
		for _, extension := range extensions {
			path := filepath.Join(folder.path, name+extension)
			escapes := settings.Workspace != "" && !files.Inside(settings.Workspace, path) &&
				(folder.origin == InProject || !files.Inside(folder.path, path))
			if data, err := files.Read(path, chain.MaxLength); err == nil && !escapes {
				return parseFrom(folder.origin, path, data)
			} else if !escapes && !errors.Is(err, fs.ErrNotExist) {
				return nil, unusable(path, err)
			}
		}
	}
	if _, installed := ledger.Commands[name]; installed {
		return ledger.Load(name)
	}
	file := path.Join("bundled", name+scriptExtension)
	if data, err := bundled.ReadFile(file); err == nil {
		return parseFrom(Bundled, file, data)
	}
	return nil, drivers.Errorf(codes.NoSuchName, "there is no flow named %s", name).Try("flow list, or flow search WORDS")
}

// All returns the flows that can be read, and an error for each that cannot. The bundled ones are listed only if asked for.
func All(settings *config.Settings, withBundled bool) (flows []*Flow, broken []error) {
	ledger, ledgerErr := ReadLedger(settings)
	if ledgerErr != nil {
		broken = append(broken, ledgerErr)
	}
	var entries []fs.DirEntry
	if withBundled {
		entries, _ = bundled.ReadDir("bundled")
	}
	for _, folder := range folders(settings, ledger) {
		more, _ := os.ReadDir(folder.path)
		entries = append(entries, more...)
	}
	names := slices.Collect(maps.Keys(ledger.Commands))
	for _, entry := range entries {
		if name, isFlow := nameOf(entry.Name()); isFlow {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	flows = []*Flow{}
	for _, name := range slices.Compact(names) {
		if flow, err := load(settings, ledger, name); err != nil {
			broken = append(broken, err)
		} else {
			flows = append(flows, flow)
		}
	}
	return flows, broken
}
