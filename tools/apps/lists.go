package main

import (
	"cmp"
	"fmt"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/tools/sight"
)

// listPages reach each drawn list that a crawl of the benchmark's applications found. A way is the data attributes to click in turn.
var listPages = map[string][]string{
	"gitlab-plan-and-track": {"action=new-issue", "route=epics action=new-epic", "route=iterations action=new-iteration",
		"route=labels action=new-label"},
	"gmail-accounts-and-contacts": {"", "action=open-settings-menu", "view=import-export", "action=open-settings-menu tab=account",
		"action=open-settings-menu tab=privacy"},
	"elation-clinical-records": {"section=settings", "section=settings action=edit-appointment-type",
		"action=select-patient action=add-problem",
		"action=select-patient tab=notes action=new-visit-note", "action=select-patient tab=vaccinations action=add-vaccination",
		"action=select-patient tab=vitals action=add-vitals"},
	"figma-text-and-typography": {"section=settings", "section=styles action=editStyleModal", "action=selectLayer section=properties",
		"action=selectLayer section=properties tab=details"},
	"superhuman-general": {"action=open-settings", "action=open-settings tab=reminders", "action=open-settings tab=calendar",
		"action=open-settings tab=splits action=create-split", "action=open-settings tab=bookingPages action=create-booking-page"},
	"linear-account-settings": {"section=preferences"},
	"elation-patient-communication": {"route=patients", "route=settings", "action=reminder-write", "route=appointments action=new-appointment",
		"route=settings settings-tab=admin", "route=settings settings-tab=routing", "route=settings settings-tab=telehealth",
		"route=reminders action=open-patient action=open-passport-dialog"},
}

// readLists asks the applications' own markup, which the product knows nothing of, what each list that can be reached shows and offers.
const readLists = `[...document.querySelectorAll('.custom-dropdown')].map((list, index) => {
  const words = part => [...part.childNodes]
    .map(node => node.matches?.('[class*=icon], [class*=arrow], [class*=check]') ? '' : node.textContent)
    .join(' ').replace(/\s+/g, ' ').trim();
  list.scrollIntoView({ block: 'center', behavior: 'instant' });
  const { x, y, height } = list.querySelector('.dropdown-trigger').getBoundingClientRect();
  return { index, reachable: list.contains(document.elementFromPoint(x + 5, y + height / 2)),
    shows: words(list.querySelector('.dropdown-trigger')), options: [...list.querySelectorAll('.dropdown-item')].map(words) };
})`

type drawnList struct {
	Index     int
	Reachable bool
	Shows     string
	Options   []string
}

func listsOn(page *sight.Page) ([]drawnList, error) {
	var reply struct{ Result []drawnList }
	err := page.Ask(sight.Eval(readLists), &reply)
	return reply.Result, err
}

// measureLists sets each list by the label that a snapshot prints for it, and counts the outcomes.
func measureLists(browser *browser, arena *httptest.Server, name string) (outcomes map[string]int, err error) {
	outcomes = map[string]int{}
	for _, way := range listPages[name] {
		page := &sight.Page{User: browser.User, Open: "open " + arenaURL(arena, name)}
		for attribute := range strings.FieldsSeq(way) {
			page.Open += fmt.Sprintf(" && click '[data-%s] >> nth=0'", attribute)
		}
		if err := page.Renew(); err != nil {
			return nil, err
		}
		lists, err := listsOn(page)
		if err != nil {
			return nil, err
		}
		for _, list := range lists {
			if !list.Reachable || len(list.Options) < 2 {
				continue
			}
			outcome, told, err := tryList(browser, page, list)
			if err != nil {
				return nil, err
			}
			if outcomes[outcome]++; *verbose {
				fmt.Printf("  %s: %s\n", outcome, told)
			}
		}
	}
	return outcomes, nil
}

var (
	listLine = regexp.MustCompile(`(?m)^- \w+(?: "(.*?)")? \[.*\bref=(e\d+)\](?:: (.*))?$`)
	nearText = regexp.MustCompile(`near="([^"…]*)`)
)

// wordsFor returns a list's label or, if it has none, what it shows; and for one of several namesakes, the start of its row.
func wordsFor(browser *browser, list drawnList) string {
	own, _ := browser.run(fmt.Sprintf("snapshot -i -s '.custom-dropdown >> nth=%d'", list.Index))
	line := listLine.FindStringSubmatch(own)
	if line == nil {
		return list.Shows
	}
	words := cmp.Or(line[1], line[3])
	all, _ := browser.run("snapshot -i")
	for printed := range strings.Lines(all) {
		if near := nearText.FindStringSubmatch(printed); near != nil && strings.Contains(printed, "ref="+line[2]+"]") {
			row := strings.Fields(near[1])
			words += " " + strings.Join(row[:min(len(row), 3)], " ")
		}
	}
	return words
}

// tryList chooses a list's last other option. The outcome is "set", "refused" or "wrong"; or "broken", if plain
// clicks do not set it either.
func tryList(browser *browser, page *sight.Page, list drawnList) (outcome, told string, err error) {
	if err := page.Renew(); err != nil {
		return "", "", err
	}
	before, err := listsOn(page)
	if err != nil {
		return "", "", err
	}
	others := slices.DeleteFunc(slices.Clone(list.Options), func(option string) bool { return option == list.Shows })
	wanted, words := others[len(others)-1], wordsFor(browser, list)
	printed, failure := browser.Command("--bare", "select", "~"+words, "--", wanted).CombinedOutput()
	after, err := listsOn(page)
	if err != nil {
		return "", "", err
	}
	// Some lists show the option's value, which is a short form of its label.
	tookIt := func(i int) bool { return i < len(after) && i < len(before) && after[i].Shows != before[i].Shows }
	isSet := tookIt(list.Index) && !slices.ContainsFunc(others[:len(others)-1], func(other string) bool {
		return other != wanted && other == after[list.Index].Shows
	})
	strayed := slices.ContainsFunc(before, func(other drawnList) bool {
		return other.Index != list.Index && tookIt(other.Index) && after[other.Index].Shows == wanted && len(after) == len(before)
	})
	told = strconv.Quote(words) + " to " + strconv.Quote(wanted) + " " + strings.Join(strings.Fields(string(printed)), " ")
	switch {
	case strayed || failure == nil && !isSet:
		return "wrong", told, nil
	case failure == nil:
		return "set", told, nil
	}
	outcome, err = tryByClicks(page, list, slices.Index(list.Options, wanted))
	return outcome, told, err
}

// tryByClicks tells a list that select could not set from one that the application lets nobody set.
func tryByClicks(page *sight.Page, list drawnList, option int) (outcome string, err error) {
	if err := page.Renew(); err != nil {
		return "", err
	}
	box := fmt.Sprintf(".custom-dropdown >> nth=%d", list.Index)
	clicks := fmt.Sprintf("click '%[1]s >> .dropdown-trigger' && click '%[1]s >> .dropdown-item >> nth=%d'", box, option)
	if page.Ask(clicks, nil) != nil {
		return "refused", nil
	}
	after, err := listsOn(page)
	if err == nil && after[list.Index].Shows == list.Shows {
		return "broken", nil
	}
	return "refused", err
}
