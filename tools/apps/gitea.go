package main

import (
	_ "embed"
	"fmt"
	"net"
	"strings"
)

//go:embed gitea.ini
var giteaSettings string

type gitea struct {
	*host
	address, url string
}

func newGitea(host *host) *gitea {
	address := host.takeAddress()
	return &gitea{host, address, "http://" + address}
}

func (g *gitea) String() string {
	return fmt.Sprintf("Gitea       %s%s  alice (admin) or bob, password %s", g.url, repository, g.password)
}

func (g *gitea) start() error {
	_, port, _ := net.SplitHostPort(g.address)
	settings := strings.ReplaceAll(giteaSettings, "${port}", port)
	if err := writeFiles(g.path("gitea"), map[string]string{"app.ini": settings}); err != nil {
		return err
	}
	addUser := []string{"admin", "user", "create", "--must-change-password=false", "--password", g.password}
	for _, args := range [][]string{
		{"migrate"},
		append(addUser, "--username", "alice", "--email", "alice@example.com", "--admin"),
		append(addUser, "--username", "bob", "--email", "bob@example.com"),
	} {
		if _, err := g.output(g.conda("gitea"), g.withFolders(args...)...); err != nil {
			return err
		}
	}
	ready := func() error { return newClient(g.ctx, g.url).get("/api/healthz").err }
	if err := g.launch("gitea", g.command(g.conda("gitea"), g.withFolders("web")...), ready); err != nil {
		return err
	}
	return g.seed()
}

func (g *gitea) withFolders(args ...string) []string {
	return append([]string{"--work-path", g.path("gitea"), "--config", g.path("gitea", "app.ini")}, args...)
}
