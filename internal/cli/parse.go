package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"

	"github.com/agentbrowser/agent-browser/internal/config"
)

// Parsed is a command with its arguments.
type Parsed struct {
	Command any
	// Globals are the global flags that stood among them, and Words is the step without those.
	Globals []config.Flag
	Words   []string
	Help    bool
	// Flags and Positionals are the command's own words apart, with each flag as --name=value.
	Flags, Positionals []string
}

// LooksLikeFlag is false for text such as "-5", "-" and "- first item".
func LooksLikeFlag(word string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(word, "-"), "=")
	name = strings.TrimPrefix(name, "-")
	if !strings.HasPrefix(word, "-") || name == "" {
		return false
	}
	startsWithLetter := name[0] < unicode.MaxASCII && unicode.IsLetter(rune(name[0]))
	isInvalid := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }
	return startsWithLetter && !strings.ContainsFunc(name, isInvalid)
}

// Parse reads the words that follow the command's name. The command's own flags come before global ones.
func (s *Spec) Parse(words []string) (Parsed, error) {
	if s.Instead != "" {
		return Parsed{}, &UsageError{Message: s.Name + " is a feature of Vercel's agent-browser that this one leaves out", Hint: s.Instead}
	}
	grammar := s.borrowGrammar()
	defer grammar.giveBack()
	parsed := Parsed{Words: strings.Fields(s.Name)}
	usage := func(format string, args ...any) (Parsed, error) {
		return parsed, &UsageError{Message: fmt.Sprintf(format, args...), Hint: s.Usage()}
	}
	var flags, positionals []string
	for len(words) > 0 {
		word, used := words[0], 1
		own := findFlag(grammar, word)
		switch {
		case word == "--":
			positionals, used = append(positionals, words[1:]...), len(words)
		case !LooksLikeFlag(word):
			positionals = append(positionals, word)
		case word == "--help" || word == "-h":
			parsed.Help = true
			return parsed, nil
		case own == nil && isSwitchCluster(grammar, word):
			flags = append(flags, word)
		case own == nil:
			global, used, err := config.TakeFlag(words, func(string) bool { return false })
			if err != nil {
				return usage("%v", err)
			}
			mayFollowCommand := strings.HasPrefix(word, "--") || word == "-p" || word == "-B"
			if used == 0 || !mayFollowCommand {
				return parsed, s.unknownFlag(grammar, word)
			}
			parsed.Globals, words = append(parsed.Globals, global), words[used:]
			continue
		default:
			_, value, joined := strings.Cut(word, "=")
			valueFollows := len(words) > 1 && len(positionals) > 0 && !LooksLikeFlag(words[1])
			if own.Tag.Has("bare") && !joined && !valueFollows {
				// Such a flag has a value only after the arguments, where the value cannot be taken for one of them.
				value, joined = own.Tag.Get("bare"), true
			}
			if !joined && !own.IsBool() {
				if len(words) == 1 {
					return usage("%s needs a value", word)
				}
				value, joined, used = words[1], true, 2
			}
			if flags = append(flags, "--"+own.Name); joined && value == "" && !own.IsBool() {
				flags = append(flags, "")
			} else if joined {
				flags[len(flags)-1] += "=" + value
			}
		}
		parsed.Words, words = append(parsed.Words, words[:used]...), words[used:]
	}
	slots := grammar.Model.Positional
	isVariadic := len(slots) > 0 && slots[len(slots)-1].IsSlice()
	if len(positionals) > len(slots) && !isVariadic {
		return usage("%s got %d arguments too many; quote text that has spaces", s.Name, len(positionals)-len(slots))
	}
	if _, err := grammar.Parse(slices.Concat(flags, []string{"--"}, positionals)); err != nil {
		return usage("%s", strings.TrimPrefix(err.Error(), s.Name+": "))
	}
	parsed.Command, parsed.Flags, parsed.Positionals = copyOf(grammar.filled), flags, positionals
	return parsed, nil
}

// Spell returns words that Parse reads as these flags and arguments, whatever the arguments look like.
func (s *Spec) Spell(flags, positionals []string) []string {
	if slices.ContainsFunc(positionals, func(word string) bool { return word == "--" || LooksLikeFlag(word) }) {
		return slices.Concat(strings.Fields(s.Name), flags, []string{"--"}, positionals)
	}
	return slices.Concat(strings.Fields(s.Name), positionals, flags)
}

func findFlag(grammar *grammar, word string) *kong.Flag {
	name, _, _ := strings.Cut(word, "=")
	for _, flag := range grammar.Model.Flags {
		isShort := flag.Short != 0 && name == "-"+string(flag.Short)
		isAlias := slices.Contains(flag.Aliases, strings.TrimPrefix(name, "--"))
		if name == "--"+flag.Name || isShort || isAlias {
			return flag
		}
	}
	return nil
}

func isSwitchCluster(grammar *grammar, word string) bool {
	return !strings.ContainsFunc(word[1:], func(letter rune) bool {
		flag := findFlag(grammar, "-"+string(letter))
		return flag == nil || !flag.IsBool()
	})
}

func (s *Spec) unknownFlag(grammar *grammar, word string) error {
	name, _, _ := strings.Cut(word, "=")
	hint := s.Usage() + " (put -- before text that starts with a dash)"
	if near := Nearest(name, flagNames(grammar)); near != "" && len(name) > 2 {
		hint = near
	}
	return &UsageError{Message: fmt.Sprintf("unknown flag %.60s", name), Hint: hint}
}

func flagNames(grammar *grammar) (names []string) {
	for _, flag := range grammar.Model.Flags {
		if !flag.Hidden {
			names = append(names, "--"+flag.Name)
		}
	}
	return append(names, GlobalFlagNames()...)
}

// GlobalFlagNames lists the global flags that are advertised.
func GlobalFlagNames() (names []string) {
	for _, field := range config.Fields() {
		if field.Flag != "" && field.Help() != "" {
			names = append(names, field.Flag)
		}
	}
	return names
}

// Complete lists what the last of the words, which may be empty, could become.
func (t Table) Complete(words []string) (choices []string) {
	partial := words[len(words)-1]
	_, before, _ := config.TakeLeadingFlags(words[:len(words)-1], t.IsVerb)
	spec, _ := t.Find(before)
	switch {
	case !strings.HasPrefix(partial, "-"):
		choices = t.Next(before)
	case spec != nil && spec.Instead == "":
		choices = flagNames(spec.newGrammar())
	default:
		choices = GlobalFlagNames()
	}
	return slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(choice, partial) })
}

// ExactlyOne reports whether one of the choices was made, and no other.
func ExactlyOne(choices ...bool) bool {
	return len(slices.DeleteFunc(choices, func(chosen bool) bool { return !chosen })) == 1
}
