package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// job is something that a person would ask for. It starts signed in, in a session of its own, and relies on no other job.
type job struct {
	name  string
	files map[string]string // written where the binary runs
	steps []step
	// goal, if set, stands in place of steps.
	goal  *goal
	check check
	// reads says that it changes nothing, and isSeveral that it does many jobs in one.
	reads, isSeveral bool
}

// step is one call of the binary, which must exit 0.
type step struct {
	run    string // a command string; @{button "Save"} stands for the ref on the line of the last step's output that has that text
	prints string // text that its output must have
	omits  string // text that it must not have
	// test, in place of run, is an exported flow to run under Playwright, with the login in login.json and these variables.
	test string
	env  []string
}

// check asks the application, never the browser, whether a job was done.
type check func() error

// equals checks what read returns.
func equals(want string, read func() (string, error)) check {
	return func() error {
		got, err := read()
		if err == nil && got != want {
			return fmt.Errorf("the application has %q, want %q", got, want)
		}
		return err
	}
}

func all(checks ...check) check {
	return func() (err error) {
		for _, check := range checks {
			err = errors.Join(err, check())
		}
		return err
	}
}

// runJobs runs the jobs whose names have the given part, and starts only the applications that they need.
func runJobs(host *host, applications []application, binary, part string) error {
	browser, err := newBrowser(host.ctx, binary, host.password)
	if err != nil {
		return err
	}
	defer browser.Close()
	chosen := map[application][]job{}
	for _, application := range applications {
		for _, job := range slices.Concat(application.jobs(browser.Home), application.flowJobs(), application.taskJobs()) {
			_, canBeGuarded := application.(guarded)
			if strings.Contains(job.name, part) && (*guard == "" || canBeGuarded && job.suitsGuard()) {
				chosen[application] = append(chosen[application], job)
			}
		}
	}
	if len(chosen) == 0 {
		return fmt.Errorf("no job has %q in its name", part)
	}
	if err := startAll(slices.Collect(maps.Keys(chosen))); err != nil {
		return err
	}
	var passed, failed int
	tasks := tally{}
	for _, application := range applications {
		for _, job := range chosen[application] {
			started := time.Now()
			err := job.do(browser, application)
			switch tasks.add(job, err); {
			case host.ctx.Err() != nil:
				return host.ctx.Err()
			case errors.Is(err, errAsked):
				fmt.Printf("asks %s\n     %s\n", job.name, strings.ReplaceAll(err.Error(), "\n", "\n     "))
			case err != nil:
				failed++
				fmt.Printf("FAIL %s\n     %s\n", job.name, strings.ReplaceAll(err.Error(), "\n", "\n     "))
			default:
				passed++
				var approvals string
				if *guard == "write" {
					approvals = fmt.Sprintf(", approvals: %d", browser.approvals)
				}
				fmt.Printf("ok   %s (%.1f s%s)\n", job.name, time.Since(started).Seconds(), approvals)
			}
		}
	}
	if *guard == "" {
		err = tasks.report()
	}
	if fmt.Printf("%d passed, %d failed\n", passed, failed); failed > 0 {
		return errors.New("some jobs failed")
	}
	return err
}

func (j job) do(browser *browser, application application) error {
	if j.check != nil && j.check() == nil {
		return errors.New("its check passes before it has run")
	}
	if err := writeFiles(browser.Home, j.files); err != nil {
		return err
	}
	// The person's browser would keep the last job's login.
	if *firefox {
		if err := browser.StartFirefox(); err != nil {
			return err
		}
	}
	defer func() { _, _ = browser.run("close") }()
	browser.variables, browser.approvals, browser.wasRefused = nil, 0, false
	if j.goal == nil || !j.goal.signedOut {
		if err := browser.follow([]step{{run: application.signIn()}}); err != nil {
			return err
		}
	}
	switch *guard {
	case "read-only":
		return j.doReadOnly(browser, application.(guarded))
	case "write":
		browser.variables = []string{"AGENT_BROWSER_CONFIRM_ACTIONS=write",
			"AGENT_BROWSER_SAFE_ADDRESSES=" + application.(guarded).safeAddresses()}
	}
	return j.work(browser)
}

func (j job) work(browser *browser) error {
	if err := browser.follow(j.steps); err != nil {
		return err
	}
	if j.goal != nil {
		return j.pursue(browser)
	}
	// Once only: when the last step has exited 0, the work must be done.
	return j.check()
}
