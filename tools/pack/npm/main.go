// Command npm turns goreleaser's builds in dist into npm packages in dist/npm. It runs at the root of the repository.
package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"

	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/skill"
)

const scope = "@agentbrowser/"

// manifest is a package.json.
type manifest map[string]any

// artifact is an entry of goreleaser's list.
type artifact struct{ Type, Name, Path, Goos, Goarch string }

func main() {
	if err := writePackages(); err != nil {
		log.Fatal(err)
	}
}

func writePackages() error {
	var artifacts []artifact
	if err := readJSON("dist/artifacts.json", &artifacts); err != nil {
		return err
	}
	systems := map[string]string{}
	for _, built := range artifacts {
		if built.Type == "Binary" {
			name, err := writeSystemPackage(built)
			if err != nil {
				return err
			}
			systems[scope+name] = host.Version
		}
	}
	return errors.Join(
		copyPackage("tools/pack/packages/npm", "agent-browser", systems),
		copyFile("README.md", "dist/npm/agent-browser/README.md", 0o644),
		copyPackage("tools/pack/packages/openclaw", "openclaw-agent-browser", systems),
		copyFile("cmd/agent-browser/internal/local/tool.txt", "dist/npm/openclaw-agent-browser/tool.txt", 0o644),
		os.CopyFS("dist/npm/openclaw-agent-browser/skills/"+skill.Name, skill.Files()),
	)
}

func writeSystemPackage(built artifact) (name string, err error) {
	system := map[string]string{"linux": "linux", "darwin": "darwin", "windows": "win32"}[built.Goos]
	processor := map[string]string{"amd64": "x64", "arm64": "arm64"}[built.Goarch]
	name = "agent-browser-" + system + "-" + processor
	return name, errors.Join(
		copyFile(built.Path, filepath.Join("dist/npm", name, "bin", built.Name), 0o755),
		finish(name, manifest{"name": scope + name, "description": "The agent-browser program for " + system + " on " + processor,
			"os": []string{system}, "cpu": []string{processor}, "preferUnplugged": true}),
	)
}

// copyPackage makes a package that depends on that of each system, of which npm installs the one that fits.
func copyPackage(source, name string, systems map[string]string) error {
	fields := manifest{"optionalDependencies": systems}
	return errors.Join(
		os.CopyFS(filepath.Join("dist/npm", name), os.DirFS(source)),
		readJSON(filepath.Join(source, "package.json"), &fields),
		finish(name, fields),
	)
}

// finish writes what every package has.
func finish(name string, fields manifest) error {
	maps.Copy(fields, manifest{"version": host.Version, "license": "MIT",
		"repository": manifest{"type": "git", "url": "git+https://github.com/agentbrowser/agent-browser.git"}})
	data, _ := json.MarshalIndent(fields, "", "  ")
	return errors.Join(
		files.Write(filepath.Join("dist/npm", name, "package.json"), append(data, '\n'), 0o644),
		copyFile("LICENSE", filepath.Join("dist/npm", name, "LICENSE"), 0o644),
	)
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func copyFile(from, to string, mode fs.FileMode) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, data, mode))
}
