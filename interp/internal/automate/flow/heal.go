package flow

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Healing says what to do about a locator that matches nothing.
type Healing string

// The kinds of healing, besides none.
const (
	HealRun  Healing = "run"
	HealFile Healing = "write"
)

// Edit is a locator that was replaced.
type Edit struct {
	Line int    `json:"line"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// heal gives a step that found nothing the element that its locator's words now mean. It returns nil unless one clearly does.
// A check is never healed, as that would make it pass.
func (r run) heal(ctx context.Context, step stepAtLine, failure *drivers.Error) (edit *Edit) {
	if r.Heal == "" || failure.Code != codes.NotFound || !step.Traits().ActsOnPage || len(step.Targets()) != 1 {
		return nil
	}
	target := step.Targets()[0]
	words := wordsOf(*target)
	// A select whose option is missing fails with NotFound too, so first check that the element itself is gone.
	_ = contract.WithPage(ctx, r.runner, r.settings, "flow run", func(ctx context.Context, env *contract.Env) error {
		if count, err := env.Actor().Count(ctx, *target); err != nil || count.Attached > 0 || words == "" {
			return err
		}
		item, err := env.Finder().Guess(ctx, words, describe.Purpose(target.Purpose))
		if item == nil || !item.Usable || !r.keepsValues(item, *target) {
			return err
		}
		mended, err := env.Actor().DurableFor(ctx, item.Element)
		if err == nil {
			edit = &Edit{Line: step.line, Old: target.String(), New: mended.String()}
			if index := slices.Index(step.Words, edit.Old); index >= 0 {
				step.Words[index] = edit.New
			}
			mended.Purpose = target.Purpose
			*target = mended
		}
		return err
	})
	return edit
}

// keepsValues reports whether an element has, unchanged, each text of the locator that holds a parameter's value.
// "Ada Stone Jr" is not "Ada Stone" renamed, but another record.
func (r run) keepsValues(item *snapshot.Item, target locator.Target) bool {
	for _, part := range target.Parts {
		text := cmp.Or(part.Name, part.Value)
		for _, value := range r.values {
			if value != "" && holdsText(part) && strings.Contains(text, value) && !describe.HasExactText(item, text) {
				return false
			}
		}
	}
	return true
}

// wordsOf describes what a locator names: its element, and then its row. One that goes by position says too little.
func wordsOf(target locator.Target) string {
	var words []string
	for _, part := range slices.Backward(target.Parts) {
		switch part.Kind {
		case "nth", "xpath":
			return ""
		case "role":
			words = append(words, part.Name)
		case "css":
			for _, name := range regexp.MustCompile(`(?:#|name=["']?)([\w-]+)`).FindAllStringSubmatch(part.Value, -1) {
				words = append(words, name[1])
			}
		default:
			words = append(words, part.Value)
		}
	}
	return describe.Escape(strings.TrimSpace(strings.Join(words, " ")))
}

// withEdits shows what was healed, and changes the file if that was asked for.
func (r run) withEdits(result output.Result, edits []Edit) (output.Result, error) {
	if len(edits) == 0 {
		return result, nil
	}
	lines := strings.Split(r.Source, "\n")
	var shown []string
	writes := r.Heal == HealFile
	for _, edit := range edits {
		shown = append(shown, fmt.Sprintf("line %d: %s → %s", edit.Line, chain.Join(edit.Old), chain.Join(edit.New)))
		// A locator that holds a parameter, or shares its line, is left to a person.
		parsed, _ := chain.Parse(lines[edit.Line-1])
		if writes = writes && len(parsed) == 1 && slices.Contains(parsed[0].Words, edit.Old); writes {
			parsed[0].Words[slices.Index(parsed[0].Words, edit.Old)] = edit.New
			lines[edit.Line-1] = chain.Join(parsed[0].Words...)
		}
	}
	var told output.Result
	var err error
	switch {
	case writes:
		if err = r.rewriteFile(lines); err == nil {
			told = told.Success("Healed, and the file is changed")
		}
	case r.Heal == HealFile:
		told = told.Warn("Healed for this run only; edit %s yourself, as a line has a parameter or several steps", r.Path)
	default:
		told = told.Warn("Healed for this run only; --heal=write changes the file")
	}
	return result.With(healedField{edits}).Aside(told.Quote(strings.Join(shown, "\n"))), err
}

func (r run) rewriteFile(lines []string) error {
	path, err := CheckPath(r.Env, r.Path)
	if err != nil {
		return err
	}
	return workspace.WriteFile(path, 0o644, []byte(r.Env.Redactor.Redact(strings.Join(lines, "\n"))))
}
