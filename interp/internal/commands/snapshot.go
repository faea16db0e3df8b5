package commands

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/session"
	"github.com/agentbrowser/agent-browser/interp/internal/act"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/output"
	"github.com/agentbrowser/agent-browser/snapshot"
)

func snapshotCommands() cli.Table {
	return cli.Table{{
		Name: "snapshot", Command: &takeSnapshot{}, Effects: effects(cli.Read),
		Summary:  "Print the page as a tree with refs",
		Details:  "A ref stays with its element until that element or its document is gone.",
		Examples: words{"snapshot -i", "snapshot --grep 'total'", "snapshot --outline", "snapshot -s main -c"},
	}}
}

// scope is the flags that narrow a snapshot, wherever one is taken.
type scope struct {
	Selector act.Target `short:"s" placeholder:"TARGET" help:"Only this element"`
	Compact  bool       `short:"c" help:"Leave out unnamed containers"`
	Depth    uint16     `short:"d" placeholder:"N" help:"At most this many levels"`
}

func (s scope) view() snapshot.View { return snapshot.View{Compact: s.Compact, Depth: int(s.Depth)} }

// capture also returns the capture of the whole page that the agent saw before, if it is of the same document.
func (s scope) capture(ctx context.Context, env *command.Env, scan snapshot.Scan) (tree, previous *snapshot.Tree, err error) {
	if scan.Shown = true; s.Selector.Given() {
		within, err := env.Pin(ctx, s.Selector, false)
		if err != nil {
			return nil, nil, err
		}
		scan.Within = &within
	}
	if tree, err = env.Capture(ctx, scan); err != nil || s.Selector.Given() {
		return tree, nil, err
	}
	if previous, env.Tab.Seen = env.Tab.Seen, tree; previous != nil && !previous.SameDocument(tree) {
		previous = nil
	}
	return tree, previous, nil
}

type takeSnapshot struct {
	command.Reading
	Interactive bool `short:"i" help:"Only controls, with headings for context"`
	Cursor      bool `short:"C" help:"Also what is clickable only by its cursor or a listener"`
	URLs        bool `name:"urls" short:"u" help:"Show where links lead"`
	scope
	Grep     string     `placeholder:"TEXT|/REGEX/" help:"Only matches, in any case, with their rows and ancestors"`
	Viewport bool       `help:"Only what is on screen"`
	Outline  bool       `help:"Only landmarks, headings and lists, with refs for -s"`
	From     act.Target `placeholder:"@REF" help:"Read on from a folded run"`
	Delta    bool       `help:"Only what changed since the last snapshot"`
	Full     bool       `help:"With --delta: everything, as a new baseline"`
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
	if c.Delta && (c.Viewport || c.Outline || c.From.Given()) {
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
	// scoped is the last capture of one element, which the tab does not keep.
	scoped   *snapshot.Tree
	selector string
	// view and scan are how it was taken.
	view snapshot.View
	scan snapshot.Scan
}

func (c *takeSnapshot) Run(ctx context.Context, env *command.Env) (output.Result, error) {
	scan := snapshot.Scan{Clickable: c.Cursor, Boxes: c.Viewport}
	tree, previous, err := c.capture(ctx, env, scan)
	if err != nil {
		return output.Result{}, err
	}
	view := c.view()
	view.Interactive, view.URLs, view.Viewport, view.Outline, view.From = c.Interactive, c.URLs, c.Viewport, c.Outline, c.From.Ref
	view.Grep, _ = c.pattern()
	view.Limit = env.Limit(output.Result{})
	printed := env.Tab.Refs.Print(tree, view)

	last := session.Extra[lastSnapshot](env.Session)
	before := *last
	*last = lastSnapshot{printed: printed, revision: before.revision, view: view, scan: scan}
	if c.Selector.Given() {
		last.scoped, last.selector = tree, c.Selector.String()
		if before.selector == last.selector && before.scoped.SameDocument(tree) {
			previous = before.scoped
		}
	}
	if c.Delta {
		last.revision++
		// A program applies a delta to the revision that it has, so it must have been given one.
		if last.numbered = true; previous != nil && !c.Full && (before.numbered || !env.Settings.JSON) {
			return delta(env, before, printed, env.Tab.Refs.Changes(previous, tree, view)), nil
		}
	}

	result := output.Done(withOrigin(env, fields{}))
	if env.Settings.JSON && c.Delta {
		result.Data["snapshot"] = fields{"kind": "full", "revision": last.revision, "tree": printed.Text, "refs": refTable(printed)}
	} else if env.Settings.JSON {
		result = result.With("snapshot", printed.Text).With("refs", refTable(printed)).With("removedRefs", missingRefs(before.printed, printed))
	}
	if printed.Text != "" {
		result = result.Quote(printed.Text)
	} else if c.Grep != "" {
		result = result.Say("(no match)")
	} else if printed.Notice == "" {
		result = result.Say("(nothing to show; try without -i, or -C)")
	}
	if printed.Notice != "" {
		result = result.With("notice", printed.Notice).Say("[%s]", printed.Notice)
	}
	return result, nil
}

func refTable(printed snapshot.Printed) map[string]fields {
	table := make(map[string]fields, len(printed.Refs))
	for _, ref := range printed.Refs {
		table[ref.Ref] = fields{"role": ref.Role, "name": ref.Name}
	}
	return table
}

func missingRefs(from, in snapshot.Printed) []string {
	present, missing := refTable(in), []string{}
	for _, ref := range from.Refs {
		if present[ref.Ref] == nil {
			missing = append(missing, "@"+ref.Ref)
		}
	}
	return missing
}

// delta has changed lines for a reader and, as the peer has, one splice of the last tree for a program.
func delta(env *command.Env, before lastSnapshot, now snapshot.Printed, changes string) output.Result {
	data := fields{"kind": "unchanged", "baseRevision": before.revision, "revision": before.revision + 1}
	if before.printed.Text != now.Text {
		old, current := strings.Split(before.printed.Text, "\n"), strings.Split(now.Text, "\n")
		start := 0
		for ; len(old) > 0 && len(current) > 0 && old[0] == current[0]; start++ {
			old, current = old[1:], current[1:]
		}
		for len(old) > 0 && len(current) > 0 && old[len(old)-1] == current[len(current)-1] {
			old, current = old[:len(old)-1], current[:len(current)-1]
		}
		operations, table := []fields{}, refTable(now)
		for _, ref := range missingRefs(before.printed, now) {
			operations = append(operations, fields{"op": "remove", "ref": ref})
		}
		for _, ref := range missingRefs(now, before.printed) {
			operations = append(operations, fields{"op": "add", "ref": ref, "node": table[ref[1:]]})
		}
		data["kind"], data["changes"] = "delta", operations
		data["treeChange"] = fields{"startLine": start, "deleteCount": len(old), "lines": current}
	}
	if changes == "" {
		return output.Say(withOrigin(env, fields{"snapshot": data}), "(nothing changed)")
	}
	return output.Quote(withOrigin(env, fields{"snapshot": data}), changes)
}
