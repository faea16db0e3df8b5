// Package skill embeds the Agent Skill that teaches agent-browser, and installs it for the agents on a machine.
package skill

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Name is the skill's, and that of its folder.
const Name = "agent-browser"

//go:embed agent-browser
var embedded embed.FS

// Files is SKILL.md and its references.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, Name)
	return files
}

// Target is a folder of skills, and the agent that reads it.
type Target struct{ Agent, Dir string }

// Path is where our skill goes.
func (t Target) Path() string { return filepath.Join(t.Dir, Name) }

// Found reports whether the agent is on this machine.
func (t Target) Found() bool {
	_, err := os.Stat(filepath.Dir(t.Dir))
	return err == nil
}

// Targets lists the agents that we know, found or not, and then any other that has a skills folder.
// root is the user's home, or a project with getenv nil.
func Targets(root string, getenv func(string) string) (targets []Target) {
	for _, agent := range []string{"agents", "claude", "codex", "gemini", "cursor", "copilot", "qwen", "openclaw", "opencode"} {
		folder := filepath.Join(root, "."+agent)
		if variable := map[string]string{"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"}[agent]; getenv != nil && variable != "" {
			folder = cmp.Or(getenv(variable), folder)
		} else if getenv != nil && agent == "opencode" {
			folder = filepath.Join(root, ".config", agent)
		}
		targets = append(targets, Target{agent, filepath.Join(folder, "skills")})
	}
	hidden, _ := fs.Glob(os.DirFS(root), ".*/skills")
	configured, _ := fs.Glob(os.DirFS(root), ".config/*/skills")
	for _, found := range append(hidden, configured...) {
		other := Target{strings.TrimPrefix(path.Base(path.Dir(found)), "."), filepath.Join(root, found)}
		known := slices.ContainsFunc(targets, func(t Target) bool { return t.Agent == other.Agent || t.Dir == other.Dir })
		info, err := os.Stat(other.Dir)
		isFolder := err == nil && info.IsDir()
		if isFolder && !known && other.Agent != Name {
			targets = append(targets, other)
		}
	}
	return targets
}

// Status is what stands at a skill's path.
type Status string

// Only a skill that is Current or Outdated is ours to replace.
const (
	Absent   Status = "not installed"
	Current  Status = "current"
	Outdated Status = "outdated"
	Edited   Status = "edited"
	Foreign  Status = "not ours"
)

// receipt holds the digest of the files as we wrote them.
const receipt = ".installed"

func digest(files fs.FS) string {
	sum := sha256.New()
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // a file that cannot be read just changes the digest
		}
		if name != receipt && entry.Name() != ".DS_Store" {
			data, _ := fs.ReadFile(files, name)
			fmt.Fprintf(sum, "%s %d\n%s", name, len(data), data)
		}
		return nil
	})
	return hex.EncodeToString(sum.Sum(nil))
}

// StatusOf examines a skill's folder, or the one that it links to.
func StatusOf(folder string) Status {
	if _, err := os.Lstat(folder); err != nil {
		return Absent
	}
	written, err := os.ReadFile(filepath.Join(folder, receipt))
	switch {
	case err != nil:
		return Foreign
	case string(written) != digest(os.DirFS(folder)):
		return Edited
	case string(written) != digest(Files()):
		return Outdated
	}
	return Current
}

// Write puts the skill in a folder, in place of whatever is there. With linkTo, the folder is a link to that copy.
func Write(folder, linkTo string) error {
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(folder), ".agent-browser-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	draft := filepath.Join(staging, Name)
	if err := writeDraft(draft, linkTo); err != nil {
		return err
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	return os.Rename(draft, folder)
}
func writeDraft(draft, linkTo string) error {
	if linkTo != "" {
		return os.Symlink(linkTo, draft)
	}
	if err := os.CopyFS(draft, Files()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(draft, receipt), []byte(digest(Files())), 0o644)
}
