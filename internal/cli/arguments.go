package cli

import (
	"reflect"
	"strings"

	"github.com/alecthomas/kong"
)

// Argument describes a positional argument or a flag, for a caller that writes no command line.
type Argument struct {
	Name, Help string
	// Kind is string, number or boolean. Choices are the strings that it takes, if it takes only some.
	Kind           string
	Choices        []string
	List, Required bool
	// TakesPairs says that its values are written as NAME=VALUE.
	TakesPairs bool
	// Bare is the value of a flag that may also stand alone.
	Bare string
}

// Arguments returns the command's positional arguments and its flags.
func (s *Spec) Arguments() (positionals, flags []Argument) {
	grammar := s.newGrammar()
	for _, value := range grammar.Model.Positional {
		positionals = append(positionals, describe(value))
	}
	for _, flag := range grammar.Model.Flags {
		if !flag.Hidden {
			flags = append(flags, describe(flag.Value))
		}
	}
	return positionals, flags
}

func describe(value *kong.Value) Argument {
	argument := Argument{Name: value.Name, Help: value.Help, Kind: "string", List: value.IsSlice(), Required: value.Required,
		Bare: value.Tag.Get("bare"), TakesPairs: strings.Contains(value.Name+value.Tag.PlaceHolder, "=")}
	kind := value.Target.Type()
	if kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice {
		kind = kind.Elem()
	}
	switch zero := reflect.Zero(kind); {
	case value.IsBool():
		argument.Kind = "boolean"
	case zero.CanInt() || zero.CanUint() || zero.CanFloat():
		argument.Kind = "number"
	case value.Enum != "":
		argument.Choices = value.EnumSlice()
	}
	return argument
}
