package writes

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/glob"
)

// Addresses are endpoints that the operator marks as read-only or as sign-ins. Each is HOST/PATH, in which * stands for any text,
// and may end in ?NAME=VALUE for fields that the request must have, in its address or its body.
type Addresses []string

// Has reports whether a request goes to one of them.
func (list Addresses) Has(request drivers.Request) bool {
	address, err := url.Parse(request.URL)
	return err == nil && slices.ContainsFunc(list, func(pattern string) bool {
		place, wanted, _ := strings.Cut(pattern, "?")
		return isAt(address, place) && (wanted == "" || hasFields(slices.Concat(pairsOf(address.RawQuery), Fields(request)), pairsOf(wanted)))
	})
}

func isAt(address *url.URL, place string) bool {
	if scheme, rest, isGiven := strings.Cut(place, "://"); isGiven {
		if place = rest; !strings.EqualFold(scheme, address.Scheme) {
			return false
		}
	}
	wantedHost, wantedPath, _ := strings.Cut(place, "/")
	wantedHost, host := strings.ToLower(wantedHost), strings.ToLower(address.Host)
	isOnHost := matches(wantedHost, host) || matches(wantedHost, strings.TrimSuffix(host, ":"+address.Port()))
	return isOnHost && matches(path.Clean("/"+wantedPath), path.Clean("/"+address.Path))
}

// hasFields requires every field of a wanted name to match, as servers differ on which duplicate they take.
func hasFields(fields, wanted []Field) bool {
	return !slices.ContainsFunc(wanted, func(want Field) bool {
		named := slices.DeleteFunc(slices.Clone(fields), func(field Field) bool { return field.Name != want.Name })
		return len(named) == 0 || slices.ContainsFunc(named, func(field Field) bool { return !matches(want.Value, field.Value) })
	})
}

func matches(pattern, text string) bool {
	return pattern == text || strings.Contains(pattern, "*") && glob.Compile(pattern).MatchString(text)
}
