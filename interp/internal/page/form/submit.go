package form

import (
	"context"
	"fmt"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/judge"
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
	"github.com/agentbrowser/agent-browser/snapshot"
)

// Submit sends the form by a target or, if none is given, by its one evident button. The verdict is that of the click.
func (f *Filler) Submit(ctx context.Context, target locator.Target) (err error) {
	before := len(f.Result.Data)
	if target.Given() {
		err = f.step(ctx, nil, "click", target.String())
	} else {
		err = f.sendByOwnButton(ctx)
	}
	if news, _ := output.Find[judge.News](output.Result{Data: f.Result.Data[before:]}); err == nil && len(news.PageMessages) > 0 {
		f.Result = f.Result.With(messagesField{news.PageMessages}).
			Routine(output.Success(nil, "Sent; the page says").Quote(strings.Join(news.PageMessages, "\n")))
	}
	return err
}

type (
	messagesField struct {
		Messages []string `json:"messages"`
	}
	buttonField struct {
		Button string `json:"button"`
	}
)

func (f *Filler) sendByOwnButton(ctx context.Context) error {
	first, last := f.endFields()
	var button *inpage.Button
	err := f.inPage(ctx, locator.Target{}, func(ctx context.Context, _ *contract.Env) error {
		found, err := act.ButtonsFor(ctx, first, last.Element)
		if drivers.CodeOf(err) == codes.StaleRef {
			return drivers.Errorf(codes.NotFound, "the fields were set, and then the form went away").Try("snapshot -i to see whether it was sent")
		}
		button = found.Pick(describe.SubmitButton)
		if submitsByEnter := found.InForm && len(found.Buttons) == 0; err != nil || button != nil || submitsByEnter {
			return err
		}
		return noEvidentButton(found.Buttons)
	})
	switch {
	case err != nil:
		return err
	case button == nil:
		return f.step(ctx, nil, "press", "Enter")
	}
	element := snapshot.Element{Frame: last.Element.Frame, Document: button.Document, Key: button.Key}
	f.Result = f.Result.With(buttonField{button.Name})
	f.Result = f.Result.Aside(output.Quote(nil, "--submit: "+shorten.To(button.Name, 60)))
	return f.step(ctx, &element, "click", fmt.Sprintf("~%s button", shorten.To(describe.Escape(button.Name), 60)))
}

// OuterElement is a field's element or, for an editor that has a frame of its own, that of the form around the frame.
func OuterElement(field *snapshot.Item) snapshot.Element {
	if forms := field.Forms; len(forms) > 0 && forms[len(forms)-1].Document != field.Element.Document {
		return forms[len(forms)-1]
	}
	return field.Element
}

// endFields are the first and last that were set, in the outermost document.
func (f *Filler) endFields() (first snapshot.Element, last snapshot.Item) {
	for _, s := range f.done {
		item := s.item
		item.Element = OuterElement(&item)
		if last.Element.Key == 0 {
			first = item.Element
		}
		isStillInForm := s.state != nil && len(item.Forms) > 0
		if item.Element.Document == first.Document || isStillInForm {
			last = item
		}
	}
	return first, last
}

func noEvidentButton(buttons []inpage.Button) error {
	var names []string
	for _, b := range buttons[:min(len(buttons), 8)] {
		names = append(names, fmt.Sprintf("%q", shorten.To(b.Name, 60)))
	}
	failure := drivers.Errorf(codes.Ambiguous, "the fields are set, but no one button is evidently the one that sends them").
		Try("click '~ITS NAME'")
	if len(names) > 0 {
		failure.Quote = "buttons: " + strings.Join(names, ", ")
	}
	return failure
}
