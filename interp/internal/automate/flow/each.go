package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

// maxListed is how many bad rows an error lists.
const maxListed = 10

// Batch runs a flow once a row, and prints a JSON line for each.
type Batch struct {
	Replay
	Rows []Row
	// File is the path of the rows.
	File string
	// Parallel, unless 0, is how many rows run at a time, each in a new session.
	Parallel       int
	Resume, DryRun bool
	// Saved and Unsaved are the lines of possibly saved rows that a person has found at the site, and has not.
	Saved, Unsaved []int

	renderer output.Renderer
	journal  *journal
	// mu guards the counts, and printing.
	mu                       sync.Mutex
	finished, failed, wanted int
	// uncertain are the lines of the rows that are possibly saved.
	uncertain []int
}

// Run checks every row, and then runs those that are still to do.
func (b *Batch) Run(ctx context.Context) (result output.Result, err error) {
	b.renderer = b.Env.Runner.Renderer(b.Env.Settings)
	given := slices.Sorted(maps.Keys(b.Rows[0].Values))
	sites, err := b.checkRows(ctx)
	if err == nil {
		b.journal, err = openJournal(b.Env.Settings, b.Name, b.File)
	}
	if err != nil {
		return result, err
	}
	defer b.journal.close()
	keys, todo, err := b.choose(given)
	if err != nil {
		return result, err
	}
	if b.DryRun {
		todo = slices.DeleteFunc(todo, func(i int) bool { return b.Resume && b.journal.states[keys[i]] == possiblySaved })
		for _, i := range todo {
			b.renderer.PrintJSON(b.heading(i))
		}
		fmt.Fprintf(b.renderer.Stderr, "✓ %d rows would run; nothing ran\n", len(todo))
		return output.Result{Printed: true}, nil
	}
	return b.runRows(ctx, todo, keys, sites)
}

// checkRows gives each row its final values, and returns the sites that they reach between them.
func (b *Batch) checkRows(ctx context.Context) (sites allowlist.List, err error) {
	if !b.IsScript() {
		if _, err := b.Plan(b.Env.Runner, b.Env.Settings); err != nil {
			return nil, err
		}
	}
	var faults []string
	var first *drivers.Error
	for i, row := range b.Rows {
		values, err := b.Bind(row.Values)
		if b.Rows[i].Values = values; err == nil {
			err = b.Check(ctx, values)
		}
		if err != nil {
			failure := contract.AsFailure(err)
			first = cmp.Or(first, failure)
			faults = append(faults, strings.TrimSuffix(fmt.Sprintf("line %d: %s: %s", row.Line, failure.Message, failure.Quote), ": "))
			continue
		}
		limits, _ := b.limits(b.Env, values)
		sites = append(sites, limits.Sites...)
	}
	if first != nil {
		return nil, drivers.Errorf(codes.Usage, "%d of %d rows cannot be used; nothing ran", len(faults), len(b.Rows)).
			Quoting(strings.Join(faults[:min(len(faults), maxListed)], "\n")).Try("%s", cmp.Or(first.Hint, "correct those lines"))
	}
	slices.Sort(sites)
	return slices.Compact(sites), ctx.Err()
}

// choose returns the key of each row, and the indexes of those that are not done. given are the parameters that the rows came with.
func (b *Batch) choose(given []string) (keys []string, todo []int, err error) {
	states := b.journal.states
	keys, unknown := b.journal.recognise(b.Rows, given)
	resumes := b.Resume && len(states) > 0
	if resumes && unknown != nil {
		return nil, nil, unknown
	}
	if err := cmp.Or(b.resolveUncertain(keys, b.Saved, done), b.resolveUncertain(keys, b.Unsaved, notSent)); err != nil {
		return nil, nil, err
	}
	before := 0
	for i := range b.Rows {
		isDone := keys != nil && states[keys[i]] == done
		if isDone {
			before++
		}
		if !isDone || !resumes {
			todo = append(todo, i)
		}
	}
	switch {
	case resumes:
		fmt.Fprintf(b.renderer.Stderr, "%d rows were done before\n", before)
		return keys, todo, nil
	case b.Resume:
		b.renderer.Warn("No earlier run of this file is known, so every row is still to do")
	case before > 0 && before < len(keys):
		b.renderer.Warn(fmt.Sprintf("%d of these rows were done before, and run again; --resume leaves such rows out", before))
	}
	if !b.DryRun {
		err = b.journal.restart(given)
	}
	return keysOf(b.Rows, given), todo, err
}

// resolveUncertain gives possibly saved rows the state that a person has found at the site.
func (b *Batch) resolveUncertain(keys []string, lines []int, found rowState) error {
	for _, line := range lines {
		i := slices.IndexFunc(b.Rows, func(row Row) bool { return row.Line == line })
		isUncertain := i >= 0 && keys != nil && slices.Contains([]rowState{possiblySaved, found}, b.journal.states[keys[i]])
		if !isUncertain {
			return drivers.Errorf(codes.Usage, "line %d has no row that is possibly saved; nothing ran", line).
				Try("--resume by itself, which names those lines")
		}
		if b.journal.states[keys[i]] = found; b.DryRun {
			continue
		}
		if err := b.journal.note(keys[i], found); err != nil {
			return err
		}
	}
	return nil
}

// advise says how to go on after rows have failed.
func (b *Batch) advise() {
	if b.failed > len(b.uncertain) || b.finished < b.wanted {
		b.renderer.Warn("Add --resume to run only the rows that were not sent")
	}
	if len(b.uncertain) == 0 {
		return
	}
	slices.Sort(b.uncertain)
	lines := strings.ReplaceAll(strings.Trim(fmt.Sprint(b.uncertain[:min(len(b.uncertain), maxListed)]), "[]"), " ", ",")
	if len(b.uncertain) > maxListed {
		lines += fmt.Sprintf(" and %d more", len(b.uncertain)-maxListed)
	}
	b.renderer.Warn("Possibly saved, by line: " + lines + ". Look for each at the site, then add --resume with " +
		"--saved LINES for those that are there, and --unsaved LINES for those to run again")
}

func (b *Batch) runRows(ctx context.Context, todo []int, keys []string, sites allowlist.List) (result output.Result, err error) {
	// Closing the session stops the run, including the rows that have sessions of their own.
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if s := b.Env.Running(); s != nil && b.Parallel > 0 {
		var unbind func()
		ctx, unbind = s.Bind(ctx)
		defer unbind()
	}
	start := func(one run, _ Row) (output.Result, error) { return one.do(ctx) }
	if b.Parallel > 0 {
		if start, err = b.inSiblings(ctx, sites); err != nil {
			return result, err
		}
	}
	var running sync.WaitGroup
	slots := make(chan struct{}, max(1, b.Parallel))
	b.wanted = len(todo)
	for _, i := range todo {
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		running.Go(func() {
			defer func() { <-slots }()
			result, now, err := b.runRow(ctx, b.Rows[i], keys[i], start)
			// The next row would navigate away from the page whose write awaits confirmation.
			holdsSharedPage := drivers.CodeOf(err) == codes.ConfirmationRequired && b.Parallel == 0
			if holdsSharedPage || drivers.CodeOf(err) == codes.SessionClosed {
				stop(err)
			}
			b.report(i, result, now, err)
		})
	}
	running.Wait()
	if drivers.CodeOf(context.Cause(ctx)) == codes.SessionClosed {
		b.renderer.Warn(fmt.Sprintf("The session was closed: %d of %d rows failed, and %d did not run", b.failed, b.wanted, b.wanted-b.finished))
		return output.Result{Printed: true}, session.ClosedMeanwhile()
	}
	if b.failed > 0 || b.finished < b.wanted {
		b.advise()
		return output.Result{Printed: true}, drivers.Errorf(codes.Failed, "%d of %d rows failed", b.failed, b.wanted)
	}
	return output.Result{Printed: true}, nil
}

// wasCutOff is true of a failure after which nobody can say what the site has received.
func wasCutOff(err error) bool {
	lost := []codes.Code{codes.Cancelled, codes.SessionClosed, codes.BrowserLost, codes.TabCrashed, codes.Detached}
	return slices.Contains(lost, drivers.CodeOf(err))
}

// runRow runs a row, and notes in the journal when it first acts and how it ends.
func (b *Batch) runRow(ctx context.Context, row Row, key string,
	start func(run, Row) (output.Result, error)) (output.Result, rowState, error) {
	if b.journal.states[key] == possiblySaved {
		return output.Result{}, possiblySaved, drivers.Errorf(codes.WrongState, "an earlier run may have saved it, so it was left out").
			Try("check at the site, then add --saved %d if it is there, or --unsaved %[1]d to run it again", row.Line)
	}
	one, acted, sent := b.with(row.Values), false, false
	one.onSent = func() { sent = true }
	one.beforeStep = func(step *contract.Step) error {
		writes := contract.SendsWrite(step)
		sent = sent || writes
		acts := writes || slices.ContainsFunc(step.Effects(), func(e cli.Effect) bool { return e == cli.Interact || e == cli.Eval })
		if acted || b.OnlyReads() || !acts {
			return nil
		}
		acted = true
		return b.journal.note(key, possiblySaved)
	}
	result, err := start(one, row)
	now := done
	if err != nil {
		if now = notSent; acted && (sent || ctx.Err() != nil || wasCutOff(err)) {
			now = possiblySaved
		}
	}
	// If this fails, the row stays possibly saved, which is safe: it does not run again either.
	_ = b.journal.note(key, now)
	return result, now, err
}

func (b *Batch) heading(index int) rowHeading {
	params := maps.Clone(b.Rows[index].Values)
	for name, value := range params {
		params[name] = b.renderer.Redactor.Redact(value)
	}
	return rowHeading{Row: index + 1, Line: b.Rows[index].Line, Params: params}
}

func (b *Batch) report(index int, result output.Result, now rowState, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var failure *drivers.Error
	if b.finished++; err != nil {
		failure, b.failed = contract.AsFailure(err), b.failed+1
	}
	if now == possiblySaved {
		b.uncertain = append(b.uncertain, b.Rows[index].Line)
	}
	b.renderer.PrintJSON(rowOutcome{b.heading(index), b.renderer.Envelope("", result, failure), now.String()})
	fmt.Fprintf(b.renderer.Stderr, "%d/%d done, %d failed\n", b.finished-b.failed, b.wanted, b.failed)
}
