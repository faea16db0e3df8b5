package local

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/playwright"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/httpclient"
)

func installCommands() cli.Table {
	return cli.Table{
		{Name: "install", Command: &installChrome{}, Summary: "Download Chrome for Testing",
			Details: "AGENT_BROWSER_CHROME_INDEX names a mirror's list of versions.", Examples: []string{"install", "install --with-deps"}},
		{Name: "install playwright", Command: &installPlaywright{}, Summary: "Set up the Playwright driver, with npm",
			Examples: []string{"install playwright"}},
		{Name: "install a11y", Command: &installAxe{}, Summary: "Fetch axe-core for the a11y command, with npm",
			Examples: []string{"install a11y"}},
	}
}

type installPlaywright struct{}

func (installPlaywright) Run(ctx context.Context, a *app) (reply, error) {
	if err := playwright.Install(ctx, a.driverOptions(), os.Stderr); err != nil {
		return reply{}, err
	}
	return say(installedField{true}, "✓ Installed. Use it with --driver playwright [--browser firefox]"), nil
}

const axeVersion = "4.14.1"

type installAxe struct{}

func (installAxe) Run(ctx context.Context, a *app) (reply, error) {
	folder := a.settings.DataDir("a11y")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return reply{}, err
	}
	npm := exec.CommandContext(ctx, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder,
		"axe-core@"+axeVersion)
	npm.Stderr = os.Stderr
	if err := npm.Run(); err != nil {
		return reply{}, drivers.Errorf(codes.DownloadFailed, "npm could not fetch axe-core: %v", err).
			Try("install Node with npm, or put axe.min.js at %s", a.settings.AxeScript())
	}
	return say(installedField{true}, "✓ Installed axe-core %s", axeVersion), nil
}

const chromeIndex = "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"

type installChrome struct {
	WithDeps bool `short:"d" help:"On Linux, also install the libraries that it needs, with the system's package manager"`
}

func (c *installChrome) Run(ctx context.Context, a *app) (reply, error) {
	if c.WithDeps {
		if err := installLibraries(ctx); err != nil {
			return reply{}, err
		}
	}
	folder := a.settings.DataDir("browsers", "chrome")
	index := cmp.Or(a.settings.Getenv("AGENT_BROWSER_CHROME_INDEX"), chromeIndex)
	version, err := downloadChrome(ctx, httpclient.FromEnvironment(a.settings.Getenv), index, folder, a.info.Colour)
	if err != nil {
		return reply{}, drivers.Errorf(codes.DownloadFailed, "cannot install Chrome: %v", err).
			Try("install chromium with the system's package manager instead")
	}
	if err := permitSandbox(ctx, folder); err != nil {
		fmt.Fprintf(os.Stderr, "⚠ Chrome's sandbox may not be able to read its own files: %v\n", err)
	}
	return say(installChromeResult{Version: version, Path: folder}, "✓ Chrome %s is in %s", version, folder), nil
}

// permitSandbox runs the set-up program of a Windows build, which lets the browser's sandboxed processes read its folder.
func permitSandbox(ctx context.Context, folder string) error {
	const configured = 78 // its exit status for success
	found, _ := fs.Glob(os.DirFS(folder), "*/setup.exe")
	if len(found) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	program := filepath.Join(folder, found[0])
	err := exec.CommandContext(ctx, program, "--configure-browser-in-directory="+filepath.Dir(program)).Run()
	if exit, ended := errors.AsType[*exec.ExitError](err); ended && exit.ExitCode() == configured {
		return nil
	}
	return err
}

func fetch(ctx context.Context, client *http.Client, url string, use func(*http.Response) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	return use(response)
}

// downloadChrome replaces the folder only once the new browser is whole.
func downloadChrome(ctx context.Context, client *http.Client, indexURL, folder string, animate bool) (version string, err error) {
	type download struct{ Platform, URL string }
	var index struct {
		Channels struct {
			Stable struct {
				Version   string
				Downloads struct{ Chrome []download }
			}
		}
	}
	if err := fetch(ctx, client, indexURL, func(r *http.Response) error { return json.NewDecoder(r.Body).Decode(&index) }); err != nil {
		return "", err
	}
	stable, system := index.Channels.Stable, runtime.GOOS+"/"+runtime.GOARCH
	platform := map[string]string{"linux/amd64": "linux64", "linux/arm64": "linux-arm64", "darwin/amd64": "mac-x64",
		"darwin/arm64": "mac-arm64", "windows/amd64": "win64", "windows/arm64": "win64"}[system]
	chosen := slices.IndexFunc(stable.Downloads.Chrome, func(d download) bool { return d.Platform == platform })
	if chosen < 0 {
		return "", fmt.Errorf("there is no build for %s", system)
	}
	if present, _ := os.ReadFile(filepath.Join(folder, "version")); string(present) == stable.Version {
		return stable.Version, nil
	}

	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(filepath.Dir(folder), "download")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	archive, unpacked := filepath.Join(staging, "chrome.zip"), filepath.Join(staging, "chrome")
	err = fetch(ctx, client, stable.Downloads.Chrome[chosen].URL, func(r *http.Response) error {
		return files.WriteFrom(archive, 0o644, func(to io.Writer) error {
			_, err := io.Copy(to, io.TeeReader(r.Body, &progress{total: r.ContentLength, animate: animate}))
			return err
		})
	})
	if err != nil {
		return "", err
	}
	if err := unzip(archive, unpacked); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(unpacked, "version"), []byte(stable.Version), 0o644); err != nil {
		return "", err
	}
	if err := os.RemoveAll(folder); err != nil {
		return "", err
	}
	return stable.Version, os.Rename(unpacked, folder)
}

// progress draws a bar: in place on a terminal, and otherwise a line for each quarter.
type progress struct {
	total, done, shown int64
	animate            bool
}

func (p *progress) Write(data []byte) (int, error) {
	p.done += int64(len(data))
	percent := 100 * p.done / max(p.total, p.done)
	newPercent, newQuarter := percent > p.shown, percent/25 > p.shown/25
	if p.total > 0 && (newQuarter || p.animate && newPercent) {
		end := "\n"
		if p.animate && percent < 100 {
			end = "\r"
		}
		fmt.Fprintf(os.Stderr, "[%-25s] %3d%% of %d MB%s", strings.Repeat("=", int(percent/4)), percent, p.total>>20, end)
		p.shown = percent
	}
	return len(data), nil
}

// unzip keeps modes and links, and lets no entry out of the folder.
func unzip(path, folder string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, entry := range archive.File {
		destination := filepath.Join(folder, entry.Name)
		if !filepath.IsLocal(entry.Name) || !files.Inside(folder, destination) {
			return fmt.Errorf("the archive has an entry outside its folder: %q", entry.Name)
		}
		if !entry.Mode().IsDir() {
			if err := unzipEntry(entry, destination); err != nil {
				return err
			}
		}
	}
	return nil
}

func unzipEntry(entry *zip.File, destination string) error {
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if entry.Mode()&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(content)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(destination), 0o755)
		}
		if err != nil {
			return err
		}
		return os.Symlink(string(target), destination)
	}
	return files.WriteFrom(destination, entry.Mode().Perm()|0o444, func(to io.Writer) error {
		_, err := io.Copy(to, content)
		return err
	})
}

func installLibraries(ctx context.Context) error {
	if runtime.GOOS != "linux" {
		return nil
	}
	// apt-get satisfy picks between the names that a library has had.
	debian := "libnss3, libgbm1, libxkbcommon0, libxcomposite1, " +
		"libxdamage1, libxfixes3, libxrandr2, libpango-1.0-0, libcairo2, fonts-liberation, " +
		"libasound2t64 | libasound2, libatk-bridge2.0-0t64 | libatk-bridge2.0-0, libcups2t64 | libcups2"
	fedora := strings.Fields("install -y nss mesa-libgbm libxkbcommon libXcomposite libXdamage libXfixes libXrandr pango cairo " +
		"alsa-lib at-spi2-atk cups-libs liberation-fonts")
	for _, manager := range []struct {
		name  string
		calls [][]string
	}{{"apt-get", [][]string{{"update"}, {"satisfy", "-y", debian}}}, {"dnf", [][]string{fedora}}, {"yum", [][]string{fedora}}} {
		if _, err := exec.LookPath(manager.name); err != nil {
			continue
		}
		for _, call := range manager.calls {
			if call = append([]string{manager.name}, call...); os.Geteuid() != 0 {
				call = append([]string{"sudo"}, call...)
			}
			cmd := exec.CommandContext(ctx, call[0], call[1:]...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr
			if err := cmd.Run(); err != nil {
				return fmt.Errorf("%s failed: %w", manager.name, err)
			}
		}
		return nil
	}
	return drivers.Errorf(codes.Unsupported, "--with-deps knows apt-get, dnf and yum, and found none").
		Try("install chromium with the system's package manager")
}
