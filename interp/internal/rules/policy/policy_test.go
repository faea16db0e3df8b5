package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/config"
)

var commands = cli.Table{
	{Name: "click", Aliases: []string{"tap"}, Effects: []cli.Effect{cli.Interact}},
	{Name: "wait", Effects: []cli.Effect{cli.Read}},
	{Name: "state save", Categories: []string{"storage"}, Effects: []cli.Effect{cli.File, cli.Secret}},
	{Name: "close"},
}

func load(t *testing.T, confirm []string, files ...string) (Policy, error) {
	settings := &config.Settings{ConfirmActions: confirm}
	for _, text := range files {
		path := filepath.Join(t.TempDir(), "policy.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		settings.ActionPolicy = append(settings.ActionPolicy, path)
	}
	return Load(settings, commands)
}

// rulings judges a use of each command, and of `wait --fn`, whose argument adds an effect.
func rulings(policy Policy) (all [5]Ruling) {
	for i, spec := range commands {
		all[i] = policy.Judge(&spec, spec.Effects)
	}
	all[4] = policy.Judge(&commands[1], []cli.Effect{cli.Read, cli.Eval})
	return all
}

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		name, file string
		want       [5]Ruling // for click, wait, state save, close and wait --fn
	}{
		{"open by default", `{"$schema": "s", "default": "allow"}`, [...]Ruling{Allow, Allow, Allow, Allow, Allow}},
		{"closed to all that has an effect", `{"default": "deny"}`, [...]Ruling{Deny, Deny, Deny, Allow, Deny}},
		{"by effect", `{"deny": ["eval", "file"]}`, [...]Ruling{Allow, Allow, Deny, Allow, Deny}},
		{"by alias, verb and name", `{"deny": ["tap", "state", "close"]}`, [...]Ruling{Deny, Allow, Deny, Deny, Allow}},
		{"by category", `{"confirm": ["storage"]}`, [...]Ruling{Allow, Allow, Confirm, Allow, Allow}},
		{"a name allows only its declared effects", `{"allow": ["wait", "unknown"]}`, [...]Ruling{Deny, Allow, Deny, Allow, Deny}},
		{"every effect must be allowed", `{"allow": ["read", "eval", "file"]}`, [...]Ruling{Deny, Allow, Deny, Allow, Allow}},
		{"a default outranks the list", `{"default": "allow", "allow": ["wait"]}`, [...]Ruling{Allow, Allow, Allow, Allow, Allow}},
		{"confirming lists too", `{"allow": ["read"], "confirm": ["click", "eval"]}`, [...]Ruling{Confirm, Allow, Deny, Allow, Confirm}},
		{"deny wins", `{"allow": ["click"], "confirm": ["click"], "deny": ["interact"]}`, [...]Ruling{Deny, Deny, Deny, Allow, Deny}},
		{"loosely spelled", "\ufeff" + `{"Default": " ALLOW", "DENY": [" Click "]}`, [...]Ruling{Deny, Allow, Allow, Allow, Allow}},
	} {
		if policy, err := load(t, nil, c.file); err != nil || rulings(policy) != c.want {
			t.Errorf("%s: got %v, %v; want %v", c.name, rulings(policy), err, c.want)
		}
	}
}

func TestTheStrictestOfSeveralPoliciesCounts(t *testing.T) {
	files := []string{`{"deny": ["eval"]}`, `{"default": "allow", "allow": ["eval"], "confirm": ["click"]}`}
	for range 2 {
		policy, err := load(t, []string{"Wait"}, files...)
		if want := [...]Ruling{Confirm, Confirm, Allow, Allow, Deny}; err != nil || rulings(policy) != want {
			t.Errorf("%v: got %v, %v; want %v", files, rulings(policy), err, want)
		}
		slices.Reverse(files)
	}
}

func TestLoadRefusesWhatWouldGuardNothing(t *testing.T) {
	for file, want := range map[string]string{
		"": "no rule", `{"deny": []}`: "no rule", `{"default": "ask"}`: `"default" must be`, `{"deny": ["clik"]}`: `"clik" is not`,
		`{"confirm": ["evil"]}`: `"evil" is not`, `{"denny": ["eval"]}`: "denny", `{"deny": ["eval"], "Deny": []}`: "duplicate", "{": "EOF",
	} {
		_, err := load(t, nil, file)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "policy.json") {
			t.Errorf("%s: got %v, want %q and the path", file, err, want)
		}
	}
	if _, err := load(t, []string{"clik"}); err == nil || !strings.HasPrefix(err.Error(), `--confirm-actions: "clik"`) {
		t.Errorf("a mistyped flag: got %v", err)
	}
	if _, err := Load(&config.Settings{ActionPolicy: []string{filepath.Join(t.TempDir(), "missing")}}, commands); err == nil {
		t.Error("a missing file was passed over")
	}
}
