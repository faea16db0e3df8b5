package flow

import (
	"encoding/json"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

func placeholder(name string) string { return "{{" + name + "}}" }

var placeholders = regexp.MustCompile(`\{\{([\w-]+)\}\}`)

// fillIn replaces the placeholders that have values. spell is told whether one starts the text.
func (v Values) fillIn(text string, spell func(value string, leads bool) string) string {
	leads := strings.HasPrefix(text, "{{")
	return placeholders.ReplaceAllStringFunc(text, func(found string) string {
		defer func() { leads = false }()
		if value, known := v[strings.Trim(found, "{}")]; known {
			return spell(value, leads)
		}
		return found
	})
}

func asWritten(value string, _ bool) string { return value }

func asLiteral(value string, _ bool) string { return string(output.Marshal(value)) }

func asPartOfURL(value string, leads bool) string {
	if leads {
		return value
	}
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

// substitute puts values into a step that is already parsed, so that a value is only ever text: it cannot become
// a flag, a step, a selector, script or another part of a URL.
func (f *Flow) substitute(step *contract.Step, values Values) error {
	changed := map[string]string{}
	for field, value := range contract.Arguments(step.Command) {
		put := func(text *string) {
			changed[*text] = f.fillInArgument(field, *text, values)
			*text = changed[*text]
		}
		switch argument := value.Addr().Interface().(type) {
		case *string:
			put(argument)
		case **string:
			if *argument != nil {
				put(*argument)
			}
		case *[]string:
			for i := range *argument {
				put(&(*argument)[i])
			}
		case *locator.Target:
			filled, err := values.fillInTarget(*argument)
			if err != nil {
				return err
			}
			changed[argument.String()], *argument = filled.String(), filled
		}
	}
	if hedger, ok := step.Command.(contract.WildcardUser); ok && slices.ContainsFunc(values.usedIn(step.Words...), needsEscaping) {
		hedger.TakeLiterally()
	}
	step.Words = respell(step, changed)
	return nil
}

// usedIn returns the values whose placeholders some texts have.
func (v Values) usedIn(texts ...string) (used []string) {
	for _, found := range placeholders.FindAllStringSubmatch(strings.Join(texts, " "), -1) {
		used = append(used, v[found[1]])
	}
	return used
}

func needsEscaping(value string) bool { return describe.Escape(value) != value }

func (f *Flow) fillInArgument(field reflect.StructField, text string, values Values) string {
	isBody := contract.BodyTag.On(field) && placeholders.FindString(text) != text
	switch {
	case contract.CodeTag.On(field):
		return values.fillIn(text, asLiteral)
	case isBody && json.Valid([]byte(placeholders.ReplaceAllString(text, "0"))):
		return f.fillInJSON(text, values)
	case isBody:
		return values.fillIn(text, func(value string, _ bool) string { return url.QueryEscape(value) })
	// In format 1, nothing is escaped in an address that a value starts.
	case contract.URLTag.On(field) && (f.Format > 1 || !strings.HasPrefix(text, "{{")):
		return values.fillIn(text, asPartOfURL)
	}
	return values.fillIn(text, asWritten)
}

var stringOrPlaceholder = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + placeholders.String())

// fillInJSON keeps a value inside its string. One that stands outside any becomes a JSON value of its parameter's type.
func (f *Flow) fillInJSON(text string, values Values) string {
	return stringOrPlaceholder.ReplaceAllStringFunc(text, func(found string) string {
		var inside string
		if json.Unmarshal([]byte(found), &inside) == nil {
			return string(output.Marshal(values.fillIn(inside, asWritten)))
		}
		return string(output.Marshal(f.typed(values)[strings.Trim(found, "{}")]))
	})
}

func (v Values) fillInTarget(target locator.Target) (locator.Target, error) {
	parts := slices.Clone(target.Parts)
	for i, part := range target.Parts {
		parts[i].Name, parts[i].Value = v.fillIn(part.Name, asWritten), v.fillIn(part.Value, asWritten)
		if part.Kind == "words" {
			parts[i].Value = v.fillIn(part.Value, func(value string, _ bool) string { return describe.Escape(value) })
		}
		if !holdsText(part) && parts[i].Value != part.Value {
			return target, drivers.Errorf(codes.Usage, "a parameter cannot stand in CSS or XPath").
				Try(`text="{{name}}", has="{{name}}" or role=link[name="{{name}}"]`)
		}
		nameEmptied, valueEmptied := part.Name != "" && parts[i].Name == "", part.Value != "" && parts[i].Value == ""
		if nameEmptied || valueEmptied {
			return target, drivers.Errorf(codes.Usage, "a parameter in a locator is empty").Try("give it a value")
		}
	}
	if slices.Equal(parts, target.Parts) {
		return target, nil
	}
	filled := locator.Of(parts...)
	filled.Purpose = target.Purpose
	return filled, nil
}

// respell returns a step's words with its arguments as they now are, which is how a recording keeps it.
func respell(step *contract.Step, changed map[string]string) []string {
	name := strings.Fields(step.Spec.Name)
	if !slices.ContainsFunc(step.Words, placeholders.MatchString) {
		return step.Words
	}
	parsed, _ := step.Spec.Parse(step.Words[len(name):])
	var flags, positionals []string
	for _, flag := range parsed.Flags {
		spelled, value, joined := strings.Cut(flag, "=")
		if now, known := changed[value]; joined && known {
			flag = spelled + "=" + now
		}
		flags = append(flags, flag)
	}
	for _, word := range parsed.Positionals {
		if now, known := changed[word]; known {
			word = now
		}
		positionals = append(positionals, word)
	}
	return step.Spec.Spell(flags, positionals)
}
