package task

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// control is an item that can be used now. One without an element is a link in a closed menu.
type control = snapshot.Item

// page is one observation. It leaves out what lies behind a dialog.
type page struct {
	inpage.Situation
	address, document string
	hasDialog         bool
	// accepted counts the writes that the site has accepted from this tab.
	accepted, status int
	items            []snapshot.Item
	controls         []*control
	records          []*snapshot.Record
	// answers may say which field a value goes into.
	answers []stored.Pick
}

// observe reads the page, as a step of its own.
func (r *run) observe(ctx context.Context) (p *page, err error) {
	err = r.inPage(ctx, func(ctx context.Context, env *contract.Env) error {
		env.Tab.AwaitCalm(ctx)
		return env.Retry(ctx, func() error {
			tree, err := env.Viewer().Capture(ctx, snapshot.Scan{Hints: true, URLs: true, Details: true})
			if err != nil {
				return err
			}
			tab := env.Tab
			seen, err := inpage.ReadSituation.Call(ctx, tab.Top(), nil)
			seen.Title, seen.Heading, seen.Text = r.redact(seen.Title), r.redact(seen.Heading), r.redact(seen.Text)
			p = newPage(r.redact(shorten.WithoutUser(tab.URL())), seen, tree.Items())
			p.document, p.accepted, p.status = fmt.Sprint(tab.ID, " ", tab.Documents()), tab.Tracker.Accepted(), tab.Status()
			p.answers = slices.Concat(r.remembered, r.Picks)
			return err
		})
	})
	return p, err
}

func newPage(address string, seen inpage.Situation, items []snapshot.Item) *page {
	isBlocked := func(item snapshot.Item) bool { return item.Blocked }
	p := &page{Situation: seen, address: address, hasDialog: slices.ContainsFunc(items, isBlocked), items: slices.DeleteFunc(items, isBlocked)}
	for i := range p.items {
		item := &p.items[i]
		if item.Usable && item.Element.Key != 0 && !item.Disabled {
			p.controls = append(p.controls, item)
		}
		if item.Record != nil && !slices.Contains(p.records[max(len(p.records)-maxNesting, 0):], item.Record) {
			p.records = append(p.records, item.Record)
		}
	}
	for _, link := range seen.HiddenLinks {
		if link.Name != "" && !p.hasDialog {
			p.controls = append(p.controls, &control{Role: "link", Name: link.Name, URL: link.URL, Usable: true, InSiteChrome: true,
				Details: snapshot.Details{Loads: true}})
		}
	}
	return p
}

// maxNesting is how many records may come between the items of one.
const maxNesting = 20

func isField(c *control) bool { return describe.IsField(c) }

// isPressable is true of any control but a field, and of the checkbox that selects a row.
func isPressable(c *control) bool { return !isField(c) || (describe.IsToggle(c) && c.Record != nil) }

// shownNames are a control's name, its tooltip, and the words on it where those differ.
func shownNames(c *control) []string { return append([]string{c.Called()}, c.Hints...) }

func isHidden(c *control) bool { return c.Element.Key == 0 }

// identity tells this page from another, also where the address does not.
func (p *page) identity() string { return digest(p.address, p.Heading) }

func (p *page) String() string {
	return fmt.Sprintf("%q, %s", shorten.To(p.Title, 70), shorten.To(p.address, 120))
}

// titles are what the page calls itself: its heading, and the parts of its title. A record's number is no part of its name.
func (p *page) titles() []string {
	return regexp.MustCompile(` [-–—|·‹›»:] |\s+#\d+\b`).Split(p.Heading+" | "+p.Title, -1)
}

func (p *page) all(wanted func(*control) bool) []*control { return filter(p.controls, wanted) }

func (p *page) has(wanted func(*control) bool) bool { return slices.ContainsFunc(p.controls, wanted) }

// fieldsWith returns the fields of the form that a control is in.
func (p *page) fieldsWith(sender *control) []*control {
	return p.all(func(c *control) bool { return isField(c) && c.IsWith(sender) })
}

// filter returns the things that pass a test.
func filter[T any](things []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(things), func(one T) bool { return !wanted(one) })
}

// controlsOf returns the page's own controls for some copies of them.
func (p *page) controlsOf(items ...snapshot.Item) (found []*control) {
	for _, item := range items {
		same := p.all(func(c *control) bool { return c.Element == item.Element && c.URL == item.URL })
		found = append(found, same[:min(len(same), 1)]...)
	}
	return found
}

func itemsOf(controls []*control) (items []snapshot.Item) {
	for _, c := range controls {
		items = append(items, *c)
	}
	return items
}

var queryPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/?(\?[^#]*|$)`) })

// pathOf is an address without its query.
func pathOf(address string) string { return queryPattern().ReplaceAllString(address, "") }

func hostOf(address string) string {
	parsed, err := url.Parse(visit.CompleteURL(address))
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(parsed.Host), "www.")
}

// isOwnSite reports whether an address is on one of the task's hosts, or on a subdomain of one.
func (r *run) isOwnSite(address string) bool {
	host := hostOf(address)
	return slices.ContainsFunc(r.Hosts, func(own string) bool { return own != "" && (host == own || strings.HasSuffix(host, "."+own)) })
}
