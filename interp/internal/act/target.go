package act

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Target names an element: a ref, or a locator whose steps each search within the last one's matches.
type Target struct {
	text  string
	Ref   int
	Steps []Step
}

// Step is one part of a locator.
type Step struct {
	// Kind is css, xpath, text, role, label, placeholder, alt, title or testid; or has or nth, which narrow
	// the matches so far; or frame, which enters the one match.
	Kind  string `json:"kind"`
	Value string `json:"value"`
	Name  string `json:"name,omitempty"`
	Exact bool   `json:"exact,omitempty"`
}

// Kinds are the prefixes that a step can have, as in text=Sign in.
var Kinds = []string{"css", "xpath", "text", "role", "label", "placeholder", "alt", "title", "testid", "has", "nth"}

// ParseTarget reads a target.
func ParseTarget(text string) (Target, error) {
	var target Target
	err := target.UnmarshalText([]byte(text))
	return target, err
}

var refPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:@|ref=|@ref=)?e([1-9][0-9]{0,8})$`) })

// UnmarshalText lets kong fill in a Target.
func (t *Target) UnmarshalText(data []byte) error {
	text := strings.TrimSpace(string(data))
	*t = Target{text: string(data)}
	if match := refPattern().FindStringSubmatch(text); match != nil {
		t.Ref, _ = strconv.Atoi(match[1])
		return nil
	}
	if strings.HasPrefix(text, "@") {
		return errors.New("a ref looks like @e3; take it from snapshot -i")
	}
	for _, part := range splitSteps(text) {
		step, err := parseStep(strings.TrimSpace(part))
		if err != nil {
			return err
		}
		t.Steps = append(t.Steps, step)
	}
	if narrows := []string{"frame", "has", "nth"}; slices.Contains(narrows, t.Steps[0].Kind) || t.Steps[len(t.Steps)-1].Kind == "frame" {
		return errors.New("has=, nth= and frame go between other parts, as in: role=row >> has=Tea >> role=button")
	}
	return nil
}

// splitSteps cuts at each >> that is outside double quotes.
func splitSteps(text string) (parts []string) {
	start, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case !quoted && strings.HasPrefix(text[i:], " >> "):
			parts, start = append(parts, text[start:i]), i+4
			i += 3
		}
	}
	return append(parts, text[start:])
}

func parseStep(text string) (Step, error) {
	kind, value, _ := strings.Cut(text, "=")
	switch {
	case text == "frame":
		return Step{Kind: "frame"}, nil
	case strings.HasPrefix(text, "//") || strings.HasPrefix(text, "(//"):
		kind, value = "xpath", text
	case !slices.Contains(Kinds, kind) || kind == text:
		kind, value = "css", text
	}
	step := Step{Kind: kind, Value: value}
	switch kind {
	case "css", "xpath":
	case "nth":
		if _, err := strconv.Atoi(value); err != nil {
			return step, errors.New("nth= takes a number, from 0")
		}
	case "role":
		if role, name, named := strings.Cut(value, "["); named {
			if !strings.HasPrefix(name, "name=") || !strings.HasSuffix(name, "]") {
				return step, errors.New(`write a role as role=button[name="Save"]`)
			}
			step.Value = role
			step.Name, step.Exact = unquote(name[len("name=") : len(name)-1])
		}
	default:
		step.Value, step.Exact = unquote(value)
	}
	if step.Value == "" {
		return step, errors.New("the target is empty; in PowerShell, quote a ref: '@e3'")
	}
	return step, nil
}

// unquote reads "whole text, in this case", "any part, in any case"i, or a bare text, which is like the latter.
func unquote(text string) (value string, exact bool) {
	if len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\'' {
		return text[1 : len(text)-1], true
	}
	if quoted, loose := strings.CutSuffix(text, "i"); strings.HasPrefix(text, `"`) {
		if value, err := strconv.Unquote(quoted); err == nil {
			return value, !loose
		}
	}
	return text, false
}

// Locator makes a target of steps.
func Locator(steps ...Step) Target {
	parts := make([]string, len(steps))
	for i, step := range steps {
		parts[i] = step.String()
	}
	return Target{text: strings.Join(parts, " >> "), Steps: steps}
}

func (s Step) String() string {
	quote := func(text string) string {
		if s.Exact || s.Kind == "has" || s.Kind == "testid" {
			return strconv.Quote(text)
		}
		return strconv.Quote(text) + "i"
	}
	switch {
	case s.Kind == "frame":
		return "frame"
	case s.Kind == "css" && !strings.Contains(s.Value, "=") && s.Value != "frame" && !refPattern().MatchString(s.Value):
		return s.Value
	case s.Kind == "role" && s.Name != "":
		return fmt.Sprintf("role=%s[name=%s]", s.Value, quote(s.Name))
	case slices.Contains([]string{"css", "xpath", "nth", "role"}, s.Kind):
		return s.Kind + "=" + s.Value
	}
	return s.Kind + "=" + quote(s.Value)
}

// String returns the target as it was written.
func (t Target) String() string { return t.text }

// Given is false for an optional target that was left out.
func (t Target) Given() bool { return t.text != "" }
