package cdp

import (
	"cmp"
	"context"
	"errors"

	"github.com/agentbrowser/agent-browser/drivers"
)

// ContextLayout says what a context has of its own in a browser.
type ContextLayout struct {
	// ID is a browser context that it has to itself; without one it keeps to its own tabs of the default context.
	ID string
	// DownloadDir is a local folder that the browser can write to. Without one, downloads go where the
	// browser puts them and are read back through it.
	DownloadDir string
	// ForeignDownloads leaves downloads to the caller.
	ForeignDownloads bool
	// StaysBehind opens tabs without taking the screen, as a person may be using the browser.
	StaysBehind bool
}

// Context implements drivers.Context on a browser-level connection.
type Context struct {
	*Group
	browser *Browser
	layout  ContextLayout
}

// CreateContext makes an isolated browser context, which the browser drops if we disconnect.
func (b *Browser) CreateContext(ctx context.Context, proxy string) (id string, err error) {
	params := Params{"disposeOnDetach": true}
	if proxy != "" {
		params["proxyServer"], params["proxyBypassList"] = proxy, "<-loopback>"
	}
	var created struct{ BrowserContextID string }
	err = b.Conn.Call(ctx, "", "Target.createBrowserContext", params, &created)
	return created.BrowserContextID, err
}

// NewContext starts serving a session.
func (b *Browser) NewContext(ctx context.Context, options drivers.Options, layout ContextLayout) (*Context, error) {
	c := &Context{Group: NewGroup(b.Conn, options), browser: b, layout: layout}
	if !layout.ForeignDownloads {
		behavior := Params{"behavior": "default", "eventsEnabled": true}
		if layout.DownloadDir != "" {
			behavior["behavior"], behavior["downloadPath"] = "allowAndName", layout.DownloadDir
		}
		if err := c.call(ctx, "Browser.setDownloadBehavior", behavior, nil); err != nil {
			return nil, err
		}
	}
	b.mu.Lock()
	b.contexts[c] = true
	b.mu.Unlock()
	return c, c.Configure(ctx, options.Setup)
}

func (c *Context) scoped(params Params) Params {
	if c.layout.ID != "" {
		params["browserContextId"] = c.layout.ID
	}
	return params
}

func (c *Context) call(ctx context.Context, method string, params Params, result any) error {
	return c.conn.Call(ctx, "", method, c.scoped(params), result)
}

// NewPage implements drivers.Context.
func (c *Context) NewPage(ctx context.Context, window bool) (drivers.Page, error) {
	params := Params{"url": "about:blank", "background": c.layout.StaysBehind}
	if window {
		params["newWindow"] = true
	}
	return c.browser.create(ctx, c, c.scoped(params), false)
}

// ScratchPage implements drivers.Context.
func (c *Context) ScratchPage(ctx context.Context) (drivers.Page, error) {
	return c.browser.create(ctx, c, c.scoped(Params{"url": "about:blank", "background": true}), true)
}

// Configure implements drivers.Context.
func (c *Context) Configure(ctx context.Context, setup drivers.Setup) error {
	if setup.Position != nil {
		if err := c.call(ctx, "Browser.setPermission", Params{"permission": Params{"name": "geolocation"}, "setting": "granted"},
			nil); err != nil {
			return err
		}
	}
	return c.Group.Configure(ctx, setup)
}

// SetPermission implements drivers.PermissionSetter.
func (c *Context) SetPermission(ctx context.Context, origin, name string, granted bool) error {
	setting := "denied"
	if granted {
		setting = "granted"
	}
	return c.call(ctx, "Browser.setPermission", Params{"origin": origin, "permission": Params{"name": name}, "setting": setting}, nil)
}

// Cookies implements drivers.Context.
func (c *Context) Cookies(ctx context.Context) ([]drivers.Cookie, error) {
	var list CookieList
	err := c.call(ctx, "Storage.getCookies", Params{}, &list)
	// The check comes second, so that a store that died just before is not taken for an empty one.
	return list.Convert(), cmp.Or(c.browser.checkCookieStore(ctx), err)
}

// SetCookies implements drivers.Context.
func (c *Context) SetCookies(ctx context.Context, cookies []drivers.Cookie) error {
	err := c.call(ctx, "Storage.setCookies", Params{"cookies": CookieParams(cookies)}, nil)
	return cmp.Or(c.browser.checkCookieStore(ctx), err)
}

// Ping implements drivers.Context.
func (c *Context) Ping(ctx context.Context) error {
	return c.conn.Ping(ctx, "Browser.getVersion")
}

// Leave stops serving the session, and leaves its tabs to whoever closes the browser or the context.
func (c *Context) Leave() {
	b := c.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.contexts, c)
	for guid, download := range b.downloads {
		if download.context == c {
			delete(b.downloads, guid)
		}
	}
}

// Close implements drivers.Context.
func (c *Context) Close(ctx context.Context) (err error) {
	c.Leave()
	if c.layout.ID != "" {
		return c.call(ctx, "Target.disposeBrowserContext", Params{}, nil)
	}
	for _, page := range c.Pages() {
		err = errors.Join(err, page.Close(ctx))
	}
	return err
}
