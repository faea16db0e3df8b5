package flow

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/state"
)

// parametrize puts placeholders for the parameters' values into one word of a step.
func parametrize(step *contract.Step, index int, params []Param, used map[string]bool) string {
	word := step.Words[index]
	mark := func(text string, spell func(string) string) string {
		for _, param := range params {
			marked := replaceWhole(text, spell(param.Example), placeholder(param.Name))
			used[param.Name], text = used[param.Name] || marked != text, marked
		}
		return text
	}
	asIs := func(text string) string { return text }
	for _, target := range step.Targets() {
		if target.String() != word {
			continue
		}
		steps := slices.Clone(target.Parts)
		for i, part := range steps {
			if steps[i].Name = mark(part.Name, asIs); holdsText(part) {
				steps[i].Value = mark(part.Value, asIs)
			}
		}
		if slices.Equal(steps, target.Parts) {
			return word
		}
		return locator.Of(steps...).String()
	}
	tagged := func(tag contract.Tag) bool { return slices.Contains(step.Tagged(tag), word) }
	switch origin := state.OriginOf(word); {
	case cli.LooksLikeFlag(word) && !tagged(contract.TypedTag), tagged(contract.LiteralTag):
		return word
	case tagged(contract.PatternTag):
		// How a site spells a value in its addresses is not known, so any will do.
		for _, param := range params {
			word = origin + replaceWhole(strings.TrimPrefix(word, origin), param.Example, "*")
		}
		return word
	case origin != "" && tagged(contract.URLTag) && !slices.ContainsFunc(params, func(p Param) bool { return p.Example == word }):
		return origin + mark(mark(mark(strings.TrimPrefix(word, origin), url.QueryEscape), url.PathEscape), asIs)
	}
	return mark(word, asIs)
}

func holdsText(step locator.Part) bool {
	return !slices.Contains([]string{"css", "xpath", "role", "nth", "frame"}, step.Kind)
}

// replaceWhole replaces old where it is not part of a longer word or of a placeholder.
func replaceWhole(text, old, with string) string {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '{' || r == '}' }
	var replaced strings.Builder
	for {
		before, after, found := strings.Cut(text, old)
		if replaced.WriteString(before); !found || old == "" {
			return replaced.String() + after
		}
		if inWord(utf8.DecodeLastRuneInString(replaced.String())) || inWord(utf8.DecodeRuneInString(after)) {
			replaced.WriteString(old)
		} else {
			replaced.WriteString(with)
		}
		text = after
	}
}
