package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

var (
	//go:embed wordpress_config.php
	wordPressSettings string
	//go:embed wordpress_offline.php
	wordPressOffline string
	//go:embed wordpress_seed.php
	wordPressSeed string
)

type wordPress struct {
	*host
	address, url string
}

func newWordPress(host *host) *wordPress {
	address := host.takeAddress()
	return &wordPress{host, address, "http://" + address}
}

func (w *wordPress) String() string {
	return fmt.Sprintf("WordPress   %s/wp-admin/  alice (admin) or bob, password %s", w.url, w.password)
}

func (w *wordPress) start() error {
	if err := w.startDatabase(); err != nil {
		return err
	}
	// WordPress keeps its settings and uploads among its own files, so each run has a copy.
	if err := os.CopyFS(w.path("wordpress"), os.DirFS(filepath.Join(w.tools, "wordpress"))); err != nil {
		return err
	}
	settings := strings.NewReplacer("${url}", w.url, "${socket}", w.socket()).Replace(wordPressSettings)
	if err := writeFiles(w.home, map[string]string{
		"wordpress/wp-config.php":                     settings,
		"wordpress/wp-content/mu-plugins/offline.php": wordPressOffline,
		"seed.php": wordPressSeed,
	}); err != nil {
		return err
	}
	if _, err := w.output("php", "seed.php", w.password); err != nil {
		return err
	}
	server := w.command("php", "-d", "opcache.enable_cli=1", "-S", w.address, "-t", w.path("wordpress"))
	server.Env = append(server.Env, "PHP_CLI_SERVER_WORKERS=4")
	return w.launch("wordpress", server, func() error { return newClient(w.ctx, w.url).get("/wp-login.php").err })
}

// startDatabase gives MariaDB no port and no password: only this user can reach its socket.
func (w *wordPress) startDatabase() error {
	settings := []string{"--no-defaults", "--datadir=" + w.path("mariadb"), "--innodb-log-file-size=8M"}
	install := append(settings, "--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve")
	if _, err := w.output("mariadb-install-db", install...); err != nil {
		return err
	}
	settings = append(settings, "--skip-networking", "--socket="+w.socket())
	if os.Getuid() == 0 {
		settings = append(settings, "--user=root")
	}
	return w.launch("mariadb", w.command("/usr/sbin/mariadbd", settings...), func() error {
		_, err := w.mariadb("--execute=CREATE DATABASE wordpress CHARACTER SET utf8mb4")
		return err
	})
}

func (w *wordPress) socket() string { return w.path("mariadb.sock") }

func (w *wordPress) mariadb(args ...string) (string, error) {
	return w.output("mariadb", append([]string{"--no-defaults", "--socket=" + w.socket(), "--user=root"}, args...)...)
}
