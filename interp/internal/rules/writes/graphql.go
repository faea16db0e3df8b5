package writes

import (
	"regexp"
	"sync"
)

// token matches what GraphQL's grammar needs told apart here: a comment, a block string, a string, a name, or one other character.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`#[^\r\n]*|"""(?s:\\"""|.)*?"""|"(?:\\.|[^"\\\r\n])*"|\w+|[^\s,]`)
})

// onlyQueries reports whether a GraphQL document has nothing but queries and fragments.
func onlyQueries(document string) bool {
	depth, definitions, betweenDefinitions := 0, 0, true
	for _, word := range token().FindAllString(document, -1) {
		if word[0] == '#' {
			continue
		}
		startsQuery := word == "query" || word == "fragment" || word == "{"
		if betweenDefinitions && !startsQuery {
			return false
		}
		switch betweenDefinitions = false; word {
		case `"`:
			return false // a string that does not end
		case "{", "(":
			depth++
		case "}", ")":
			if depth--; depth < 0 {
				return false
			}
		}
		if word == "}" && depth == 0 {
			definitions, betweenDefinitions = definitions+1, true
		}
	}
	return definitions > 0 && betweenDefinitions
}
