package config

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func mustLoad(t *testing.T, variables, args string) *Settings {
	t.Helper()
	s, err := load(t, nil, variables, args)
	if err != nil {
		t.Fatalf("%s %s: %v", variables, args, err)
	}
	return s
}

func TestValuesOfFlags(t *testing.T) {
	timeout, restoreName := func(s *Settings) any { return s.ElementTimeout() }, func(s *Settings) any { return s.RestoreName() }
	profile, states := func(s *Settings) any { return s.Profile }, func(s *Settings) any { return s.NamespaceDir("states") }
	for _, c := range []struct {
		args string
		read func(*Settings) any
		want string
	}{
		{"", timeout, "5s"},
		{"--timeout 1500", timeout, "1.5s"},
		{"--timeout=1s --timeout=2m", timeout, "2m0s"},
		{"-s work --restore", restoreName, "work"},
		{"--restore shop", restoreName, "shop"},
		{"--session-name shop", restoreName, "shop"},
		{"--restore false", restoreName, ""},
		{"--profile Default", profile, "Default"},
		{"--profile ./p", profile, "HOME/p"},
		{"--profile ~/p", profile, "HOME/p"},
		{"--profile /a/../p", profile, "/p"},
		{"", states, "HOME/.agent-browser/states"},
		{"--namespace ci", states, "HOME/.agent-browser/namespaces/ci/states"},
		{"--extension a,b --extension c", func(s *Settings) any { return s.Extensions }, "[HOME/a HOME/b HOME/c]"},
		{`--headers {"X-Key":"abc"}`, func(s *Settings) any { return s.Headers }, "map[X-Key:abc]"},
		{"--bare", func(s *Settings) any { return s.ContentBoundaries }, "false"},
	} {
		s := mustLoad(t, "", c.args)
		if got := strings.ReplaceAll(fmt.Sprint(c.read(s)), s.Home(), "HOME"); got != c.want {
			t.Errorf("%q: got %s, want %s", c.args, got, c.want)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for _, c := range []struct{ variables, args, want string }{
		{"HEADED=maybe", "", "AGENT_BROWSER_HEADED: it takes true or false"},
		{"ENCRYPTION_KEY=abcd", "", "64 hex digits"},
		{"", "--max-output=-1", "--max-output: it takes a whole number"},
		{"", "--timeout=soon", "it takes milliseconds"},
		{"", "--timeout=0", "above 0"},
		{"", "--screenshot-format=gif", "only png or jpeg"},
		{"", "--screenshot-quality=101", "0 to 100"},
		{"", "--headers=[]", "JSON object"},
		{"", `--headers={"A":"\n"}`, `the header "A"`},
		{"", "--session=../up", "session: the name"},
		{"", "--namespace=.hidden", "no dot or hyphen"},
		{"", "--cdp=9222 --auto-connect", "only one of"},
		{"", "--grid-capabilities=1", "JSON object"},
		{"", "--proxy=ftp://a.localhost", "http, https or socks5"},
		{"", "-p cloud", "--provider is a feature of Vercel's"},
		{"", "--config=missing.json", "cannot use the config file"},
	} {
		if _, err := load(t, nil, c.variables, c.args); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestSplitCommandLine(t *testing.T) {
	for args, want := range map[string]string{
		"--headed,false,-s,work,open,--json": `headed=false session=work ["open" "--json"]`,
		"--restore,open":                     `restore=true ["open"]`,
		"--json,--unknown,open":              `json=true ["--unknown" "open"]`,
		"--json,-s=work open a":              `json=true ["-s=work open a"]`,
	} {
		flags, rest, err := SplitCommandLine(strings.Split(args, ","), func(word string) bool { return word == "open" })
		var got string
		for _, flag := range flags {
			got += flag.Field.Name + "=" + flag.Value + " "
		}
		if got += fmt.Sprintf("%q", rest); got != want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", args, got, err, want)
		}
	}
}

func TestAStepsFlagsAreItsOwnAndLoosenNothing(t *testing.T) {
	call := mustLoad(t, "", "--max-output=100")
	forStep := func(arg string) (*Settings, error) {
		flags, _, _ := TakeLeadingFlags([]string{arg}, nil)
		return call.ForStep(flags)
	}
	if step, err := forStep("--timeout=1s"); err != nil || step.ElementTimeout().String() != "1s" || call.ElementTimeout().String() != "5s" {
		t.Errorf("got %v, %v; the call has %v", step, err, call.ElementTimeout())
	}
	for _, arg := range []string{"--max-output=101", "--driver=chrome", "--init-script=a.js"} {
		if _, err := forStep(arg); !errors.As(err, new(*GuardError)) {
			t.Errorf("%s: got %v, want a refusal", arg, err)
		}
	}
}

func TestLaunchConflict(t *testing.T) {
	running := mustLoad(t, "", "--headed")
	for args, want := range map[string]string{"": "", "--headed --json": "", "--headed=false": "--headed", "--isolate": "--isolate"} {
		if got := mustLoad(t, "", args).LaunchConflict(running); got != want {
			t.Errorf("%q: got %q, want %q", args, got, want)
		}
	}
}

func TestASiblingHasTheRunningBrowserAndAllowlistButNoSavedState(t *testing.T) {
	s := mustLoad(t, "", "--json --restore=shop").Sibling("second", mustLoad(t, "", "--headed --allowed-domains=a.localhost"))
	if s.Session != "second" || !s.JSON || !s.Headed || s.AllowedDomains.String() != "a.localhost" || s.RestoreName() != "" {
		t.Errorf("got %+v", s)
	}
}

func TestUpstreamProxy(t *testing.T) {
	for _, c := range []struct{ flag, env, want string }{
		{"", "", "<nil> "},
		{"a.localhost", "HTTPS_PROXY=b.localhost no_proxy=c.localhost", "http://a.localhost:80 c.localhost"},
		{"socks5://u:p@a.localhost", "", "socks5://u:p@a.localhost:1080 "},
		{"", "HTTP_PROXY=a.localhost https_proxy=b.localhost:1", "http://b.localhost:1 ,localhost,.localhost,127.0.0.1,::1"},
	} {
		proxy, bypass, err := (&Settings{Proxy: c.flag, Env: strings.Fields(c.env)}).upstreamProxy()
		if got := fmt.Sprint(proxy, " ", bypass); got != c.want || err != nil {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestFallbackStillKnowsWhetherToPrintJSON(t *testing.T) {
	if !Fallback([]string{"AGENT_BROWSER_JSON=1"}, nil).JSON || !Fallback(nil, []string{"open", "--json"}).JSON || Fallback(nil, nil).JSON {
		t.Error("want JSON from the variable or the flag, and not otherwise")
	}
}
