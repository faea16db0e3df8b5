package released_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
)

const exportSuffix = ".export"

// publicPackages returns the packages that another module can import, by their folder.
func publicPackages(t *testing.T) map[string]*types.Package {
	var paths []string
	for _, listed := range goList(t, module+"/...") {
		if folder, _ := listed.below(); listed.Name != "main" && !slices.Contains(strings.Split(folder, "/"), "internal") {
			paths = append(paths, listed.ImportPath)
		}
	}
	exports := map[string]string{}
	for _, listed := range goList(t, append([]string{"-export", "-deps"}, paths...)...) {
		exports[listed.ImportPath] = listed.Export
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	public := map[string]*types.Package{}
	for _, path := range paths {
		imported, err := compiled.Import(path)
		must(t, err)
		public[strings.TrimPrefix(path, module+"/")] = imported
	}
	return public
}

func recordAPI(t *testing.T, folder string) {
	for name, public := range publicPackages(t) {
		var data strings.Builder
		// An empty file set leaves out positions, and with them this machine's paths.
		must(t, gcexportdata.Write(&data, token.NewFileSet(), public))
		write(t, filepath.Join(folder, "api", name+exportSuffix), data.String())
	}
}

// foreignImports returns the packages of other modules that these mention. A release is read against them, so that
// what a toolchain changes, such as making json.RawMessage an alias, does not count as a change of ours.
func foreignImports(packages map[string]*types.Package) map[string]*types.Package {
	foreign := map[string]*types.Package{}
	for _, public := range packages {
		for _, imported := range public.Imports() {
			if !strings.HasPrefix(imported.Path(), module+"/") {
				foreign[imported.Path()] = imported
			}
		}
	}
	return foreign
}

// isPromised leaves out the page model, its script and the way that drivers feed it, which no user doc has shown.
func isPromised(pkg string, change apidiff.Change) bool {
	name, _, _ := strings.Cut(change.Message, ":")
	return pkg != "snapshot" && !slices.Contains([]string{"state.PageScript", "drivers.Frame.Reveal"}, pkg+"."+name)
}

func TestExportedNamesStayCompatible(t *testing.T) {
	present := publicPackages(t)
	eachRelease(t, func(t *testing.T, folder string) {
		stored, imports := os.DirFS(filepath.Join(folder, "api")), foreignImports(present)
		must(t, fs.WalkDir(stored, ".", func(path string, _ fs.DirEntry, err error) error {
			name, isExport := strings.CutSuffix(path, exportSuffix)
			if err != nil || !isExport {
				return err
			}
			if present[name] == nil {
				t.Errorf("package %s is gone", name)
				return nil
			}
			data := strings.NewReader(read(t, folder, "api", path))
			released, err := gcexportdata.Read(data, token.NewFileSet(), imports, module+"/"+name)
			if err != nil {
				return err
			}
			for _, change := range apidiff.Changes(released, present[name]).Changes {
				if !change.Compatible && isPromised(name, change) {
					t.Errorf("%s: %s", name, change.Message)
				}
			}
			return nil
		}))
	})
}
