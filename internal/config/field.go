package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
)

// Field describes one setting. Flag, Variable and Key are "" where it has no such spelling.
type Field struct {
	Name, Flag, Variable, Key string
	index                     int
	tag                       reflect.StructTag
	kind                      reflect.Kind
}

// Fields lists the settings in the order of their declaration.
var Fields = sync.OnceValue(func() (fields []Field) {
	for declared := range reflect.TypeFor[Settings]().Fields() {
		name := cmp.Or(declared.Tag.Get("name"), kebab(declared.Name))
		if name == "-" || !declared.IsExported() {
			continue
		}
		spelling := func(tag, prefix, usual string) string {
			if given := cmp.Or(declared.Tag.Get(tag), usual); given != "-" {
				return prefix + given
			}
			return ""
		}
		fields = append(fields, Field{
			Name: name, Flag: spelling("flag", "--", name), Key: spelling("key", "", camel(name)),
			Variable: spelling("env", "AGENT_BROWSER_", strings.ToUpper(strings.ReplaceAll(name, "-", "_"))),
			index:    declared.Index[0], tag: declared.Tag, kind: declared.Type.Kind(),
		})
	}
	return fields
})

func kebab(name string) string {
	var words strings.Builder
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) {
			words.WriteByte('-')
		}
		words.WriteRune(unicode.ToLower(letter))
	}
	return words.String()
}

func camel(name string) string {
	words := strings.Split(name, "-")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

// Is reports whether the setting has a trait; see Settings.
func (f Field) Is(trait string) bool { return slices.Contains(strings.Fields(f.tag.Get("is")), trait) }

// Help describes the setting, and is empty for one that is not advertised.
func (f Field) Help() string { return f.tag.Get("help") }

// Arg names the flag's value.
func (f Field) Arg() string { return f.tag.Get("arg") }

func (f Field) in(s *Settings) reflect.Value { return reflect.ValueOf(s).Elem().Field(f.index) }

// LaunchConflict returns the flag of a launch setting that s gives another value than running has, or "".
func (s *Settings) LaunchConflict(running *Settings) string {
	for _, field := range Fields() {
		isGivenForLaunch := s.given[field.Name] > 0 && field.Name != "driver" && field.Is("launch")
		if isGivenForLaunch && !reflect.DeepEqual(field.in(s).Interface(), field.in(running).Interface()) {
			return field.Flag
		}
	}
	return ""
}

// parse turns the texts that one source gives for a setting into its value. Paths resolve from dir.
func (f Field) parse(s *Settings, texts []string, dir string) (any, error) {
	text := ""
	if len(texts) > 0 {
		text = texts[len(texts)-1]
	}
	switch f.in(s).Interface().(type) {
	case bool:
		return parseBool(text)
	case int:
		number, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || number < 0 {
			return nil, errors.New("it takes a whole number")
		}
		return number, nil
	case time.Duration:
		return parseDuration(strings.TrimSpace(text))
	case allowlist.List:
		return allowlist.Parse(strings.Join(texts, ","))
	case Headers:
		return ParseHeaders(text)
	case []string:
		return f.parseList(s, texts, dir), nil
	}
	if choices := strings.Fields(f.tag.Get("enum")); len(choices) > 0 {
		if text = strings.ToLower(strings.TrimSpace(text)); !slices.Contains(choices, text) {
			return nil, fmt.Errorf("only %s is supported", strings.Join(choices, " or "))
		}
	}
	// A bare word names a program on the PATH, or a browser's own profile.
	takesNameOrPath := f.Name == "executable-path" || f.Name == "profile"
	looksLikePath := strings.ContainsAny(text, `/\`) || strings.HasPrefix(text, ".")
	isPath := f.Is("path") || takesNameOrPath && looksLikePath
	if text != "" && isPath {
		return s.absFrom(dir, text), nil
	}
	return text, nil
}

func (f Field) parseList(s *Settings, texts []string, dir string) (list []string) {
	for _, text := range texts {
		separators := strings.NewReplacer(",", "\n")
		if f.Name == "args" {
			separators = strings.NewReplacer(",--", "\n--", ", --", "\n--") // a switch's own value may hold commas
		}
		for item := range strings.SplitSeq(separators.Replace(text), "\n") {
			if item = strings.TrimSpace(item); item != "" && f.Is("path") && !strings.Contains(item, "://") {
				list = append(list, s.absFrom(dir, item))
			} else if item != "" {
				list = append(list, item)
			}
		}
	}
	return list
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "1", "true", "yes", "on":
		return true, nil
	case "0", "false", "no", "off":
		return false, nil
	}
	return false, errors.New("it takes true or false")
}

func parseDuration(text string) (time.Duration, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text += "ms"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, errors.New("it takes milliseconds, or a time such as 10s")
	}
	return duration, nil
}

// ParseHeaders reads a JSON object of valid HTTP headers. Its errors quote no value.
func ParseHeaders(text string) (Headers, error) {
	var headers Headers
	if json.Unmarshal([]byte(text), &headers) != nil {
		return nil, errors.New(`it takes a JSON object of strings, such as {"X-Key": "abc"}`)
	}
	for name, value := range headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("the header %q has a character that headers cannot hold", name)
		}
	}
	return headers, nil
}

// Sibling returns settings for another session like a running one: the same browser and the same allowlist.
func (s *Settings) Sibling(name string, running *Settings) *Settings {
	sibling := *s
	sibling.Session, sibling.Restore, sibling.SessionName = name, "", ""
	if running != nil {
		sibling.AllowedDomains, sibling.CDPHeaders = running.AllowedDomains, running.CDPHeaders
		for _, field := range Fields() {
			if field.Is("launch") {
				field.in(&sibling).Set(field.in(running))
			}
		}
	}
	return &sibling
}
