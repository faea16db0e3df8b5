// Package requests finds, masks and prints the requests in a session's log.
package requests

import (
	"regexp"
	"sync"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

// Masking is the flag that shows credentials.
type Masking struct {
	Reveal bool `help:"Show cookies, tokens and passwords as they are"`
}

var _ contract.Effectful = (*Masking)(nil)

// MoreEffects implements contract.Effectful.
func (r Masking) MoreEffects() []cli.Effect { return cli.EffectIf(r.Reveal, cli.Secret) }

const sensitiveNames = `authorization|cookie|token|secret|passw(?:or)?d|api[-_]?key|session[-_]?id|signature|credential|csrf|xsrf`

var credentialPatterns = sync.OnceValue(func() [3]*regexp.Regexp {
	return [3]*regexp.Regexp{
		regexp.MustCompile(`(?i)` + sensitiveNames),
		regexp.MustCompile(`(?i)((?:^|[?&#])[^=&?#\s]*(?:` + sensitiveNames + `)[^=&\s]*=)[^&#\s]+`),
		regexp.MustCompile(`(?i)("[^"]*(?:` + sensitiveNames + `)[^"]*"\s*:\s*")(?:[^"\\]|\\.)+`),
	}
})

// Text hides the values of form, query and JSON fields whose names suggest a credential.
func (r Masking) Text(text string) string {
	if r.Reveal {
		return text
	}
	return credentialPatterns()[2].ReplaceAllString(credentialPatterns()[1].ReplaceAllString(text, "${1}***"), "${1}***")
}

// Exchange hides the credentials of a request and its response's headers.
func (r Masking) Exchange(exchange logs.Exchange) logs.Exchange {
	headers := func(given map[string]string) map[string]string {
		masked := map[string]string{}
		for name, value := range given {
			if masked[name] = r.Text(value); !r.Reveal && IsSensitive(name) {
				masked[name] = "***"
			}
		}
		return masked
	}
	if !r.Reveal {
		exchange.URL = shorten.WithoutUser(exchange.URL)
	}
	exchange.URL, exchange.Body = r.Text(exchange.URL), r.Text(exchange.Body)
	exchange.Headers, exchange.Response.Headers = headers(exchange.Headers), headers(exchange.Response.Headers)
	return exchange
}

// IsSensitive is true of a name that suggests a credential.
func IsSensitive(name string) bool { return credentialPatterns()[0].MatchString(name) }

var nestedCredentials = sync.OnceValue(func() [2]*regexp.Regexp {
	return [2]*regexp.Regexp{
		regexp.MustCompile(`(?i)("[\w-]*(?:` + sensitiveNames + `)[\w-]*(?:","|\\":\\"))[^"\\]+`),
		regexp.MustCompile(`(?i)((?:["?&])[\w-]*(?:` + sensitiveNames + `)[\w-]*=)[^&#"\s]+`),
	}
})

// Value is Text for a value spelled as JSON, where a name and its credential may also be neighbours in a list, or inside a string.
func (r Masking) Value(text string) string {
	if r.Reveal {
		return text
	}
	for _, pattern := range []*regexp.Regexp{credentialPatterns()[2], nestedCredentials()[0], nestedCredentials()[1]} {
		text = pattern.ReplaceAllString(text, "${1}***")
	}
	return text
}
