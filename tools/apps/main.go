// Command apps does jobs in real applications and checks each outcome behind the browser's back: apps BINARY [PART-OF-A-JOB'S-NAME].
// With -serve it only starts the applications, for work by hand. With -sight it measures the snapshot instead of doing jobs.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

var (
	firefox = flag.Bool("firefox", false, "work in firefox-esr, through the extension")
	serving = flag.Bool("serve", false, "run no jobs, and leave the applications running until interrupted")
	arena   = flag.String("sight", "", "measure refs and lists, with the applications of WebArena-Infinity in this folder")
	tools   = flag.String("tools", ".tools/apps", "the folder in which make installed the applications")
	verbose = flag.Bool("v", false, "print every step and its output")
)

// application is a real web application with seeded data.
type application interface {
	// start returns once it is seeded and answers.
	start() error
	// String gives its address and logins.
	String() string
	// signIn is the command string that each of its jobs starts with.
	signIn() string
	// jobs is given the folder in which the binary runs.
	jobs(folder string) []job
	// flowJobs record, replay and run site commands.
	flowJobs() []job
	// taskJobs are goals for the task command.
	taskJobs() []job
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *serving == (flag.NArg() > 0) || flag.NArg() > 2 {
		log.Fatal("usage: apps BINARY [PART-OF-A-JOB'S-NAME], or apps -serve")
	}
	if *guard != "" && *guard != "read-only" && *guard != "write" {
		log.Fatal("-guard takes read-only or write")
	}
	ctx := untilInterrupted()
	if err := run(ctx); err != nil {
		log.Fatal(cmp.Or(context.Cause(ctx), err))
	}
}

// untilInterrupted turns the signals that would end the program into a cancellation, so that it ends its servers first.
func untilInterrupted() context.Context {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	return ctx
}

func run(ctx context.Context) error {
	host, err := newHost(ctx, *tools)
	if err != nil {
		return err
	}
	defer host.close()
	if *arena != "" {
		return measureSight(host, flag.Arg(0), *arena, flag.Arg(1))
	}
	applications := []application{newGitea(host), newWordPress(host), newJupyter(host)}
	if *serving {
		return serve(host, applications)
	}
	return runJobs(host, applications, flag.Arg(0), flag.Arg(1))
}

func serve(host *host, applications []application) error {
	if err := startAll(applications); err != nil {
		return err
	}
	for _, application := range applications {
		fmt.Println(application)
	}
	fmt.Printf("Data and logs are in %s, until process %d is interrupted.\n", host.home, os.Getpid())
	<-host.ctx.Done()
	return nil
}

func startAll(applications []application) error {
	failures := make([]error, len(applications))
	var starting sync.WaitGroup
	for i, application := range applications {
		starting.Go(func() { failures[i] = application.start() })
	}
	starting.Wait()
	return errors.Join(failures...)
}
