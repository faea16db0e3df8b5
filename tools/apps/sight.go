package main

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/tools/sight"
)

// sample is some pages of one application, each as the command string that reaches it.
type sample struct {
	name string
	// heldOut says that no rule was tuned on it.
	heldOut bool
	app     application
	pages   []string
}

// serveArena gives each application in the folder a host of its own. They keep their data in the browser.
func serveArena(folder string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, _, _ := strings.Cut(r.Host, ".")
		if strings.HasPrefix(r.URL.Path, "/api/") {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		http.FileServer(http.Dir(filepath.Join(folder, name))).ServeHTTP(w, r)
	}))
}

func arenaURL(server *httptest.Server, name string) string {
	return strings.Replace(server.URL, "127.0.0.1", name+".localhost", 1)
}

// arenaSample reaches each page from the first by clicking texts, which " > " separates.
func arenaSample(server *httptest.Server, name string, heldOut bool, ways ...string) sample {
	made := sample{name: name, heldOut: heldOut}
	for _, way := range ways {
		steps := []string{"open " + arenaURL(server, name)}
		for text := range strings.SplitSeq(way, " > ") {
			if text != "" {
				steps = append(steps, fmt.Sprintf(`click "text=%s >> nth=0"`, text))
			}
		}
		made.pages = append(made.pages, strings.Join(steps, " && "))
	}
	return made
}

func opening(base string, paths ...string) (pages []string) {
	for _, path := range paths {
		pages = append(pages, "open "+base+path)
	}
	return pages
}

func samples(host *host, arena *httptest.Server) []sample {
	gitea, wordPress, jupyter := newGitea(host), newWordPress(host), newJupyter(host)
	return []sample{
		arenaSample(arena, "gitlab-plan-and-track", false, "", "Boards", "Labels", "New issue", "Fix typo in 404"),
		arenaSample(arena, "gmail-accounts-and-contacts", false, "", "Ben Walker", "Create contact", "Linked Services", "Delegates"),
		arenaSample(arena, "elation-clinical-records", false, "", "Henderson", "Templates", "Categories", "Settings"),
		arenaSample(arena, "figma-text-and-typography", false, "", "Page Title", "Text Styles", "Fonts", "Settings"),
		{"gitea", false, gitea, opening(gitea.url+repository, "", "/issues", "/issues/10", "/settings")},
		arenaSample(arena, "superhuman-general", true, "", "Reminders", "Snippets", "Compose", "Recent Opens"),
		arenaSample(arena, "linear-account-settings", true, "", "Preferences", "Notifications", "Security & Access"),
		arenaSample(arena, "elation-patient-communication", true, "", "Patient Letters", "Patients", "Appointments", "Settings"),
		{"wordpress", true, wordPress, opening(wordPress.url+"/wp-admin", "/", "/edit.php", "/options-general.php")},
		{"jupyter", true, jupyter, []string{"open " + jupyter.url + "/lab?reset && wait 'role=tab[name=Launcher]' && wait 1000"}},
	}
}

// measureSight measures the refs and the lists of the applications, and reports each half by itself. part picks
// among measures whose names are like "refs held out wordpress" and "lists tuned on gitlab-plan-and-track".
func measureSight(host *host, binary, arenaFolder, part string) error {
	browser, err := newBrowser(host.ctx, binary, host.password)
	if err != nil {
		return err
	}
	defer browser.Close()
	arena := serveArena(arenaFolder)
	defer arena.Close()
	halves := map[string]*sight.Score{}
	for _, sample := range samples(host, arena) {
		half := map[bool]string{false: "tuned on", true: "held out"}[sample.heldOut]
		if listPages[sample.name] != nil && strings.Contains("lists "+half+" "+sample.name, part) {
			outcomes, err := measureLists(browser, arena, sample.name)
			if err != nil {
				return fmt.Errorf("%s: %w", sample.name, err)
			}
			fmt.Printf("%s: select set %d lists, refused %d and set %d wrongly. No click sets %d others\n",
				sample.name, outcomes["set"], outcomes["refused"], outcomes["wrong"], outcomes["broken"])
		}
		if !strings.Contains("refs "+half+" "+sample.name, part) {
			continue
		}
		score, err := sample.measure(browser)
		if err != nil {
			return fmt.Errorf("%s: %w", sample.name, err)
		}
		if fmt.Printf("%s: %s\n", sample.name, score); halves[half] == nil {
			halves[half] = &sight.Score{}
		}
		halves[half].Add(score)
	}
	for _, half := range slices.Sorted(maps.Keys(halves)) {
		if fmt.Printf("%s, %d pages: %s\n", half, halves[half].Pages, halves[half]); !halves[half].Holds() {
			err = errors.New("under 97% have a ref, or 10% of the refs are inert")
		}
	}
	return err
}

func (s sample) measure(browser *browser) (total sight.Score, err error) {
	if s.app != nil {
		if err := s.app.start(); err != nil {
			return total, err
		}
		if err := browser.follow([]step{{run: s.app.signIn()}}); err != nil {
			return total, err
		}
	}
	for _, open := range s.pages {
		score, err := (&sight.Page{User: browser.User, Open: open}).Measure()
		if err != nil {
			return total, err
		}
		if total.Add(score); *verbose {
			fmt.Printf("%s\n  %s\n  missed: %q\n  inert: %q\n", open, score, score.Missed, score.Inert)
		}
	}
	return total, nil
}
