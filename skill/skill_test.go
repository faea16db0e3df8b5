package skill_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/agentbrowser/agent-browser/skill"
)

func TestAnEditedSkillIsToldFromOurs(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "skills", skill.Name)
	check := func(after string, err error, want skill.Status) {
		t.Helper()
		if got := skill.StatusOf(folder); err != nil || got != want {
			t.Fatalf("after %s: got %q, want %q: %v", after, got, want, err)
		}
	}
	put := func(name string) error { return os.WriteFile(filepath.Join(folder, name), []byte("mine"), 0o600) }
	check("nothing", nil, skill.Absent)
	check("another's skill", errors.Join(os.MkdirAll(folder, 0o700), put("notes.md")), skill.Foreign)
	check("writing", skill.Write(folder, ""), skill.Current)
	check("a look in the Finder", put(".DS_Store"), skill.Current)
	check("adding a file", put("notes.md"), skill.Edited)
	check("writing again", skill.Write(folder, ""), skill.Current)
	if beside, _ := os.ReadDir(filepath.Dir(folder)); len(beside) != 1 {
		t.Errorf("writing left %v", beside)
	}
}

func TestTargetsFollowVariablesAndFindUnknownAgents(t *testing.T) {
	home, moved := t.TempDir(), t.TempDir()
	for _, folder := range []string{".cursor", ".newcomer/skills", ".agent-browser/skills"} {
		if err := os.MkdirAll(filepath.Join(home, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	var found []string
	for _, target := range skill.Targets(home, func(name string) string { return map[string]string{"CODEX_HOME": moved}[name] }) {
		if target.Found() {
			found = append(found, target.Path())
		}
	}
	var want []string
	for _, agent := range []string{moved, filepath.Join(home, ".cursor"), filepath.Join(home, ".newcomer")} {
		want = append(want, filepath.Join(agent, "skills", skill.Name))
	}
	if !slices.Equal(found, want) {
		t.Errorf("got %q, want %q", found, want)
	}
}
