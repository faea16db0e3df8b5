package scripting

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

// camelCase spells a command's or a flag's name as JavaScript does: get text is getText.
func camelCase(name string) string {
	return regexp.MustCompile(`[ =-].`).ReplaceAllStringFunc(name, func(found string) string { return strings.ToUpper(found[1:]) })
}

func kebabCase(name string) string {
	return strings.ToLower(regexp.MustCompile(`([a-z0-9])([A-Z])`).ReplaceAllString(name, "$1-$2"))
}

// isMember reports whether a script may call a command. Closing the session would end the script itself.
func isMember(spec *cli.Spec) bool {
	step, isStep := spec.Command.(contract.Command)
	_, isShorthand := spec.Command.(contract.Shorthand)
	return spec.Summary != "" && !spec.Outside && spec.Name != "js" && (isShorthand || isStep && !step.Traits().Closes)
}

// findMember returns the command that page.NAME stands for. Letter case does not matter.
func findMember(table cli.Table, name string) (*cli.Spec, error) {
	members := map[string]string{}
	var folded []string
	for i := range table {
		if spec := &table[i]; isMember(spec) {
			for _, spelled := range append([]string{spec.Name}, spec.Aliases...) {
				if strings.EqualFold(strings.NewReplacer(" ", "", "-", "").Replace(spelled), name) {
					return spec, nil
				}
			}
			member := camelCase(spec.Name)
			members[strings.ToLower(member)], folded = member, append(folded, strings.ToLower(member))
		}
	}
	near := cmp.Or(cli.Nearest("get"+name, folded), cli.Nearest(name, folded))
	if len(name) > 4 && strings.HasPrefix(name, "eval") {
		near = "eval"
	}
	failure := drivers.Errorf(codes.Usage, "page has no such member").Quoting(shorten.To(name, 60))
	if near == "" {
		return nil, failure.Try("help js")
	}
	return nil, failure.Try("page.%s; see help js", members[near])
}

// wordsOf spells a call as a step. Its arguments are the command's, in order, and a last object holds its flags.
func wordsOf(spec *cli.Spec, args []json.RawMessage) ([]string, error) {
	slots, own := spec.Arguments()
	var flags, positionals []string
	for i, arg := range args {
		var slot cli.Argument
		if len(slots) > 0 {
			slot = slots[min(i, len(slots)-1)]
		}
		takesPairs := slot.TakesPairs && i < len(slots)
		switch {
		case !isObject(arg) || takesPairs:
			if isNull(arg) && slot.Required && i < len(slots) {
				return nil, drivers.Errorf(codes.Usage, "the %s given to page.%s is undefined", slot.Name, camelCase(spec.Name)).
					Try("help js %s", camelCase(spec.Name))
			}
			positionals = append(positionals, texts(arg)...)
		case i < len(args)-1 || (i < len(slots) && slot.Required): // only an object in the last, optional place holds flags
			positionals = append(positionals, string(arg))
		default:
			flags = flagsOf(arg, own)
		}
	}
	return spec.Spell(flags, positionals), nil
}

func flagsOf(options json.RawMessage, own []cli.Argument) (flags []string) {
	for name, value := range fieldsOf(options) {
		// One that the command does not declare may be a global flag, such as timeout.
		flag := cli.Argument{Name: kebabCase(name), Kind: "boolean"}
		if index := slices.IndexFunc(own, func(a cli.Argument) bool { return strings.EqualFold(camelCase(a.Name), name) }); index >= 0 {
			flag = own[index]
		}
		switch isSwitch := flag.Kind == "boolean" || flag.Bare != ""; {
		case isSwitch && string(value) == "false":
		case isSwitch && string(value) == "true":
			flags = append(flags, strings.TrimSuffix("--"+flag.Name+"="+flag.Bare, "="))
		default:
			for _, text := range texts(value) {
				flags = append(flags, "--"+flag.Name+"="+text)
			}
		}
	}
	return flags
}

func isObject(value json.RawMessage) bool { return bytes.HasPrefix(value, []byte("{")) }

func isNull(value json.RawMessage) bool { return string(value) == "null" }

// texts spells a value as words: an array as its items, an object as NAME=VALUE pairs, and null as none.
func texts(value json.RawMessage) (words []string) {
	var text string
	var items []json.RawMessage
	switch {
	case isNull(value):
	case isObject(value):
		for name, field := range fieldsOf(value) {
			for _, text := range texts(field) {
				words = append(words, name+"="+text)
			}
		}
	case json.Unmarshal(value, &items) == nil:
		for _, item := range items {
			words = append(words, texts(item)...)
		}
	case json.Unmarshal(value, &text) == nil:
		words = []string{text}
	default:
		words = []string{string(value)}
	}
	return words
}

// fieldsOf yields an object's fields in the order in which they were written, which is that of a form or of columns.
func fieldsOf(object json.RawMessage) iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		decoder := json.NewDecoder(bytes.NewReader(object))
		for _, err := decoder.Token(); err == nil && decoder.More(); {
			var name json.Token
			var value json.RawMessage
			if name, err = decoder.Token(); err != nil || decoder.Decode(&value) != nil || !yield(fmt.Sprint(name), value) {
				return
			}
		}
	}
}
