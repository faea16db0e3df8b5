// Package dashboard serves the page on which a person watches sessions, takes over and answers the inbox.
package dashboard

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/workspace"
	"github.com/agentbrowser/agent-browser/interp/internal/person/watch"
	"github.com/agentbrowser/agent-browser/state"
)

const defaultPort = 4848

// Dashboard implements contract.Dashboard.
type Dashboard struct {
	*watch.Board

	resuming sync.Once
	// changing is held while the server starts or stops. Every step reads running, so that has no lock.
	changing sync.Mutex
	running  atomic.Pointer[server]
}

// address is where the dashboard is, and who may come in. It is saved, so that a new daemon serves the same link.
type address struct {
	Port    uint16   `json:"port"`
	Token   string   `json:"token"`
	Origins []string `json:"origins"`
}

func (a address) link() string { return fmt.Sprintf("http://127.0.0.1:%d/?token=%s", a.Port, a.Token) }

func (a address) origins() []string {
	return append([]string{fmt.Sprint("http://127.0.0.1:", a.Port), fmt.Sprint("http://localhost:", a.Port)}, a.Origins...)
}

func (a address) hasHost(host string) bool {
	return slices.ContainsFunc(a.origins(), func(origin string) bool { return strings.HasSuffix(origin, "://"+strings.ToLower(host)) })
}

// savedAt is "" for an interpreter without a daemon.
func savedAt(env *contract.Env) string {
	if env.Host.SocketDir == "" {
		return ""
	}
	return filepath.Join(env.Host.SocketDir, workspace.DashboardFile)
}

// Resume is an observer of steps. At the first, it takes up the dashboard of a daemon that has ended.
func (d *Dashboard) Resume(_ context.Context, env *contract.Env, _ *contract.Step) (contract.Ending, error) {
	d.resuming.Do(func() {
		var saved address
		if data, err := os.ReadFile(savedAt(env)); err == nil && json.Unmarshal(data, &saved) == nil && saved.Token != "" {
			if s, err := listen(d.Board, saved); err == nil {
				s.keep(env)
				d.running.Store(s)
			}
		}
	})
	return nil, nil
}

// Start implements contract.Dashboard.
func (d *Dashboard) Start(env *contract.Env, options contract.DashboardOptions) (link string, err error) {
	d.changing.Lock()
	defer d.changing.Unlock()
	s := d.running.Load()
	if s == nil || !s.satisfies(options) {
		if s, err = d.replace(s, options); err != nil {
			return "", err
		}
	}
	if !options.Temporary {
		if s.keep(env); savedAt(env) != "" {
			err = workspace.WriteFile(savedAt(env), 0o600, output.Marshal(s.address))
		}
	}
	return s.link(), err
}

func (a address) satisfies(options contract.DashboardOptions) bool {
	portFits := options.Port == nil || *options.Port == 0 || *options.Port == a.Port
	originsFit := options.Origins == nil || slices.Equal(options.Origins, a.Origins)
	return portFits && originsFit
}

// replace starts a server in place of old, which may be nil. old keeps running if another port is asked for and cannot be had.
func (d *Dashboard) replace(old *server, options contract.DashboardOptions) (*server, error) {
	wanted := address{Port: defaultPort, Token: rand.Text(), Origins: options.Origins}
	if options.Port != nil {
		wanted.Port = *options.Port
	} else if old != nil {
		wanted.Port = old.Port
	}
	if old != nil && old.Port == wanted.Port {
		d.end()
	}
	s, err := listen(d.Board, wanted)
	if err != nil && options.Port == nil {
		wanted.Port = 0
		s, err = listen(d.Board, wanted)
	}
	if err != nil {
		return nil, drivers.Errorf(codes.Failed, "cannot listen on port %d: %v", wanted.Port, errors.Unwrap(err)).
			Try("--port 0, which picks a free one")
	}
	d.end()
	d.running.Store(s)
	return s, nil
}

func (d *Dashboard) end() (wasRunning bool) {
	s := d.running.Swap(nil)
	if s != nil {
		s.close()
	}
	return s != nil
}

// Stop implements contract.Dashboard. Sessions are handed back, as nobody could resume them afterwards.
func (d *Dashboard) Stop(ctx context.Context, env *contract.Env) bool {
	d.changing.Lock()
	defer d.changing.Unlock()
	_ = os.Remove(savedAt(env))
	defer d.HandBackAll(ctx)
	return d.end()
}

// Close ends the server, and leaves it for the next daemon to take up.
func (d *Dashboard) Close() {
	d.changing.Lock()
	defer d.changing.Unlock()
	d.end()
}

// Token implements contract.Dashboard.
func (d *Dashboard) Token() string {
	if s := d.running.Load(); s != nil {
		return s.Token
	}
	return ""
}

// Serves implements contract.Dashboard. Under any other name for this machine, the server itself refuses.
func (d *Dashboard) Serves(address string) bool {
	s := d.running.Load()
	if s == nil {
		return false
	}
	_, host, isWeb := strings.Cut(state.OriginOf(address), "://")
	return isWeb && s.hasHost(host)
}
