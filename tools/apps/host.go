package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/internal/testrig"
)

const startLimit = 2 * time.Minute

// host runs the applications' programs in a scratch home.
type host struct {
	ctx         context.Context // the life of every program that it starts
	tools, home string
	password    string // of every account; random, as two of the applications run code for whoever signs in
	addresses   []string
}

func newHost(ctx context.Context, tools string) (*host, error) {
	tools, err := filepath.Abs(tools)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(tools); err != nil {
		return nil, fmt.Errorf("the applications are not installed; run make apps-tools: %w", err)
	}
	addresses, err := freeAddresses(3)
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", "apps")
	return &host{ctx: ctx, tools: tools, home: home, password: strings.ToLower(rand.Text()[:16]), addresses: addresses}, err
}

// freeAddresses holds each port until it has them all, so that they differ.
func freeAddresses(count int) (addresses []string, err error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses, nil
}

// takeAddress hands out a free address on loopback.
func (h *host) takeAddress() string {
	address := h.addresses[0]
	h.addresses = h.addresses[1:]
	return address
}

func (h *host) path(parts ...string) string { return filepath.Join(h.home, filepath.Join(parts...)) }

// conda returns the path of a program from conda-forge.
func (h *host) conda(program string) string { return filepath.Join(h.tools, "conda", "bin", program) }

// command prepares a program that sees none of the caller's settings.
func (h *host) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(h.ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = h.home, time.Second
	cmd.Env = []string{"HOME=" + h.home, "TMPDIR=" + h.home, "LANG=C.UTF-8", "PATH=" + h.conda("") + ":" + os.Getenv("PATH")}
	return cmd
}

// output runs a program to its end, and returns what it printed.
func (h *host) output(program string, args ...string) (string, error) {
	var complaints bytes.Buffer
	cmd := h.command(program, args...)
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", filepath.Base(program), err, printed, &complaints)
	}
	return strings.TrimSpace(string(printed)), nil
}

// launch starts a server with its output in NAME.log, and waits until ready succeeds.
func (h *host) launch(name string, server *exec.Cmd, ready func() error) error {
	log, err := os.Create(h.path(name + ".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	server.Stdout, server.Stderr = log, log
	if err := server.Start(); err != nil {
		return err
	}
	if err := awaitReady(server, ready); err != nil {
		logged, _ := readFile(log.Name())
		return fmt.Errorf("%s did not start: %w\n%s", name, err, tail(logged))
	}
	return nil
}

func awaitReady(server *exec.Cmd, ready func() error) error {
	exited := make(chan error, 1)
	go func() { exited <- server.Wait() }()
	deadline := time.Now().Add(startLimit)
	for {
		if err := ready(); err == nil || time.Now().After(deadline) {
			return err
		}
		select {
		case err := <-exited:
			return fmt.Errorf("it exited: %v", err)
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// close ends the servers, with their workers and kernels, and removes the home.
func (h *host) close() {
	for attempts := 0; attempts < 50 && len(h.processes()) > 0; attempts++ {
		for _, id := range h.processes() {
			testrig.Signal(id, os.Kill)
		}
		time.Sleep(20 * time.Millisecond)
	}
	_ = os.RemoveAll(h.home)
}

// processes leaves out those that only name the home, such as a person's pager on a log.
func (h *host) processes() (ids []int) {
	for id := range testrig.Processes(h.home) {
		environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", id))
		if slices.Contains(strings.Split(string(environment), "\x00"), "HOME="+h.home) {
			ids = append(ids, id)
		}
	}
	return ids
}

// writeFiles writes each text at its path below a folder.
func writeFiles(folder string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func readFile(path string) (string, error) {
	text, err := os.ReadFile(path)
	return string(text), err
}

// tail returns the last lines of an output, where its error is.
func tail(output string) string {
	lines := strings.Split(output, "\n")
	return strings.Join(lines[max(0, len(lines)-25):], "\n")
}
