package main_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/extension"
	"github.com/agentbrowser/agent-browser/internal/testsite"
)

func TestHeadedBrowserKeepsThePersonsTabInFront(t *testing.T) {
	t.Parallel()
	user, pages := newUser(t), t.TempDir()
	site := httptest.NewServer(&testsite.Site{Dir: pages})
	defer site.Close()
	defer user.Close()
	must := func(printed string, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return printed
	}
	for name, text := range map[string]string{
		"opener.html": `<a href=/home target=_blank>Popup</a>`,
		"vault.html":  `<button>Go</button>`,
		"manifest.json": `{"manifest_version": 3, "name": "Vault", "version": "1",
			"content_scripts": [{"matches": ["http://*/vault"], "js": ["frame.js"]}],
			"web_accessible_resources": [{"resources": ["vault.html"], "matches": ["<all_urls>"]}]}`,
		"frame.js": `document.querySelector('button').onclick = () =>
			document.body.append(Object.assign(document.createElement('iframe'), {src: chrome.runtime.getURL('vault.html')}))`,
	} {
		must("", os.WriteFile(filepath.Join(pages, name), []byte(text), 0o644))
	}
	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24")
	announced, _ := screen.StdoutPipe()
	must("", screen.Start())
	defer func() { _ = screen.Process.Signal(os.Interrupt); _ = screen.Wait() }()
	var display string
	_, _ = fmt.Fscan(announced, &display)
	user.Env = append(user.Env, "DISPLAY=:"+display, "AGENT_BROWSER_CONTENT_BOUNDARIES=0")
	must("", startPersonsBrowser(user, "profile",
		"--load-extension="+filepath.Join(user.Home, ".agent-browser", "extension", "unpacked")+","+pages))

	port, _, _ := strings.Cut(read(t, filepath.Join(user.Home, "profile", "DevToolsActivePort")), "\n")
	person := func(commands string) string { return must(user.Run("--namespace=person", "--cdp="+port, commands)) }
	person("open " + site.URL + "/home && eval 'localStorage.user = \"the person\"' && cookies set by hand && open chrome-extension://" +
		extension.ID() + "/popup.html && tab show")
	person("eval 'window.fronted = []; chrome.tabs.onActivated.addListener(tab => fronted.push(tab.tabId))'")
	agent := must(user.Run("--driver=extension",
		"open "+site.URL+"/echo?name=Cookie && get text pre && open "+site.URL+"/login && "+
			"fill #email a@b.c && click #count && get attr #count data-clicks && screenshot"))
	if fronted := person("eval fronted.length"); fronted != "0" || !strings.Contains(agent, "by=hand") || !strings.Contains(agent, "\n1\n") {
		t.Errorf("%s tabs came to the front; the agent saw:\n%s", fronted, agent)
	}
	must(user.Run("open " + site.URL + "/opener && click a && get title"))
	person("wait --fn 'chrome.tabs.getCurrent().then(tab => tab.active)'")

	if printed, err := user.Run("open " + site.URL + "/vault && click button && wait 1000 && snapshot"); err != nil &&
		!strings.Contains(printed, "another extension's frame") {
		t.Errorf("the cause is not named: %s", printed)
	}
	must(user.Run("open " + site.URL + "/home && expect #user --text 'the person'"))
}
