package act

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
)

// Fill replaces the value of any kind of field. With secretOrigin, it does so only in a document of that origin.
// If the field then reads otherwise than text, as phone and date fields do, the result is what it holds.
func (a *Actor) Fill(ctx context.Context, target locator.Target, text, secretOrigin string) (reformatted string, err error) {
	args := inpage.TextArgs{Text: text, Replace: true, Origin: secretOrigin, IsDate: mayBeDate(text)}
	e, err := a.replaceText(ctx, target, args)
	switch {
	case err != nil:
		return "", err
	case e.Kind == inpage.CodeEditor:
		return "", a.writeEditor(ctx, e.at, inpage.EditorText{Text: text, Replace: true})
	case e.Kind == inpage.Stepper:
		return "", a.stepTo(ctx, e.at, text)
	case e.Kind == inpage.DatePicker:
		return a.pickDate(ctx, e.at, text)
	case e.Kind == inpage.Sections:
		return a.fillSections(ctx, e.at, text)
	case e.Kind == inpage.Boxes:
		return "", a.fillBoxes(ctx, e.at, text)
	case e.Kind == inpage.WrittenDate:
		return a.writeDates(ctx, e.field, text)
	case e.Kind != "":
		if args.Text, err = toNativeFormat(e.Kind, text); err != nil {
			return "", err
		}
		args.Respelled = true
		if e, err = a.replaceText(ctx, target, args); err != nil {
			return "", err
		}
	}
	return a.readBack(ctx, e, args.Text, text)
}

// readBack fails unless a field holds what was typed. It returns what it holds, if that reads otherwise than what was given.
func (a *Actor) readBack(ctx context.Context, e entry, typed, text string) (reformatted string, err error) {
	if e.gone {
		return "", nil
	}
	err = a.awaitText(ctx, &e, func(held string) bool { return sameText(held, typed) || !e.Password && isEquivalent(held, typed) })
	if err == nil && !sameText(e.held.Text, text) {
		reformatted = e.held.Text
	}
	return reformatted, err
}

func (a *Actor) replaceText(ctx context.Context, target locator.Target, args inpage.TextArgs) (entry, error) {
	return a.enterText(ctx, target, args, func(field) error {
		if args.Text == "" {
			return a.tap(ctx, "Delete", 1)
		}
		return Delivered(a.Tab.Page.InsertText(ctx, args.Text))
	})
}

// tap presses a key some times, without waiting for the page in between.
func (a *Actor) tap(ctx context.Context, key string, times int) error {
	return Delivered(a.keys(ctx, slices.Repeat(a.chordEvents(ctx, chordOf(key), true, true), times)...))
}

// toNativeFormat writes a value as a native field of this type wants it.
func toNativeFormat(kind inpage.FieldKind, text string) (string, error) {
	form := map[inpage.FieldKind]struct {
		read func(string) (string, error)
		hint string
	}{
		"date":           {spelling.Date, "YYYY-MM-DD"},
		"datetime-local": {spelling.DateTime, "YYYY-MM-DD HH:MM"},
		"month":          {spelling.Month, "YYYY-MM"},
		"time":           {spelling.Time, "HH:MM"},
		"number":         {spelling.Number, "digits with a decimal point and no grouping, as in 1300.5"},
	}[kind]
	if form.read == nil {
		return "", inpage.UnknownAnswer(string(kind))
	}
	plain, err := form.read(text)
	if err != nil {
		return "", drivers.Errorf(codes.BadValue, "the field takes a %s, and %v", kind, err).Try("%s", form.hint)
	}
	return plain, nil
}

// writeEditor pastes into a code editor, and checks all that it then holds, to the last space.
func (a *Actor) writeEditor(ctx context.Context, input inFrame, args inpage.EditorText) error {
	args.Text = string(charactersOf(args.Text))
	wanted, err := ask(ctx, input, inpage.WriteEditor, args)
	if err == nil && wanted == "" {
		err = a.tap(ctx, "Delete", 1)
	}
	if err != nil {
		return Delivered(err)
	}
	err = Retry(ctx, min(a.Timeout, settle.ControlUpdate), func() error {
		held, err := ask(ctx, input, inpage.Value, nil)
		if err != nil || held == wanted {
			return err
		}
		return NotYet(drivers.Errorf(codes.NoEffect, "the editor did not keep the text as it is").
			Quoting(fmt.Sprintf("it holds: %s", shorten.To(held, 500))).Try("get value to see all of it; the editor may be read-only"))
	})
	if err != nil {
		return Delivered(err)
	}
	return a.Flush(ctx)
}
