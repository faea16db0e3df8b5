package flow

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
	"github.com/agentbrowser/agent-browser/state"
)

// Param is a parameter. Example is the value that it was recorded with or, if it is Optional, its default.
type Param struct {
	Name     string `json:"name"`
	Example  string `json:"example"`
	Type     Type   `json:"type,omitempty"`
	Optional bool   `json:"optional,omitempty"`
}

// Type is what a parameter's values must be. One that has none takes any text.
type Type string

// The types.
const (
	Text    Type = "text"
	Number  Type = "number"
	Integer Type = "integer"
	Boolean Type = "boolean"
	URL     Type = "url"
	File    Type = "file"
)

// IsNumeric reports whether the values are numbers.
func (t Type) IsNumeric() bool { return t == Number || t == Integer }

// CheckParamName accepts a name that can stand in {{name}}.
func CheckParamName(name string) error {
	if name == "" || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		return fmt.Errorf("the parameter name %q may have only letters, digits, - and _", shorten.To(name, 40))
	}
	return nil
}

// parseParam reads NAME [TYPE] [= EXAMPLE].
func parseParam(text string, optional bool) (Param, error) {
	declared, example, _ := strings.Cut(text, "=")
	words := append(strings.Fields(declared), "")
	param := Param{Name: words[0], Example: strings.TrimSpace(example), Optional: optional}
	if unquoted, err := strconv.Unquote(param.Example); err == nil {
		param.Example = unquoted
	}
	param.Type = Type(strings.ToLower(strings.TrimSpace(strings.Join(words[1:], " "))))
	if !slices.Contains([]Type{"", Text, Number, Integer, Boolean, URL, File}, param.Type) {
		return param, fmt.Errorf("the parameter %q has the type %q; write text, number, integer, boolean, url or file",
			shorten.To(param.Name, 40), shorten.To(string(param.Type), 40))
	}
	if optional && param.Type == File && param.Example != "" {
		return param, fmt.Errorf("the option %q is a file, so only the caller may give it a value", shorten.To(param.Name, 40))
	}
	return param, CheckParamName(param.Name)
}

func (p Param) usage() string {
	value := "…"
	if p.Type != "" && p.Type != Text {
		value = strings.ToUpper(string(p.Type))
	}
	if p.Optional {
		return fmt.Sprintf("[--param %s=%s]", p.Name, cmp.Or(p.Example, value))
	}
	return fmt.Sprintf("--param %s=%s", p.Name, value)
}

var wholeNumber = regexp.MustCompile(`^(-?\d+)(\.0+)?$`)

// normalize checks a value against the type, and returns its canonical form.
func (t Type) normalize(value string) (string, error) {
	switch t {
	case Number, Integer:
		number, err := spelling.Number(value)
		// A spreadsheet writes a long whole number with an exponent too, but has then dropped some of its digits.
		if scaled, bad := strconv.ParseFloat(value, 64); bad == nil && t == Number && strings.ContainsAny(value, "eE") {
			number, err = strconv.FormatFloat(scaled, 'f', -1, 64), nil
		}
		whole := wholeNumber.FindStringSubmatch(number)
		switch {
		case errors.Is(err, spelling.ErrAmbiguous):
			return "", errors.New("could be read in two ways; write it with a decimal point and no separators")
		case err != nil:
			return "", errors.New("is not a number")
		case t == Number:
			return number, nil
		case whole == nil:
			return "", errors.New("is not a whole number")
		}
		return whole[1], nil
	case Boolean:
		if on, known := spelling.Switch(value); known {
			return strconv.FormatBool(on), nil
		}
		return "", errors.New("is neither yes nor no")
	case URL:
		address := strings.TrimRight(visit.CompleteURL(value), "/")
		if _, err := allowlist.Parse(state.OriginOf(address)); err != nil || state.OriginOf(address) == "" || strings.Contains(address, "*") {
			return "", errors.New("is not a web address")
		}
		return address, nil
	}
	return value, nil
}

// Values are the parameters of one run.
type Values map[string]string

// Bind checks the given values against their types, and adds the defaults.
func (f *Flow) Bind(given Values) (Values, error) {
	values := Values{}
	for _, param := range f.Params {
		value, isGiven := given[param.Name]
		if !isGiven && !param.Optional {
			return nil, errors.New("the flow needs a value for each of its parameters")
		}
		isBlankNonText := value == "" && param.Type != "" && param.Type != Text
		if param.Optional && (!isGiven || isBlankNonText) {
			value = param.Example
		}
		if value != "" || !param.Optional {
			var err error
			if value, err = param.Type.normalize(value); err != nil {
				return nil, fmt.Errorf("the value of %s %w", param.Name, err)
			}
		}
		values[param.Name] = value
	}
	return values, nil
}

// typed returns the values as JavaScript gets them. An option that has none is left out.
func (f *Flow) typed(values Values) map[string]any {
	typed := map[string]any{}
	for _, param := range f.Params {
		switch value := values[param.Name]; {
		case value == "" && param.Optional:
		case param.Type.IsNumeric():
			typed[param.Name], _ = strconv.ParseFloat(value, 64)
		case param.Type == Boolean:
			typed[param.Name] = value == "true"
		default:
			typed[param.Name] = value
		}
	}
	return typed
}

// limits are what one run is held to.
func (f *Flow) limits(env *contract.Env, values Values) (limits contract.Limits, err error) {
	limits = contract.Limits{Sites: slices.Clone(f.Sites), ReadOnly: f.OnlyReads()}
	for _, name := range f.SiteParams {
		site, _ := allowlist.Parse(state.OriginOf(values[name]))
		limits.Sites = append(limits.Sites, site...)
	}
	// An empty list would allow every site.
	if len(limits.Sites) == 0 {
		return limits, f.UsageError("the flow needs the address of a site")
	}
	if f.Origin != Installed && f.Origin != Bundled {
		return limits, nil
	}
	limits.Files = []string{}
	for _, param := range f.Params {
		if param.Type == File && values[param.Name] != "" {
			path, err := env.Files().Path(values[param.Name])
			if err != nil {
				return limits, err
			}
			limits.Files = append(limits.Files, path)
		}
	}
	return limits, nil
}
