// Package locator reads and spells the targets of commands: refs such as @e3, and locators such as text=Save.
package locator

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/snapshot"
)

// Target names an element: a ref, or a locator whose parts each search within the last one's matches.
type Target struct {
	text  string
	Ref   int
	Parts []Part
	// Purpose is what a description is wanted for, as package describe has it.
	Purpose string
	// Element, if set, is what the target has been found to mean already.
	Element *snapshot.Element
}

// Part is one part of a locator.
type Part struct {
	// Kind is css, xpath, text, role, label, placeholder, alt, title or testid; or has or nth, which narrow
	// the matches so far; or frame, which enters the one match; or words, a description that stands alone; or list, the records
	// of one kind, which only extract asks for.
	Kind  string `json:"kind"`
	Value string `json:"value"`
	Name  string `json:"name,omitempty"`
	Exact bool   `json:"exact,omitempty"`
}

// Kinds are the prefixes that a part can have, as in text=Sign in.
var Kinds = []string{"css", "xpath", "text", "role", "label", "placeholder", "alt", "title", "testid", "has", "nth"}

// Parse reads a target.
func Parse(text string) (Target, error) {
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
	if description, described := strings.CutPrefix(text, "~"); described && !strings.HasPrefix(text, "~/") {
		if t.Parts = []Part{{Kind: "words", Value: strings.Trim(description, ` "`)}}; t.Parts[0].Value == "" {
			return errors.New("write some words after ~, in quotes if they have spaces: '~new issue'")
		}
		return nil
	}
	if strings.HasPrefix(text, "@") {
		return errors.New("a ref looks like @e3; take it from snapshot -i")
	}
	for _, spelled := range split(text) {
		part, err := parsePart(strings.TrimSpace(spelled))
		if err != nil {
			return err
		}
		t.Parts = append(t.Parts, part)
	}
	if narrows := []string{"frame", "has", "nth"}; slices.Contains(narrows, t.Parts[0].Kind) || t.Parts[len(t.Parts)-1].Kind == "frame" {
		return errors.New("has=, nth= and frame go between other parts, as in: role=row >> has=Tea >> role=button")
	}
	return nil
}

// split cuts at each >> that is outside double quotes.
func split(text string) (parts []string) {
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

func parsePart(text string) (Part, error) {
	kind, value, _ := strings.Cut(text, "=")
	switch {
	case text == "frame":
		return Part{Kind: "frame"}, nil
	case strings.HasPrefix(text, "//") || strings.HasPrefix(text, "(//"):
		kind, value = "xpath", text
	case !slices.Contains(Kinds, kind) || kind == text:
		kind, value = "css", text
	}
	part := Part{Kind: kind, Value: value}
	switch kind {
	case "css", "xpath":
	case "nth":
		if _, err := strconv.Atoi(value); err != nil {
			return part, errors.New("nth= takes a number, from 0")
		}
	case "role":
		if role, name, named := strings.Cut(value, "["); named {
			if !strings.HasPrefix(name, "name=") || !strings.HasSuffix(name, "]") {
				return part, errors.New(`write a role as role=button[name="Save"]`)
			}
			part.Value = role
			part.Name, part.Exact = unquote(name[len("name=") : len(name)-1])
		}
	default:
		part.Value, part.Exact = unquote(value)
	}
	if part.Value == "" {
		return part, errors.New("the target is empty; in PowerShell, quote a ref: '@e3'")
	}
	return part, nil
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

// Of makes a target of parts.
func Of(parts ...Part) Target {
	spelled := make([]string, len(parts))
	for i, part := range parts {
		spelled[i] = part.String()
	}
	return Target{text: strings.Join(spelled, " >> "), Parts: parts}
}

func (p Part) String() string {
	quote := func(text string) string {
		if p.Exact || p.Kind == "has" || p.Kind == "testid" {
			return strconv.Quote(text)
		}
		return strconv.Quote(text) + "i"
	}
	needsPrefix := strings.Contains(p.Value, "=") || p.Value == "frame" || refPattern().MatchString(p.Value)
	switch {
	case p.Kind == "frame":
		return "frame"
	case p.Kind == "words":
		return "~" + p.Value
	case p.Kind == "css" && !needsPrefix:
		return p.Value
	case p.Kind == "role" && p.Name != "":
		return fmt.Sprintf("role=%s[name=%s]", p.Value, quote(p.Name))
	case slices.Contains([]string{"css", "xpath", "nth", "role"}, p.Kind):
		return p.Kind + "=" + p.Value
	}
	return p.Kind + "=" + quote(p.Value)
}

// String returns the target as it was written.
func (t Target) String() string { return t.text }

// Description returns the words of a target such as ~new issue, or "".
func (t Target) Description() string {
	if len(t.Parts) == 1 && t.Parts[0].Kind == "words" {
		return t.Parts[0].Value
	}
	return ""
}

// Given is false for an optional target that was left out.
func (t Target) Given() bool { return t.text != "" }
