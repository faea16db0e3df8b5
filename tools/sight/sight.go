// Package sight judges a snapshot's refs without labels. It clicks each thing in view, and each ref, on a fresh copy of a page.
// A thing that reacts has a ref if a click on some ref has the same result. A ref is inert if its click has none.
package sight

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/testrig"
)

//go:embed probe.js
var probe string

// Score is what the clicks on some pages showed.
type Score struct {
	Pages, Reacting, Refs int
	// Missed are the things that react and have no ref, and Inert the refs that do nothing.
	Missed, Inert []string
}

// Add takes in the score of other pages.
func (s *Score) Add(other Score) {
	s.Pages, s.Reacting, s.Refs = s.Pages+other.Pages, s.Reacting+other.Reacting, s.Refs+other.Refs
	s.Missed, s.Inert = append(s.Missed, other.Missed...), append(s.Inert, other.Inert...)
}

// Holds reports whether 97% of what reacts has a ref, and under 10% of refs are inert.
func (s Score) Holds() bool { return 100*len(s.Missed) <= 3*s.Reacting && 10*len(s.Inert) < s.Refs }

func (s Score) String() string {
	found := s.Reacting - len(s.Missed)
	return fmt.Sprintf("%d of %d things that react have a ref (%.1f%%), and %d of %d refs are inert (%.1f%%)",
		found, s.Reacting, percent(found, s.Reacting), len(s.Inert), s.Refs, percent(len(s.Inert), s.Refs))
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// Page is a page in one user's browser.
type Page struct {
	User *testrig.User
	// Open is the command string that gives a fresh copy.
	Open string
	// fresh is how a fresh copy appears, and numbered says that the present copy has had its snapshot.
	fresh    string
	numbered bool
}

// Ask runs a command string, and decodes the data of its last step.
func (p *Page) Ask(command string, data any) error {
	printed, err := p.User.Command("--json", "--allow-errors", command).Output()
	lines := strings.Split(strings.TrimSpace(string(printed)), "\n")
	last := lines[len(lines)-1]
	if err != nil {
		return fmt.Errorf("%.200s: %w\n%s", command, err, last)
	}
	return json.Unmarshal([]byte(last), &struct{ Data any }{data})
}

// Eval is the step that runs a script.
func Eval(script string) string {
	return "eval -b " + base64.StdEncoding.EncodeToString([]byte(script))
}

// Renew loads a fresh copy.
func (p *Page) Renew() error {
	var first struct{ Result string }
	forget := Eval("try { localStorage.clear() } catch {}")
	steps := []string{forget, "open --force about:blank", p.Open, Eval(probe + "sightProbe.appearance()")}
	err := p.Ask(strings.Join(steps, " && "), &first)
	p.fresh, p.numbered = first.Result, false
	return err
}

type outcome struct {
	Reacted bool
	// Result stands for what the click changed, and Pressed for the element that the pointer met.
	Result, Pressed string
}

// try clicks, once the pointer has had its effect, and then makes sure of a fresh copy.
func (p *Page) try(hover, click string) (seen outcome, clicked bool, err error) {
	var reply struct{ Result outcome }
	clicked = p.Ask(hover+" && eval sightProbe.arm() && "+click+" && eval sightProbe.outcome()", &reply) == nil
	var now struct{ Result string }
	if p.Ask("eval sightProbe.appearance()", &now) != nil || now.Result != p.fresh || !clicked {
		err = p.Renew()
	}
	return reply.Result, clicked, err
}

var lineWithRef = regexp.MustCompile(`(?m)^ *- (.*\bref=(e\d+).*)$`)

const snapshotInView = "snapshot -i --viewport"

// Measure clicks each enabled ref and each thing in view.
func (p *Page) Measure() (score Score, err error) {
	var inView struct{ Snapshot string }
	var things struct{ Result []thing }
	if err = p.Renew(); err == nil {
		err = p.Ask("eval sightProbe.things()", &things)
	}
	if err == nil {
		err = p.Ask(snapshotInView, &inView)
	}
	if err != nil {
		return score, err
	}
	reached, err := p.tryRefs(inView.Snapshot, &score)
	if err != nil {
		return score, err
	}
	for _, thing := range things.Result {
		reacts, hasRef, err := p.tryThing(thing, reached)
		if err != nil {
			return score, err
		}
		if reacts {
			score.Reacting++
		}
		if reacts && !hasRef {
			score.Missed = append(score.Missed, thing.Name)
		}
	}
	score.Pages = 1
	return score, nil
}

// thing is a text, an icon or a field in view. Path stands for the element at its point.
type thing struct {
	X, Y       int
	Name, Path string
}

func (p *Page) tryThing(it thing, reached map[string]bool) (reacts, hasRef bool, err error) {
	// A ref has pressed this very element.
	if reached[it.Path] {
		return true, true, nil
	}
	// What the pointer opened or closed on its way may come late, so a miss is tried again after a pause.
	for _, pause := range []string{"", " && wait 800"} {
		seen, _, err := p.try(fmt.Sprintf("mouse move %d %d%s", it.X, it.Y, pause), "mouse down && mouse up")
		if err != nil || !seen.Reacted || reached[seen.Result] {
			return seen.Reacted, true, err
		}
	}
	return true, false, nil
}

// tryRefs returns the results that a snapshot's refs lead to, and the elements that they press.
func (p *Page) tryRefs(snapshot string, score *Score) (reached map[string]bool, err error) {
	reached = map[string]bool{}
	for _, line := range lineWithRef.FindAllStringSubmatch(snapshot, -1) {
		if strings.Contains(line[1], "disabled, ") {
			continue
		}
		hover := "hover --timeout 700 @" + line[2]
		if !p.numbered {
			hover, p.numbered = snapshotInView+" && "+hover, true
		}
		seen, clicked, err := p.try(hover, "click --timeout 2000 @"+line[2])
		if err != nil {
			return nil, err
		}
		// What is covered, as a dialog covers the page, is not in view.
		if !clicked {
			continue
		}
		if score.Refs++; seen.Reacted {
			reached[seen.Result], reached[seen.Pressed] = true, seen.Pressed != ""
		} else {
			score.Inert = append(score.Inert, line[1])
		}
	}
	return reached, nil
}
