package task

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/extract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/decide"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
)

// choosePager returns the control that brings more rows, or no move if the list is complete. The candidates are the controls after
// the list, and links to the same page with another query.
func (r *run) choosePager(ctx context.Context, p *page, list extract.Outline) (move, error) {
	shown := p.all(func(c *control) bool { return !isHidden(c) && addressOf(c) != p.address })
	hasEarlier := slices.ContainsFunc(shown, func(c *control) bool { return describe.Previous.Names(c.Called()) })
	if hasEarlier && !r.HasYes(stored.AskLimit, p.address) {
		return move{}, question(stored.AskLimit, "the list may have earlier pages, which it would leave out").About(p.address).Quoting(p.String())
	}
	isNext := func(c *control) bool { return c.TurnsPage || describe.Next.Names(c.Called()) }
	mayTurn := withoutRepeats(filter(shown, func(c *control) bool {
		isAfter := slices.Contains(list.After, c.Element.Key) && !slices.Contains(c.Sections, "footer") && !c.HasPopup
		isRelated := c.Loads && c.Record == nil && !c.InSiteChrome && pathOf(c.URL) == pathOf(p.address)
		mayBePager := isAfter && (!isField(c) || c.Role == "combobox")
		return mayBePager || isRelated || isNext(c) || c.Called() == "2"
	}))
	// Once a "Next" has tried to write, none is pressed unasked: it may be a checkout's.
	known := filter(mayTurn, func(c *control) bool {
		return (isNext(c) || describe.More.Names(c.Called())) && r.Search.TriedToWrite == ""
	})
	if len(known) > 0 {
		return move{known[0], byForm}, nil
	} else if len(mayTurn) == 0 {
		return move{}, nil
	}
	text := "the list may go on; which turns its pages?"
	if r.Search.TriedToWrite != "" {
		text = "the likeliest brought no rows while writes were refused, so it may send something; " + text
	}
	options := append([]option{{key: "none", label: "none: the list is whole"}}, optionsOf(mayTurn)...)
	q := question(stored.AskButton, text).About("more of " + r.Goal).Quoting(p.String())
	chosen, err := r.choose(ctx, p, q, options[:min(len(options), 2*decide.MaxOptions)])
	return move{chosen.control, byCaller}, err
}

// readPages runs extract. A button that nobody has chosen is pressed while writes are refused.
func (r *run) readPages(ctx context.Context, pager move, flags []string) (body extract.Body, err error) {
	reach := []string{"--all"}
	if pager.control != nil {
		target := fmt.Sprintf("role=%s[name=%q]", pager.Role, pager.Called())
		if pager.TurnsPage {
			target = "css=a[rel~=next]"
		}
		reach = []string{"--next", target + " >> nth=0", "--pages", strconv.Itoa(cmp.Or(r.Pages, defaultPages))}
	}
	read := func(ctx context.Context) error {
		result, err := r.step(ctx, nil, slices.Concat([]string{"extract"}, reach, flags)...)
		body, _ = output.Find[extract.Body](result)
		return err
	}
	if pager.control == nil || pager.isInformed() || pager.Loads {
		err = read(ctx)
		return body, err
	}
	var readErr error
	wantedToWrite, err := r.withWritesRefused(ctx, func(ctx context.Context) error {
		readErr = read(ctx)
		return nil // so that the verdict is still taken
	})
	err = cmp.Or(err, readErr)
	if code := drivers.CodeOf(err); wantedToWrite || code == codes.GuardRefused || slices.Contains(pageFailures, code) {
		r.Search.TriedToWrite = labelOf(pager.control)
	}
	return body, err
}

// claimOfMore finds text such as "3 of 9", by which a page says that the list has more rows than were read.
func claimOfMore(text string, rows int) string {
	pattern := regexp.MustCompile(fmt.Sprintf(`(?:^|[^\d.,])(%d \pL{1,5} (\d+(?:[.,]\d{3})*))`, rows))
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		if all, err := strconv.Atoi(match[2]); err != nil || all > rows {
			return match[1]
		}
	}
	return ""
}
