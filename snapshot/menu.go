package snapshot

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/agentbrowser/agent-browser/internal/shorten"
)

// Memory is what a session has been shown of its sites' menus, so that they are not shown again. Its zero value is ready.
type Memory struct {
	// pages has, for each site and name of a link or menu item, the page that it was first shown on.
	pages map[[2]string]string
}

const (
	maxRemembered = 20_000
	maxMenuText   = 1000
	maxMenuName   = 28
	// minMenuRun is how many short links in a row, all known from another page, are taken for a menu that has no landmark.
	minMenuRun = 3
)

// siteMenu gathers the entries of the site's header, menus and footer, for one line of a look.
type siteMenu struct {
	*Memory
	site, page string
	// entries are those that are new. left counts the new ones that did not fit, and folded says that there are known ones.
	entries    []string
	size, left int
	folded     bool
	// shown has the names of the entries. Within one menu, "Part 2" is not "Part 1" with another count.
	shown map[[2]string]string
}

// keyOf leaves out counts, as in "Issues 45", which change without making a menu new.
func (m *siteMenu) keyOf(name string) [2]string { return [2]string{m.site, withoutDigits(name)} }

// remember notes a name, and reports whether it is new to the session.
func (m *siteMenu) remember(name string) bool {
	key := m.keyOf(name)
	if _, known := m.pages[key]; known {
		return false
	}
	if m.pages == nil || len(m.pages) > maxRemembered {
		m.pages = map[[2]string]string{}
	}
	m.pages[key] = m.page
	return true
}

// isFromElsewhere is true of a short name that was first shown on another page of the site.
func (m *siteMenu) isFromElsewhere(name string) bool {
	page, known := m.pages[m.keyOf(name)]
	return known && page != m.page && len(name) <= maxMenuName
}

// knownRun counts the links at the start that were shown on another page of the site.
func (m *siteMenu) knownRun(nodes []*node) (run int) {
	for run < len(nodes) && nodes[run].Role == "link" && m.isFromElsewhere(nodes[run].Name) {
		run++
	}
	return run
}

func (m *siteMenu) add(n *node, ref string) {
	name := cmp.Or(n.Name, n.guessed())
	earlier, isShown := m.shown[m.keyOf(name)]
	switch {
	case name == "" || earlier == name:
	case m.size >= maxMenuText:
		m.left++
	case !m.remember(name) && (!isShown || !strings.ContainsFunc(name, unicode.IsDigit)):
		m.folded = true
	default:
		entry := ref + " " + quoteIfNeeded(shorten.To(name, maxMenuName))
		m.entries, m.size, m.shown[m.keyOf(name)] = append(m.entries, entry), m.size+len(entry), name
	}
}

func (m *siteMenu) line() string {
	switch {
	case len(m.entries) > 0:
		return "menu: " + strings.Join(m.entries, "|")
	case m.folded:
		return "menu: as before"
	}
	return ""
}
