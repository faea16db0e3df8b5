package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logins"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/state"
)

func cookieCommands() cli.Table {
	secrets, ofState := cli.Effects(cli.Secret), []string{"state"}
	return cli.Table{
		{Name: "cookies get", Aliases: []string{"cookies"}, Command: &getCookies{}, Effects: secrets, Categories: ofState,
			Summary: "List cookies",
			Details: "In a browser that is the person's, only those of the sites that the session visited.", Examples: []string{"cookies get"}},
		{Name: "cookies set", Command: &setCookies{}, Effects: secrets, Categories: ofState,
			Summary:  "Set a cookie, for the current page unless told otherwise",
			Examples: []string{"cookies set theme dark", "cookies set --curl request.txt"}},
		{Name: "cookies clear", Command: &clearCookies{}, Effects: secrets, Categories: ofState,
			Summary: "Delete cookies", Examples: []string{"cookies clear"}},
	}
}

type getCookies struct {
	contract.InSession
	contract.KeepsToSites
	domains
	Curl bool `help:"Print them as a Cookie header for curl, for the current page's host unless --domain is given"`
}

func (d domains) cookies(ctx context.Context, env *contract.Env) ([]drivers.Cookie, error) {
	hosts, err := d.list()
	if err != nil {
		return nil, err
	}
	return cookiesOf(ctx, env, hosts)
}

func cookiesOf(ctx context.Context, env *contract.Env, hosts allowlist.List) ([]drivers.Cookie, error) {
	cookies, err := logins.Cookies(ctx, env.Session, hosts)
	return logins.Only(state.File{Cookies: cookies}, env.Scope.Sites()).Cookies, err
}

func (c *getCookies) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	cookies, err := c.cookies(ctx, env)
	if page, invalid := allowlist.Parse(state.OriginOf(env.Tab.URL())); c.Curl && len(c.Domain) == 0 && invalid == nil {
		cookies, err = cookiesOf(ctx, env, page)
	}
	if err != nil {
		return output.Result{}, err
	}
	var lines, header []string
	for _, cookie := range cookies {
		header = append(header, cookie.Name+"="+cookie.Value)
		lines = append(lines, fmt.Sprintf("%s=%s  (%s%s)", cookie.Name, cookie.Value, cookie.Domain, cookie.Path))
	}
	if c.Curl && len(header) > 0 {
		lines = []string{chain.Join("-H", "Cookie: "+strings.Join(header, "; "))}
	}
	return output.Listing(cookiesField{state.SavedCookies(cookies)}, lines, "no cookies"), nil
}

type setCookies struct {
	contract.InSession
	contract.KeepsToSites
	Name     string  `arg:"" optional:""`
	Value    *string `arg:"" optional:"" typed:""`
	Curl     string  `placeholder:"FILE" help:"Take cookies from a copied cURL command, a Cookie header or a JSON array"`
	URL      string  `name:"url" url:"" help:"The page that it is for"`
	Domain   string  `help:"The host; with a leading dot, also those below it"`
	Path     string  `help:"/ unless given"`
	HTTPOnly bool    `name:"http-only" aliases:"httpOnly" help:"Hide it from scripts"`
	Secure   bool    `help:"Send it over HTTPS only"`
	SameSite string  `aliases:"sameSite" placeholder:"Strict|Lax|None" help:"Its SameSite policy"`
	Expires  float64 `placeholder:"SECONDS" help:"Unix time; with none it lasts the session"`
}

var _ contract.Redirector = (*setCookies)(nil)

// NamesOtherHost says that --url alone does not decide where the cookie goes.
func (c *setCookies) NamesOtherHost() bool { return c.Domain != "" }

func (c *setCookies) Validate() error {
	lacksValue := c.Name != "" && c.Value == nil
	if !cli.ExactlyOne(c.Curl != "", c.Name != "") || lacksValue {
		return errors.New("give a name and a value, or --curl FILE")
	}
	return nil
}

var _ contract.Effectful = (*setCookies)(nil)

func (c *setCookies) MoreEffects() []cli.Effect { return cli.EffectIf(c.Curl != "", cli.File) }

func (c *setCookies) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	var cookies []drivers.Cookie
	var copiedURL string
	if c.Curl == "" {
		cookies = []drivers.Cookie{{Name: c.Name, Value: *c.Value}}
	} else if data, err := env.Files().ReadFile(c.Curl, 1<<20); err != nil {
		return output.Result{}, err
	} else if cookies, copiedURL = parseCopiedCookies(files.Text(data)); len(cookies) == 0 {
		return output.Result{}, drivers.Errorf(codes.FileError, "%s holds no cookies", c.Curl).
			Try("a request copied as cURL (bash), a Cookie header, or a JSON array of name and value")
	}
	page, _ := url.Parse(state.OriginOf(visit.CompleteURL(cmp.Or(c.URL, copiedURL, env.Tab.URL()))))
	for i := range cookies {
		cookie := &cookies[i]
		cookie.Domain, cookie.Path = cmp.Or(c.Domain, cookie.Domain, page.Hostname()), cmp.Or(c.Path, cookie.Path)
		cookie.SameSite, cookie.Expires = cmp.Or(c.SameSite, cookie.SameSite), cmp.Or(c.Expires, cookie.Expires)
		cookie.HTTPOnly = cookie.HTTPOnly || c.HTTPOnly
		mustBeSecure := strings.HasPrefix(cookie.Name, "__Secure-") || strings.HasPrefix(cookie.Name, "__Host-")
		cookie.Secure = cookie.Secure || c.Secure || mustBeSecure
		if err := state.NormalizeCookie(cookie); err != nil {
			return output.Result{}, drivers.Errorf(codes.BadValue, "cookie %d: %v", i+1, err).
				Try("open the page first, or give --url; see help cookies set")
		}
		if !logins.Concerns(env.Session.Allowlist(), *cookie) {
			return output.Result{}, session.BlockedError(cookie.Domain)
		}
		if slices.ContainsFunc(env.Scope.Sites(), func(sites allowlist.List) bool { return !logins.Concerns(sites, *cookie) }) {
			return output.Result{}, env.Scope.CheckSite("https://" + strings.TrimPrefix(cookie.Domain, "."))
		}
	}
	browser := env.Session.Browser()
	if err := browser.SetCookies(ctx, cookies); err != nil {
		return output.Result{}, err
	}
	// A browser silently drops a cookie that breaks its rules, so read them back.
	stored, err := browser.Cookies(ctx)
	for _, cookie := range cookies {
		expired := cookie.Expires > 0 && cookie.Expires < float64(time.Now().Unix())
		if err == nil && !expired && !slices.ContainsFunc(stored, func(s drivers.Cookie) bool {
			return s.Name == cookie.Name && s.Value == strings.TrimSpace(cookie.Value)
		}) {
			err = drivers.Errorf(codes.NoEffect, "the browser did not keep the cookie %q", cookie.Name).
				Try("--secure with SameSite=None, and a domain that is no public suffix")
		}
	}
	return output.DoneUnless(setCookiesResult{Set: true, Count: len(cookies)}, err)
}

// parseCopiedCookies reads a JSON array, a cURL command, whose URL it also returns, or a Cookie header.
func parseCopiedCookies(text string) (cookies []drivers.Cookie, address string) {
	header := strings.TrimSpace(text)
	if strings.HasPrefix(header, "[") {
		if json.Unmarshal([]byte(header), &cookies) != nil {
			return nil, ""
		}
		return cookies, ""
	}
	if steps, _ := chain.Parse(strings.ReplaceAll(header, " $'", " '")); strings.HasPrefix(header, "curl") {
		header = ""
		for _, step := range steps[:min(1, len(steps))] {
			for i, word := range step.Words[1:] {
				if flag := step.Words[i]; flag == "-b" || flag == "--cookie" || strings.HasPrefix(strings.ToLower(word), "cookie:") {
					header = word
				} else if address == "" && state.OriginOf(word) != "" {
					address = word
				}
			}
		}
	}
	if strings.HasPrefix(strings.ToLower(header), "cookie:") {
		header = header[len("cookie:"):]
	}
	for _, pair := range strings.FieldsFunc(header, func(r rune) bool { return r == ';' || r == '\n' }) {
		if name, value, found := strings.Cut(pair, "="); found {
			cookies = append(cookies, drivers.Cookie{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)})
		}
	}
	return cookies, address
}

type clearCookies struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
	domains
}

func (c *clearCookies) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	// In a shared cookie jar, this would delete the person's own logins.
	if err := env.Need(drivers.PrivateCookies); err != nil {
		return output.Result{}, err
	}
	cookies, err := c.cookies(ctx, env)
	for i := range cookies {
		cookies[i].Expires = 1
	}
	if err == nil && len(cookies) > 0 {
		err = env.Session.Browser().SetCookies(ctx, cookies)
	}
	return output.DoneUnless(clearedField{true}, err)
}
