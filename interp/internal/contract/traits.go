package contract

import "reflect"

// Traits say what the engine and its observers do around a command.
type Traits struct {
	// HoldsSession: the step waits until it has the session's name to itself.
	HoldsSession bool
	// StartsBrowser: the session is started first, so Env has a Session and a Tab.
	StartsBrowser bool
	// UsesPage: the step works with the current page.
	UsesPage bool
	// Acts: what the step causes is waited for and reported.
	Acts bool
	// ActsOnPage: it acts within the page that is there, as a click does.
	ActsOnPage bool
	// SendsInput: it does what a person would, so the requests that follow are part of it.
	SendsInput bool
	// PartialInput: its input is a part of a text or a gesture that the next step may go on with, so it does not wait for timers.
	PartialInput bool
	// ClicksOnce: a box that it clicks must change, and it says so if nothing does.
	ClicksOnce bool
	// Unseen: it reads the page for another command, and shows the caller nothing.
	Unseen bool
	// ReplacesPage: the current page need not answer.
	ReplacesPage bool
	// Opens: it needs no earlier page, so a session that lost its browser can go on with it.
	Opens bool
	// AnswersDialog: it runs while a dialog keeps the page from answering.
	AnswersDialog bool
	// Recorded: it belongs in a flow.
	Recorded bool
	// Looks: it tells of the page, so a brief call that ends with it needs no other look.
	Looks bool
	// Closes: it closes sessions, so nothing but the operator's own settings may stand in its way.
	Closes bool
	// Audited: it is logged even if it has no effects.
	Audited bool
	// Untraced: it is left out of a trace.
	Untraced bool
	// GivesLink: it is the operator's way to the dashboard, so it prints the token under any guard.
	GivesLink bool
	// Resumes: it begins no action of its own, but lets one go on that an earlier step began.
	Resumes bool
	// KeepsToSites: it tells of no site, and changes none, that a running flow does not declare. Only such a step may run in one.
	KeepsToSites bool
}

// The kinds of command. Each command embeds one.
type (
	// Offline needs no browser, and does not wait for the session to be free.
	Offline struct{}
	// Holding has the session's name to itself, but starts no browser.
	Holding struct{}
	// InSession needs the session started.
	InSession struct{}
	// Reading needs a page that answers.
	Reading struct{}
	// Action changes the page.
	Action struct{}
	// Navigation replaces the page with one from the tab's history.
	Navigation struct{}
	// Opening replaces the page with one that it names.
	Opening struct{}
	// Answer answers a dialog.
	Answer struct{}
)

// Traits implements Command.
func (Offline) Traits() Traits { return Traits{} }

// Traits implements Command.
func (Holding) Traits() Traits { return Traits{HoldsSession: true} }

// Traits implements Command.
func (InSession) Traits() Traits { return Traits{HoldsSession: true, StartsBrowser: true} }

// Traits implements Command.
func (Reading) Traits() Traits {
	return Traits{HoldsSession: true, StartsBrowser: true, UsesPage: true}
}

func acting() Traits {
	traits := Reading{}.Traits()
	traits.Acts, traits.Recorded = true, true
	return traits
}

// Traits implements Command.
func (Action) Traits() Traits {
	traits := acting()
	traits.ActsOnPage, traits.SendsInput = true, true
	return traits
}

// Traits implements Command.
func (Navigation) Traits() Traits {
	traits := acting()
	traits.ReplacesPage = true
	return traits
}

// Traits implements Command.
func (Opening) Traits() Traits {
	traits := Navigation{}.Traits()
	traits.Opens = true
	return traits
}

// Traits implements Command.
func (Answer) Traits() Traits {
	traits := acting()
	traits.AnswersDialog, traits.SendsInput = true, true
	return traits
}

// Marks that a command may embed beside its kind.
type (
	// Replayed belongs in a flow although it is no action.
	Replayed struct{}
	// Scripted is an action that runs the caller's own code, which awaits what it wants to.
	Scripted struct{}
	// PartialInput types, or is a part of a gesture.
	PartialInput struct{}
	// ClicksOnce is a single click.
	ClicksOnce struct{}
	// Shows tells of the page although it is replayed.
	Shows struct{}
	// Unseen reads the page for another command, and shows the caller nothing.
	Unseen struct{}
	// Audited has no effects of its own, but governs steps that do.
	Audited struct{}
	// Untraced starts or stops the trace.
	Untraced struct{}
	// GivesLink prints the dashboard's link.
	GivesLink struct{}
	// Resumes lets an earlier step's action go on.
	Resumes struct{}
	// KeepsToSites uses no page, yet may run in a flow: it concerns no site, or itself asks Env.Scope which it may.
	KeepsToSites struct{}
)

// Traits returns those of the command's kind, as its marks amend them.
func (s *Step) Traits() Traits {
	traits, command := s.Command.Traits(), reflect.TypeOf(s.Command)
	traits.PartialInput = embeds[PartialInput](command)
	traits.ClicksOnce = embeds[ClicksOnce](command)
	traits.Unseen = embeds[Unseen](command)
	traits.Audited = embeds[Audited](command)
	traits.GivesLink = embeds[GivesLink](command)
	traits.Untraced = embeds[Untraced](command)
	traits.Resumes = embeds[Resumes](command)
	traits.Recorded = traits.Recorded || embeds[Replayed](command)
	traits.KeepsToSites = traits.KeepsToSites || traits.UsesPage || embeds[KeepsToSites](command)

	isScript, onlyReads := embeds[Scripted](command), traits.UsesPage && !traits.Recorded
	traits.SendsInput = traits.SendsInput && !isScript
	traits.Looks = (traits.Looks || isScript || onlyReads || embeds[Shows](command)) && !traits.Unseen
	return traits
}

// embeds reports whether a command's struct embeds a mark, at any depth.
func embeds[Mark any](command reflect.Type) bool {
	if command.Kind() == reflect.Pointer {
		command = command.Elem()
	}
	if command.Kind() != reflect.Struct {
		return false
	}
	for field := range command.Fields() {
		if field.Anonymous && (field.Type == reflect.TypeFor[Mark]() || embeds[Mark](field.Type)) {
			return true
		}
	}
	return false
}
