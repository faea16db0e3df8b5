package config

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/machine"
)

// source is where a value came from. The operator controls the user's file and the variables; the rest may have
// been written by a model or a cloned repository.
type source int

const (
	fromUserFile source = iota + 1
	fromProjectFile
	fromVariable
	fromFlag
	fromStep
)

// layer is what one source says, by setting.
type layer struct {
	source source
	values map[string][]string
	// dir is where its relative paths start, and spell names a setting as this source does.
	dir   string
	spell func(Field) string
}

const maxConfigSize = 1 << 20

// Load resolves the settings of a call that has these flags outside any command string.
func Load(dir string, env []string, flags []Flag) (*Settings, error) {
	settings := defaults()
	s := &settings
	s.Dir, s.Env = dir, env
	variables := s.variables()

	operatorFile, required := s.DataDir("config.json"), false
	if chosen := variables.values["config"]; chosen != nil {
		operatorFile, required = s.Abs(chosen[0]), true
	}
	user, err := s.readFile(operatorFile, fromUserFile, required)
	if err != nil {
		return nil, err
	}
	layers := []layer{user}
	flagged := flagLayer(flags, fromFlag, dir)
	if chosen := flagged.values["config"]; chosen != nil {
		// A file that a flag chooses is trusted no more than a flag, and does not displace the operator's guards.
		file, err := s.readFile(s.Abs(chosen[0]), fromFlag, true)
		if err != nil {
			return nil, err
		}
		if !user.sets(guards) && !variables.sets(confining) {
			clear(user.values)
		}
		maps.DeleteFunc(file.values, func(name string, _ []string) bool { return variables.values[name] != nil })
		layers = append(layers, variables, file)
	} else if required {
		layers = append(layers, variables)
	} else {
		project, err := s.readFile(filepath.Join(dir, "agent-browser.json"), fromProjectFile, false)
		s.ProjectFault = err
		layers = append(layers, project, variables)
	}
	for _, next := range append(layers, flagged) {
		if next.source == fromProjectFile {
			s.applyProject(next)
		} else if err := s.apply(next); err != nil {
			return nil, err
		}
	}
	if err := s.validate(); err != nil {
		return nil, err
	}
	return s, nil
}

// ForStep returns the settings with the flags of one step of a command string, script or MCP call.
func (s *Settings) ForStep(flags []Flag) (*Settings, error) {
	if len(flags) == 0 {
		return s, nil
	}
	for _, flag := range flags {
		if flag.Field.Is("outside") {
			return nil, &GuardError{fmt.Sprintf("%s is refused inside a command string, script or MCP call; "+
				"put it outside: agent-browser %[1]s … 'COMMANDS'", flag.Field.Flag)}
		}
	}
	step := *s
	step.given = maps.Clone(s.given)
	if err := step.apply(flagLayer(flags, fromStep, s.Dir)); err != nil {
		return nil, err
	}
	return &step, step.validate()
}

func (s *Settings) variables() layer {
	ours := machine.This(s.Env).Only("AGENT_BROWSER_")
	found := layer{source: fromVariable, values: map[string][]string{}, dir: s.Dir, spell: func(f Field) string { return f.Variable }}
	for _, field := range Fields() {
		if value := ours.Getenv(field.Variable); value != "" {
			found.values[field.Name] = []string{value}
		}
	}
	return found
}

func flagLayer(flags []Flag, from source, dir string) layer {
	found := layer{source: from, values: map[string][]string{}, dir: dir, spell: func(f Field) string { return f.Flag }}
	for _, flag := range flags {
		found.values[flag.Field.Name] = append(found.values[flag.Field.Name], flag.Value)
	}
	return found
}

func (s *Settings) readFile(path string, from source, required bool) (layer, error) {
	found := layer{source: from, values: map[string][]string{}, dir: s.Dir,
		spell: func(f Field) string { return fmt.Sprintf("%q in %s", f.Key, path) }}
	data, err := files.Read(path, maxConfigSize)
	if errors.Is(err, fs.ErrNotExist) && !required {
		return found, nil
	}
	var entries map[string]json.RawMessage
	if text := strings.TrimSpace(files.Text(data)); err == nil && text != "" {
		err = json.Unmarshal([]byte(text), &entries)
	}
	if err != nil {
		return found, fmt.Errorf("cannot use the config file %s: %w", path, err)
	}
	s.ConfigFiles = append(s.ConfigFiles, path)

	loose := strings.NewReplacer("-", "", "_", "", " ", "")
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		index := slices.IndexFunc(Fields(), func(f Field) bool { return f.Key != "" && strings.EqualFold(f.Key, loose.Replace(key)) })
		switch {
		case key == "$schema" || string(entries[key]) == "null":
		case index < 0:
			s.warn(from, fmt.Sprintf("%s: unknown key %q ignored", path, key))
		case from == fromProjectFile && !Fields()[index].Is("project"):
			s.warn(from, fmt.Sprintf("%s: %q ignored; only ~/.agent-browser/config.json or --config may set it", path, key))
		default:
			found.values[Fields()[index].Name] = jsonTexts(entries[key])
		}
	}
	return found, nil
}

// jsonTexts spells a JSON value as a flag would: a list as its strings, an object or number as it stands.
func jsonTexts(value json.RawMessage) []string {
	var text string
	var list []string
	if json.Unmarshal(value, &text) == nil {
		return []string{text}
	}
	if json.Unmarshal(value, &list) == nil {
		return list
	}
	return []string{string(value)}
}

// applyProject takes all of the project's file or, if it has a fault, none of it.
func (s *Settings) applyProject(project layer) {
	if len(project.values) == 0 {
		return
	}
	tried := *s
	tried.given = maps.Clone(s.given)
	fault := cmp.Or(s.ProjectFault, tried.apply(project))
	if fault == nil && s.validate() == nil {
		fault = tried.validate()
	}
	if s.ProjectFault = fault; fault == nil {
		*s = tried
	}
}

func (s *Settings) warn(from source, text string) {
	if from == fromProjectFile {
		s.ProjectWarnings = append(s.ProjectWarnings, text)
	} else {
		s.Warnings = append(s.Warnings, text)
	}
}

func (s *Settings) apply(next layer) error {
	if len(next.values) == 0 {
		return nil
	}
	before := *s
	before.given = maps.Clone(s.given)
	for _, field := range Fields() {
		texts, set := next.values[field.Name]
		if !set {
			continue
		}
		value, err := field.parse(s, texts, next.dir)
		if err != nil {
			return fmt.Errorf("%s: %w", next.spell(field), err)
		}
		if field.Is("absent") && !reflect.ValueOf(value).IsZero() {
			return fmt.Errorf("%s is a feature of Vercel's agent-browser that this one leaves out; drop it", next.spell(field))
		}
		if list, ok := value.(allowlist.List); ok && len(list) == 0 && len(s.AllowedDomains) == 0 {
			s.Warnings = append(s.Warnings, next.spell(field)+" is empty, so every host is allowed")
		}
		if field.Is("adds") {
			if next.source < fromFlag && len(value.([]string)) > 0 {
				s.operatorPolicy = true
			}
			value = slices.Concat(field.in(s).Interface().([]string), value.([]string))
		}
		spelled := next.spell(field)
		if field.Name == "bare" {
			field, value = fieldNamed("content-boundaries"), !value.(bool)
		}
		if err := before.permits(field, value, next.source, spelled); err != nil {
			if next.source != fromProjectFile {
				return err
			}
			s.warn(next.source, err.Error())
			continue
		}
		field.in(s).Set(reflect.ValueOf(value))
		// A project file that tightens the operator's limit does not make the limit its own.
		if next.source != fromProjectFile || s.given[field.Name] == 0 {
			s.given[field.Name] = next.source
		}
	}
	return nil
}

func fieldNamed(name string) Field {
	return Fields()[slices.IndexFunc(Fields(), func(f Field) bool { return f.Name == name })]
}

func (s *Settings) validate() error {
	if err := CheckName(s.Session); err != nil {
		return fmt.Errorf("session: %w", err)
	}
	for _, name := range []string{s.Namespace, s.RestoreName()} {
		if err := CheckName(name); err != nil && name != "" {
			return err
		}
	}
	remotes := 0
	for _, chosen := range []bool{s.CDP != "", s.AutoConnect, s.Grid != "", s.PlaywrightServer != ""} {
		if chosen {
			remotes++
		}
	}
	key, err := hex.DecodeString(s.EncryptionKey)
	switch {
	case remotes > 1:
		return errors.New("give only one of --cdp, --auto-connect, --grid and --playwright-server")
	case s.GridCapabilities != "" && json.Unmarshal([]byte(s.GridCapabilities), new(map[string]any)) != nil:
		return errors.New("--grid-capabilities takes a JSON object")
	case s.EncryptionKey != "" && (err != nil || len(key) != 32):
		return errors.New("AGENT_BROWSER_ENCRYPTION_KEY must be 64 hex digits; make one with: openssl rand -hex 32")
	case s.Timeout == 0 || s.ChainTimeout == 0 || s.MaxOutput == 0:
		return errors.New("a timeout or output limit must be above 0")
	case !httpguts.ValidHeaderFieldValue(s.UserAgent):
		return errors.New("the user agent has a line break or control character, which a header cannot hold")
	case s.ScreenshotQuality > 100:
		return errors.New("--screenshot-quality takes 0 to 100")
	case s.Home() == "":
		return errors.New("HOME is not set")
	}
	_, _, err = s.upstreamProxy()
	return err
}

// CheckName accepts a name that is safe in a file name: that of a session, state, secret or flow.
func CheckName(name string) error {
	isInvalid := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	}
	badLength := name == "" || len(name) > 128
	badStart := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "-")
	if badLength || badStart || strings.ContainsFunc(name, isInvalid) {
		return fmt.Errorf("the name %.140q must have 1 to 128 letters, digits, dots, hyphens or underscores, and start with no dot or hyphen",
			name)
	}
	return nil
}

// Fallback is enough settings to print an error with, when the real ones cannot be resolved.
func Fallback(env, args []string) *Settings {
	s := defaults()
	s.Env = env
	asked, _ := parseBool(s.Getenv("AGENT_BROWSER_JSON"))
	s.JSON = asked || slices.Contains(args, "--json")
	return &s
}
