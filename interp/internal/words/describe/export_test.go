package describe

import (
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/snapshot"
)

// IsAllowedStandIn is true of what may be taken for a control that is not there: one that the vocabulary has for the same, a
// field that has the words in its label, or the same control in a record whose name only goes on, as "Dune Messiah" does for "Dune".
func IsAllowedStandIn(item *snapshot.Item, words string, purpose Purpose) bool {
	key := wordingOf(words).key()
	if item.InRecord && strings.HasPrefix(item.Name, words+" ") && slices.ContainsFunc(item.Row, func(cell string) bool {
		return cell != item.Name && strings.HasSuffix(item.Name, cell) && len(item.Name)-len(cell) < len(words)
	}) {
		return true
	}
	return slices.ContainsFunc(entryOf(item, nil, wordings{}).names, func(n name) bool {
		isPartOfLabel := purpose == Field && takesValue(item) && strings.Contains(n.key, strings.TrimSuffix(key, "s"))
		return slices.Contains(n.synonymKeys, key) || isPartOfLabel
	})
}
