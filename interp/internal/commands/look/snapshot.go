package look

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/view"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

func snapshotCommands() cli.Table {
	return cli.Table{{
		Name: "snapshot", Command: &takeSnapshot{}, Effects: cli.Effects(cli.Read),
		Summary:  "Print the page as a tree with refs",
		Details:  "A ref stays with its element, or with the same control of the same record after a redraw, until that or its document is gone.",
		Examples: []string{"snapshot -i", "snapshot --grep 'total'", "snapshot --outline", "snapshot -s main -c"},
	}, {
		Name: "look", Command: &lookAtPage{}, Effects: cli.Effects(cli.Read), Categories: []string{"snapshot"},
		Summary: "Print what has changed, or a new page",
		Details: "A call with --brief that acts ends with this by itself.", Examples: []string{"look"},
	}}
}

type lookAtPage struct{ contract.Reading }

func (lookAtPage) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return env.Viewer().Look(ctx)
}

// briefLimit is what a snapshot is folded to under --brief, unless a limit is set.
const briefLimit = 4000

// scope is the flags that narrow a snapshot, wherever one is taken.
type scope struct {
	Selector locator.Target `short:"s" placeholder:"TARGET" help:"Only this element; for a heading's ref, its section"`
	Compact  bool           `short:"c" help:"Leave out unnamed containers"`
	Depth    uint16         `short:"d" placeholder:"N" help:"At most this many levels"`
}

func (s scope) view() snapshot.View { return snapshot.View{Compact: s.Compact, Depth: int(s.Depth)} }

func (s scope) capture(ctx context.Context, env *contract.Env, scan snapshot.Scan) (*snapshot.Tree, error) {
	if scan.Shown = true; s.Selector.Given() {
		within, err := env.Actor().Pin(ctx, s.Selector, false)
		if err != nil {
			return nil, err
		}
		scan.Within, scan.Section = &within, s.Selector.Ref > 0
	}
	return env.Viewer().Capture(ctx, scan)
}

type takeSnapshot struct {
	contract.Reading
	Interactive bool `short:"i" help:"Only controls, with headings for context"`
	Cursor      bool `short:"C" help:"Changes nothing: whatever can be clicked has a ref"`
	URLs        bool `name:"urls" short:"u" help:"Show where links lead"`
	scope
	Grep     string         `placeholder:"TEXT|/REGEX/" help:"Only matches, in any case, with their rows and ancestors"`
	Viewport bool           `help:"Only what is on screen"`
	Outline  bool           `help:"Only landmarks, headings and lists, with refs for -s"`
	From     locator.Target `placeholder:"@REF" help:"Read on from a folded run"`
	Delta    bool           `help:"Only what changed since the last snapshot"`
	Full     bool           `help:"With --delta: everything, as a new baseline"`
}

func (c *takeSnapshot) pattern() (*regexp.Regexp, error) {
	if c.Grep == "" {
		return nil, nil
	}
	if source := strings.TrimSuffix(c.Grep, "i"); len(source) > 2 && source[0] == '/' && source[len(source)-1] == '/' {
		return regexp.Compile("(?i)" + source[1:len(source)-1])
	}
	return regexp.Compile("(?i)" + strings.ReplaceAll(regexp.QuoteMeta(c.Grep), " ", `[\s\x{a0}]+`))
}

func (c *takeSnapshot) Validate() error {
	if c.From.Given() && c.From.Ref == 0 {
		return errors.New("--from takes a ref")
	}
	if isExcerpt := c.Viewport || c.Outline || c.From.Given(); c.Delta && isExcerpt {
		return errors.New("--delta cannot go with --viewport, --outline or --from")
	}
	_, err := c.pattern()
	return err
}

// lastSnapshot is what `diff snapshot` and --delta compare with.
type lastSnapshot struct {
	printed  snapshot.Printed
	revision int
	numbered bool
	tree     *snapshot.Tree
	// selector and view are how it was taken.
	selector string
	view     snapshot.View
}

// partial reports whether the snapshot left out a part of the page, whose changes the agent has then not seen.
func (s lastSnapshot) partial() bool {
	isFiltered := s.view.Grep != nil || s.view.Viewport || s.view.Outline
	isNarrowed := s.selector != "" || s.view.From > 0 || s.view.Depth > 0
	return isFiltered || isNarrowed
}

func (s lastSnapshot) samePartAs(other *lastSnapshot) bool {
	ours, theirs := s.view.Grep, other.view.Grep
	sameGrep := ours == theirs
	if ours != nil && theirs != nil {
		sameGrep = ours.String() == theirs.String()
	}
	return s.selector == other.selector && s.view.Depth == other.view.Depth && sameGrep
}

// keep makes s the last snapshot, and returns the capture that it can be compared with, if there is one.
func (s lastSnapshot) keep(env *contract.Env) (previous *snapshot.Tree) {
	last := session.Extra[lastSnapshot](env.Session)
	if s.selector == "" && s.tree.SameDocument(env.Tab.Seen) {
		previous = env.Tab.Seen
	}
	isFirstOfDocument := s.selector == "" && previous == nil
	if !s.partial() || isFirstOfDocument {
		env.Tab.Seen = s.tree
	}
	if s.partial() && s.samePartAs(last) && s.tree.SameDocument(last.tree) {
		previous = last.tree
	}
	if *last = s; s.view.URLs && !previous.Rescan().URLs {
		return nil
	}
	return previous
}

func (c *takeSnapshot) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	scan := snapshot.Scan{Boxes: c.Viewport, URLs: c.URLs}
	form := c.view()
	form.Interactive, form.URLs, form.Viewport, form.Outline, form.From = c.Interactive, c.URLs, c.Viewport, c.Outline, c.From.Ref
	form.Grep, _ = c.pattern()
	form.Brief = env.Viewer().Form().Brief && !c.Delta
	whole := !lastSnapshot{selector: c.Selector.String(), view: form}.partial()
	var looks []inpage.Look
	if c.Delta && whole {
		looks = env.Actor().ChangedLooks(ctx, act.LastSnapshot)
	}
	gaps := func() []inpage.Gap { return env.Actor().GapsOf(ctx, c.Selector, false) }
	if !c.Selector.Given() {
		gaps = act.GapsDuring(&scan, whole)
	}
	tree, err := c.capture(ctx, env, scan)
	if err != nil {
		return output.Result{}, err
	}
	if form.Limit = env.Viewer().Limit(output.Result{}); form.Brief && !env.Settings.Given(&env.Settings.MaxOutput) {
		form.Limit = briefLimit
	}
	printed := env.Tab.Refs.Print(tree, form)

	last := session.Extra[lastSnapshot](env.Session)
	before := *last
	previous := lastSnapshot{printed: printed, revision: before.revision, tree: tree, selector: c.Selector.String(), view: form}.keep(env)
	if c.Delta {
		last.revision++
		last.numbered = true
		// A program applies a delta to the revision that it has, so it must have been given one.
		hasBaseline := before.numbered || !env.Settings.JSON
		if previous != nil && !c.Full && hasBaseline {
			return delta(env, before, printed, env.Viewer().WithLooks(env.Tab.Refs.Changes(previous, tree, form), looks)), nil
		}
	}

	result := output.Done(originField{env.Tab.URL()})
	if env.Settings.JSON && c.Delta {
		result = result.With(snapshotField{baseline{Kind: "full", Revision: last.revision, Tree: printed.Text, Refs: refTable(printed)}})
	} else if env.Settings.JSON {
		result = result.With(takeSnapshotResult{Snapshot: printed.Text, Refs: refTable(printed),
			RemovedRefs: missingRefs(before.printed, printed)})
	}
	if printed.Text != "" {
		result = result.Quote(printed.Text)
	} else if env.Tab.URL() == "about:blank" && env.Tab.Documents() == 0 {
		result = result.Say("(no page is open; try open URL)")
	} else if c.Grep != "" {
		result = result.Say("(no match)")
	} else if printed.Notice == "" {
		result = result.Say("(nothing to show; try without -i)")
	}
	return view.WithGaps(view.WithNotice(result, printed), env.Viewer().PageGaps(gaps()), false), nil
}

func refTable(printed snapshot.Printed) map[string]refNode {
	table := make(map[string]refNode, len(printed.Refs))
	for _, ref := range printed.Refs {
		table[ref.Ref] = refNode{Role: ref.Role, Name: ref.Name}
	}
	return table
}

func missingRefs(from, in snapshot.Printed) []string {
	present, missing := refTable(in), []string{}
	for _, ref := range from.Refs {
		if _, still := present[ref.Ref]; !still {
			missing = append(missing, "@"+ref.Ref)
		}
	}
	return missing
}

// delta gives the changed lines as text and, in JSON, one splice of the last tree, as Vercel's agent-browser does.
func delta(env *contract.Env, before lastSnapshot, now, changes snapshot.Printed) output.Result {
	data := revision{Kind: "unchanged", BaseRevision: before.revision, Revision: before.revision + 1}
	if before.printed.Text != now.Text {
		old, current := strings.Split(before.printed.Text, "\n"), strings.Split(now.Text, "\n")
		start := 0
		for ; len(old) > 0 && len(current) > 0 && old[0] == current[0]; start++ {
			old, current = old[1:], current[1:]
		}
		for len(old) > 0 && len(current) > 0 && old[len(old)-1] == current[len(current)-1] {
			old, current = old[:len(old)-1], current[:len(current)-1]
		}
		operations, table := []refChange{}, refTable(now)
		for _, ref := range missingRefs(before.printed, now) {
			operations = append(operations, refChange{Op: "remove", Ref: ref})
		}
		for _, ref := range missingRefs(now, before.printed) {
			operations = append(operations, refChange{Op: "add", Ref: ref, Node: new(table[ref[1:]])})
		}
		data.Kind, data.Changes = "delta", operations
		data.TreeChange = &splice{StartLine: start, DeleteCount: len(old), Lines: current}
	}
	if changes.Text == "" {
		return output.Say(deltaResult{Snapshot: data, Origin: env.Tab.URL()}, "(nothing changed)")
	}
	return view.WithNotice(output.Quote(deltaResult{Snapshot: data, Origin: env.Tab.URL()}, changes.Text), changes)
}
