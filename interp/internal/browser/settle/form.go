package settle

import (
	"slices"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

// complaints returns the messages with which the page has refused what the latest action sent.
func (t *Tracker) complaints() (texts []string) {
	a, form := t.action, t.seen.Form
	// The page that had the form cannot be asked once it has gone.
	leftByForm := a.leftDocument && !a.followsLink && (a.wrote || len(a.edited) > 0)
	wasSent := form.Submitted || form.Pressed || leftByForm
	if !wasSent && !a.wrote {
		return nil
	}
	if form.Submitted && len(form.Unsent) > 0 {
		return form.Unsent // the page had the browser show what the site objected to
	}
	hasSuccessMessage := slices.ContainsFunc(t.seen.Messages, func(m inpage.Message) bool { return m.Tone == inpage.Good && t.isNew(m) })
	for _, m := range t.seen.Messages {
		if t.isNew(m) && t.refuses(m, wasSent, hasSuccessMessage) {
			texts = append(texts, m.Text)
		}
	}
	hadEffect := a.requested || a.leftDocument || t.seen.Redrawn
	isStillFilled := form.Submitted && form.Present && !form.Emptied
	if len(texts) > 0 || hadEffect || !isStillFilled {
		return texts
	}
	// The submit had no effect at all, so the errors that the form showed while it was being filled in must have blocked it.
	for _, m := range t.seen.Messages {
		if m.Showing && m.InForm && (m.Tone == inpage.Error || m.Tone == inpage.Invalid) {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// isNew is true of a message that the page did not have before the action, or with which it refuses a second try.
func (t *Tracker) isNew(m inpage.Message) bool {
	a := t.action
	isShownAgain, nothingHappened := m.Anew || a.leftDocument, !a.requested && !t.seen.Redrawn
	refusesAgain := slices.Contains(t.refusal, m.Text) && (isShownAgain || nothingHappened)
	return !a.priorMessages[m.Text] || refusesAgain
}

// refuses reports whether a new message is a refusal. The less clearly it is styled as an error, the more evidence the form must give.
func (t *Tracker) refuses(m inpage.Message, wasSent, hasSuccessMessage bool) bool {
	a, form := t.action, t.seen.Form
	// A page empties a form that it has saved, and may then mark its required fields.
	formRemains := wasSent && form.Present && (a.leftDocument || !form.Emptied || !a.accepted)
	// A button that only sits among fields may not be a submit button, so its messages may be about anything.
	wasSurelySent := form.Submitted || a.wrote || a.leftDocument
	isAboutForm := wasSurelySent || m.Near
	switch {
	case m.Tone == inpage.Error && m.IsBox:
		isToastOverForm := m.Floats && form.HasFields
		return (isAboutForm || isToastOverForm) && (form.Present || !hasSuccessMessage)
	case !m.Showing:
		return false
	case m.Tone == inpage.Error:
		wentWithoutSuccess := wasSent && a.wrote && !form.Present && !hasSuccessMessage
		return formRemains && isAboutForm || wentWithoutSuccess
	case m.Tone == inpage.Alert:
		// Toasts have this role whatever they say, as has the answer to a search.
		answersForm := a.wrote || !a.requested && isAboutForm
		return formRemains && answersForm && !m.Floats && !hasSuccessMessage
	case m.Tone == inpage.Red || m.Tone == inpage.Invalid:
		return formRemains && m.Near && !hasSuccessMessage
	}
	return false
}
