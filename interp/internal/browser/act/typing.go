package act

import (
	"context"
	"errors"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// maxKeyRetries is how often one key is sent before we conclude that the page keeps the focus from its field.
const maxKeyRetries = 3

// Type adds text to a field with real key events. It takes the focus back if the page moves it.
func (a *Actor) Type(ctx context.Context, target locator.Target, text string) error {
	var movedOn bool
	e, err := a.enterText(ctx, target, inpage.TextArgs{Text: text}, func(f field) (err error) {
		movedOn, err = a.typeInto(ctx, f, text)
		return err
	})
	if err == nil && e.Kind == inpage.CodeEditor {
		return a.writeEditor(ctx, e.at, inpage.EditorText{Text: text})
	}
	// Enter and Tab may submit or leave the field, and a code's boxes pass the focus along.
	mayHaveLeftField := strings.ContainsAny(text, "\n\t") || movedOn
	canReadBack := !e.gone && e.Editable && text != "" && !mayHaveLeftField
	if err != nil || !canReadBack {
		return err
	}
	return a.awaitText(ctx, &e, func(held string) bool {
		return held != e.Before && strings.Contains(alphanumerics(held), alphanumerics(text))
	})
}

// typeInto asks the page after each key whether it went in, and sends again one that the guard swallowed.
func (a *Actor) typeInto(ctx context.Context, f field, text string) (movedOn bool, err error) {
	characters := charactersOf(text)
	var seen inpage.KeyResult
	for sent, retries := 0, 0; sent < len(characters); {
		last := sent == len(characters)-1
		if err = a.typeKey(ctx, characters[sent]); err == nil {
			seen, err = inpage.AfterKey.Call(ctx, f.at.frame, inpage.SentKey{Key: string(characters[sent]), Last: last})
		}
		code := drivers.CodeOf(err)
		switch {
		case last && (causedByInput(err) || code == codes.StaleRef):
			return true, nil
		case code == codes.StaleRef || code == codes.NotActionable || code == codes.DocumentGone:
			return false, stoppedTyping(sent+1, len(characters), err)
		case err != nil:
			return false, err
		case !seen.Strayed:
			sent, retries = sent+1, 0
		default:
			if retries++; retries == maxKeyRetries {
				return false, stoppedTyping(sent, len(characters), nil)
			}
		}
	}
	return seen.MovedOn, nil
}

func stoppedTyping(sent, all int, cause error) error {
	failure := drivers.Errorf(codes.NoEffect, "the page took the focus from the field, so typing stopped after %d of %d keys", sent, all).
		Try("snapshot -i, then fill, which enters the text at once")
	if refused, isRefusal := errors.AsType[inpage.Refusal](cause); isRefusal {
		failure.Quote = refused.Failure.Quote
	}
	return failure
}

// TypeKeys types a key at a time into whatever has the focus.
func (a *Actor) TypeKeys(ctx context.Context, text string) error {
	a.returnToField(ctx)
	characters := charactersOf(text)
	for i, character := range characters {
		if err := a.typeKey(ctx, character); err != nil {
			if i == len(characters)-1 {
				return Delivered(err)
			}
			return err
		}
	}
	return a.Flush(ctx)
}

func (a *Actor) typeKey(ctx context.Context, character rune) error {
	key := characterKey(character)
	return a.keys(ctx, a.keyEvent(key, true), a.keyEvent(key, false))
}

func charactersOf(text string) []rune {
	return []rune(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
}
