package cli

import (
	"reflect"
	"sync"

	"github.com/alecthomas/kong"
)

// grammar is kong's model of one command: a model of all of them would take longer to build than most steps take.
type grammar struct {
	*kong.Kong
	of declaration
	// filled points to the struct that kong parses into. A step gets a copy, so Validate must not keep its receiver.
	filled any
}

// declaration is the Name and Command of a Spec.
type declaration struct {
	name    string
	command any
}

// spareGrammars keeps a grammar for each declaration that has been used, as building one is most of a parse.
var spareGrammars sync.Map

func (s *Spec) newGrammar() *grammar {
	filled := copyOf(s.Command)
	return &grammar{kong.Must(filled, kong.Name(s.Name), kong.NoDefaultHelp()), declaration{s.Name, s.Command}, filled}
}

func (s *Spec) borrowGrammar() *grammar {
	if spare, found := spareGrammars.LoadAndDelete(declaration{s.Name, s.Command}); found {
		return spare.(*grammar)
	}
	return s.newGrammar()
}

// giveBack wipes out what a parse has left in the grammar, and keeps it for the next.
func (g *grammar) giveBack() {
	reflect.ValueOf(g.filled).Elem().Set(reflect.ValueOf(g.of.command).Elem())
	for _, flag := range g.Model.Flags {
		flag.Set, flag.Active = false, false
	}
	for _, positional := range g.Model.Positional {
		positional.Set, positional.Active = false, false
	}
	spareGrammars.Store(g.of, g)
}

// copyOf takes and gives a pointer to a struct.
func copyOf(command any) any {
	copied := reflect.New(reflect.TypeOf(command).Elem())
	copied.Elem().Set(reflect.ValueOf(command).Elem())
	return copied.Interface()
}
