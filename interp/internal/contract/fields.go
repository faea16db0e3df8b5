package contract

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// Arguments yields the settable fields of a command's struct, those of embedded structs included.
func Arguments(command Command) iter.Seq2[reflect.StructField, reflect.Value] {
	return func(yield func(reflect.StructField, reflect.Value) bool) {
		value := reflect.ValueOf(command).Elem()
		for _, field := range argumentFields(value.Type()) {
			if !yield(field, value.FieldByIndex(field.Index)) {
				return
			}
		}
	}
}

// fieldsByType spares each observer of a step the search.
var fieldsByType sync.Map

func argumentFields(command reflect.Type) []reflect.StructField {
	fields, known := fieldsByType.Load(command)
	if !known {
		fields = slices.DeleteFunc(reflect.VisibleFields(command), func(f reflect.StructField) bool { return !f.IsExported() || f.Anonymous })
		fieldsByType.Store(command, fields)
	}
	return fields.([]reflect.StructField)
}

// Targets returns the targets that the step was given.
func (s *Step) Targets() (targets []*locator.Target) {
	for _, value := range Arguments(s.Command) {
		if target, ok := value.Addr().Interface().(*locator.Target); ok && target.Given() {
			targets = append(targets, target)
		}
	}
	return targets
}

// Tag is a struct tag that says what kind of text an argument is, as in `arg:"" typed:""`.
type Tag string

// The tags.
const (
	// TypedTag is text for the page, which is never echoed or logged.
	TypedTag Tag = "typed"
	// CodeTag is JavaScript, so a flow's value goes into it as a JSON string.
	CodeTag Tag = "code"
	// URLTag is an address, so a flow's value goes into it escaped.
	URLTag Tag = "url"
	// BodyTag is a request's body, so a flow's value goes into it as part of a JSON string, or of a form.
	BodyTag Tag = "body"
	// PatternTag is a pattern for addresses, in which a recorded value becomes *.
	PatternTag Tag = "pattern"
	// LiteralTag is recorded as it was written, even if a parameter's value occurs in it.
	LiteralTag Tag = "literal"
)

// On reports whether a field has the tag.
func (t Tag) On(field reflect.StructField) bool {
	_, has := field.Tag.Lookup(string(t))
	return has
}

// Tagged returns the texts that the step was given for the arguments with a tag.
func (s *Step) Tagged(tag Tag) (texts []string) {
	for field, value := range Arguments(s.Command) {
		if !tag.On(field) || value.IsZero() {
			continue
		}
		if list, isList := value.Interface().([]string); isList {
			texts = append(texts, list...)
		} else {
			texts = append(texts, fmt.Sprint(reflect.Indirect(value).Interface()))
		}
	}
	return texts
}

// Effects are those that the command declares, and those that its arguments add.
func (s *Step) Effects() []cli.Effect {
	if more, ok := s.Command.(Effectful); ok {
		return slices.Concat(s.Spec.Effects, more.MoreEffects())
	}
	return s.Spec.Effects
}

// Typed returns the texts that the step gives to the page.
func (s *Step) Typed() []string { return s.Tagged(TypedTag) }

// Entered is Typed, and the options that the step chooses.
func (s *Step) Entered() []string {
	if chooser, ok := s.Command.(Chooser); ok {
		return slices.Concat(s.Typed(), chooser.Choices())
	}
	return s.Typed()
}

// Describe spells the step briefly, without what it types.
func (s *Step) Describe() string {
	words := slices.Clone(s.Words[:min(len(s.Words), 8)])
	for i, word := range words {
		if i > 0 && slices.ContainsFunc(s.Typed(), func(text string) bool { return word == text || strings.HasSuffix(word, "="+text) }) {
			words[i] = "..."
		} else if runes := []rune(shorten.WithoutUser(word)); len(runes) > 100 {
			words[i] = string(runes[:100]) + "..."
		} else {
			words[i] = string(runes)
		}
	}
	return chain.Join(words...)
}
