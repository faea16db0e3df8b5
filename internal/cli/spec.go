// Package cli turns command declarations into parsing, help, the reference and completion.
package cli

import (
	"fmt"
	"slices"
	"strings"
)

// Spec declares a command.
type Spec struct {
	// Name is one or more words.
	Name    string
	Aliases []string
	Group   string
	Summary string
	// Details follows the summary in the command's own help.
	Details  string
	Examples []string
	// Effects are what policy judges the command by; Categories are its names in a policy of Vercel's agent-browser.
	Effects    []Effect
	Categories []string
	// Outside refuses the command inside a command string, script or MCP call.
	Outside bool
	// Instead marks a command of Vercel's agent-browser that we leave out, and says what to use.
	Instead string
	// Command is a pointer to the kong-tagged struct of its arguments, which each use copies.
	Command any
}

// Effect is a kind of thing that a command does.
type Effect string

// The effects.
const (
	Read     Effect = "read"
	Interact Effect = "interact"
	Navigate Effect = "navigate"
	Eval     Effect = "eval"
	File     Effect = "file"
	Secret   Effect = "secret"
	// Write belongs to no command: a policy applies it to each request that may change something at a site.
	Write Effect = "write"
)

// AllEffects lists every effect.
func AllEffects() []Effect { return []Effect{Read, Interact, Navigate, Eval, File, Secret, Write} }

// Effects lists effects.
func Effects(list ...Effect) []Effect { return list }

// EffectIf is for an effect that only some arguments add.
func EffectIf(applies bool, effect Effect) []Effect {
	if applies {
		return Effects(effect)
	}
	return nil
}

// Table is a set of commands, in the order of help.
type Table []Spec

// Group sets the group of each command.
func Group(name string, specs ...Spec) Table {
	for i := range specs {
		specs[i].Group = name
	}
	return specs
}

// AllWith gives each command an effect, beside any that its row names.
func AllWith(effect Effect, table Table) Table {
	for i := range table {
		table[i].Effects = append(Effects(effect), table[i].Effects...)
	}
	return table
}

// belongsTo reports whether one of the command's names is prefix or starts with its words.
func (s *Spec) belongsTo(prefix string) bool {
	starts := func(name string) bool {
		rest, found := strings.CutPrefix(name, prefix)
		return found && (rest == "" || rest[0] == ' ')
	}
	return starts(s.Name) || slices.ContainsFunc(s.Aliases, starts)
}

// Find returns the command with the longest name that words start with, and the words after it.
func (t Table) Find(words []string) (*Spec, []string) {
	for length := min(3, len(words)); length > 0; length-- {
		name := strings.Join(words[:length], " ")
		if strings.Count(name, " ") != length-1 {
			continue
		}
		for i := range t {
			if t[i].Name == name || slices.Contains(t[i].Aliases, name) {
				return &t[i], words[length:]
			}
		}
	}
	return nil, words
}

// Family returns the commands whose name is prefix or starts with its words.
func (t Table) Family(prefix string) (family Table) {
	for i := range t {
		if t[i].belongsTo(prefix) {
			family = append(family, t[i])
		}
	}
	return family
}

// IsVerb reports whether a command's name starts with this word.
func (t Table) IsVerb(word string) bool { return len(t.Family(word)) > 0 }

// Next lists the words that can follow the start of a command's name.
func (t Table) Next(words []string) (next []string) {
	if len(words) > 0 {
		t = t.Family(words[0])
	}
	for _, spec := range t {
		parts := strings.Fields(spec.Name)
		continuesWords := len(parts) > len(words) && slices.Equal(parts[:len(words)], words)
		if spec.Summary != "" && continuesWords && !slices.Contains(next, parts[len(words)]) {
			next = append(next, parts[len(words)])
		}
	}
	return next
}

// Unknown explains why words name no command.
func (t Table) Unknown(words []string) error {
	known := 0
	for known < len(words) && len(t.Next(words[:known+1])) > 0 {
		known++
	}
	choices := t.Next(words[:known])
	if known < len(words) {
		if near := Nearest(words[known], choices); near != "" {
			return &UsageError{Message: fmt.Sprintf("unknown command %.60q", strings.Join(words[:known+1], " ")),
				Hint: strings.Join(append(words[:known:known], near), " ")}
		}
	}
	if known == 0 {
		return &UsageError{Message: fmt.Sprintf("unknown command %.60q", words[0]), Hint: "help"}
	}
	start := strings.Join(words[:known], " ")
	return &UsageError{Message: start + " needs a subcommand", Hint: start + " " + strings.Join(choices, "|")}
}

// UsageError is a fault in how a command was written.
type UsageError struct{ Message, Hint string }

func (e *UsageError) Error() string { return e.Message }

// Nearest returns the choice that a mistyped word most likely meant, or "".
func Nearest(word string, choices []string) (nearest string) {
	best := min(3, len(word)/3+1) + 1
	for _, choice := range choices {
		if len(word) > len(choice)+3 {
			continue
		}
		if d := distance(strings.ToLower(word), choice); d < best {
			nearest, best = choice, d
		}
	}
	return nearest
}

func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
