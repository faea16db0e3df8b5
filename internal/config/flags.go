package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Flag is a global flag as it was given.
type Flag struct {
	Field Field
	Value string
}

var shortFlags = map[string]string{"-s": "--session", "-B": "--brief", "-p": "--provider", "-v": "--verbose", "-q": "--quiet"}

// TakeFlag reads a global flag from the start of words, and returns how many words it used: none if there is
// no such flag. isCommand keeps a flag with an optional value from taking the command for it.
func TakeFlag(words []string, isCommand func(string) bool) (Flag, int, error) {
	name, value, joined := strings.Cut(words[0], "=")
	if long, ok := shortFlags[name]; ok {
		name = long
	}
	index := slices.IndexFunc(Fields(), func(f Field) bool { return f.Flag == name && name != "" })
	if index < 0 {
		return Flag{}, 0, nil
	}
	field, next := Fields()[index], ""
	if len(words) > 1 {
		next = words[1]
	}
	switch {
	case joined:
		return Flag{field, value}, 1, nil
	case field.kind == reflect.Bool && next != "true" && next != "false":
		return Flag{field, "true"}, 1, nil
	case field.Name == "restore" && (CheckName(next) != nil || isCommand(next)):
		return Flag{field, "true"}, 1, nil
	case len(words) == 1:
		return Flag{}, 0, fmt.Errorf("%s needs a value", name)
	}
	return Flag{field, next}, 2, nil
}

// TakeLeadingFlags reads global flags until another word comes, and returns the words from there on.
func TakeLeadingFlags(words []string, isCommand func(string) bool) (flags []Flag, rest []string, err error) {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		flag, used, err := TakeFlag(words, isCommand)
		if used == 0 {
			return flags, words, err
		}
		flags, words = append(flags, flag), words[used:]
	}
	return flags, words, nil
}

// SplitCommandLine is TakeLeadingFlags for a whole command line, whose last word may be a command string that
// itself starts like a flag, as in '-s=work open a.com'.
func SplitCommandLine(args []string, isCommand func(string) bool) (flags []Flag, rest []string, err error) {
	flags, rest, err = TakeLeadingFlags(args, isCommand)
	last := len(args) - 1
	tookAll := err == nil && len(rest) == 0 && last >= 0
	if tookAll && strings.HasPrefix(args[last], "-") && strings.Contains(args[last], " ") {
		return flags[:len(flags)-1], args[last:], nil
	}
	return flags, rest, err
}
