// Package session holds whatever outlives a command: a browser context, its tabs and what happened in them.
//
// # A session's life
//
// A session is starting, running, closing or closed, and a name has one session until that one is closed. Calls queue on the name.
// Closing does not queue: it cancels the session's context, which every step, launch, restore and save is bound to.
//
// # Who locks what
//
// A call takes its turn with a session by [Manager.Hold], and keeps it to its end. The holder alone uses the exported
// fields of the [Session] and its [Tab]s, and what [Extra] returns. Closing and watching do not wait for a turn.
// A person's input uses [Tab.Input] too, in [Session.AsPerson], which no step overlaps.
//
// The driver's events arrive on its own goroutine, so all that they change is guarded by Session.mu: the tabs, their
// loading and their traffic. Change it through update, which wakes whoever is in await. Never call a driver with it held.
//
// Locks are taken in this order: rest.mu; Manager.mu; lifeCycle.starting; Session.mu; that of the logs or inbox; that of a feed.
// Listeners subscribe to a feed, and so run under none of these locks.
package session
