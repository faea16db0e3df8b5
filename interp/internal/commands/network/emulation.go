package network

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/chromedp/chromedp/device"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func emulationCommands() cli.Table {
	return cli.AllWith(cli.Interact, cli.Table{
		{Name: "set viewport", Command: &setViewport{}, Summary: "Set the viewport's size", Examples: []string{"set viewport 1920 1080"}},
		{Name: "set device", Command: &setDevice{}, Summary: "Emulate a phone or tablet", Examples: []string{"set device 'iPhone 12'"}},
		{Name: "set geo", Aliases: []string{"set geolocation"}, Command: &setPosition{}, Summary: "Give pages a location",
			Examples: []string{"set geo 51.5 -0.12"}},
		{Name: "set offline", Command: &setOffline{}, Summary: "Cut the network off, or restore it", Examples: []string{"set offline off"}},
		{Name: "set media", Command: &setMedia{}, Summary: "Set the colour scheme and motion preference",
			Examples: []string{"set media dark reduced-motion"}},
		{Name: "set headers", Command: &setHeaders{}, Categories: []string{"network"},
			Summary: "Send headers with every request, to every origin",
			Details: "For a credential, use open --headers.", Examples: []string{`set headers '{"X-Test": "1"}'`}},
		{Name: "set credentials", Aliases: []string{"set auth"}, Command: &setCredentials{}, Categories: []string{"network"},
			Summary:  "Answer one origin's HTTP authentication challenges",
			Details:  "That is the page's origin if it has just asked, and otherwise that of the next address that you open or fetch.",
			Examples: []string{"set credentials ada hunter2"}},
	})
}

// emulation is embedded by the commands that change every tab's setup.
type emulation struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
}

func describeViewport(view drivers.Viewport) viewportResult {
	return viewportResult{Width: view.Width, Height: view.Height, DeviceScaleFactor: view.Scale, Mobile: view.Mobile}
}

type setViewport struct {
	emulation
	Width  int     `arg:""`
	Height int     `arg:""`
	Scale  float64 `arg:"" default:"1"`
}

func (c *setViewport) Validate() error {
	validSize := min(c.Width, c.Height) >= 1 && max(c.Width, c.Height) <= 10000
	validScale := c.Scale > 0 && c.Scale <= 10
	if !validSize || !validScale {
		return errors.New("a side takes 1 to 10000 px, and the scale up to 10")
	}
	return nil
}

func (c *setViewport) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	view := drivers.Viewport{Width: c.Width, Height: c.Height, Scale: c.Scale}
	var needs drivers.Ability
	if c.Scale != 1 {
		needs = drivers.DeviceEmulation
	}
	return output.DoneUnless(describeViewport(view), env.Configure(ctx, needs, func(setup *drivers.Setup) { setup.Viewport = view }))
}

func (c *setViewport) Export(w *export.Writer) []string {
	return export.Await("page.setViewportSize({ width: %d, height: %d })", c.Width, c.Height)
}

type setDevice struct {
	emulation
	Name []string `arg:""`
}

// devices adds recent phones to chromedp's table, each with the user agent of an older one of its kind.
func devices() (all []device.Info) {
	for id := device.Reset + 1; id <= device.MotoG4landscape; id++ {
		all = append(all, id.Device())
	}
	iPhone, android := device.IPhone13.Device(), device.Pixel5.Device()
	like := func(model device.Info, name string, width, height int64, scale float64) device.Info {
		model.Name, model.Width, model.Height, model.Scale = name, width, height, scale
		return model
	}
	return append(all, like(iPhone, "iPhone 14", 390, 844, 3), like(iPhone, "iPhone 15", 393, 852, 3), like(iPhone, "iPhone 16", 393, 852, 3),
		like(iPhone, "iPhone 16 Pro", 402, 874, 3), like(iPhone, "iPhone 17", 402, 874, 3), like(android, "Pixel 7", 412, 915, 2.625),
		like(android, "Pixel 9", 412, 923, 2.625), like(android, "Galaxy S25", 360, 780, 3))
}

func (c *setDevice) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	name := strings.Join(c.Name, " ")
	var known []string
	for _, model := range devices() {
		if known = append(known, strings.ToLower(model.Name)); !strings.EqualFold(model.Name, name) {
			continue
		}
		view := drivers.Viewport{Width: int(model.Width), Height: int(model.Height), Scale: model.Scale, Mobile: model.Mobile}
		data := describeViewport(view)
		data.Device = model.Name
		return output.DoneUnless(data,
			env.Configure(ctx, drivers.DeviceEmulation, func(setup *drivers.Setup) { setup.Viewport, setup.UserAgent = view, model.UserAgent }))
	}
	return output.Result{}, drivers.Errorf(codes.NoSuchName, "no device has this name").
		Try("%s", cmp.Or(cli.Nearest(name, known), "iPhone 15, Pixel 9, iPad Pro, or set viewport"))
}

type setPosition struct {
	emulation
	Latitude  float64 `arg:""`
	Longitude float64 `arg:""`
}

func (c *setPosition) Validate() error {
	if math.Abs(c.Latitude) <= 90 && math.Abs(c.Longitude) <= 180 {
		return nil
	}
	return errors.New("latitude takes -90 to 90, and longitude -180 to 180")
}

func (c *setPosition) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(setPositionResult{Latitude: c.Latitude, Longitude: c.Longitude},
		env.Configure(ctx, drivers.Permissions, func(setup *drivers.Setup) {
			setup.Position = &drivers.Position{Latitude: c.Latitude, Longitude: c.Longitude}
		}))
}

type setOffline struct {
	emulation
	State string `arg:"" default:"on" enum:"on,off,true,false" help:"on (default) or off"`
}

func (c *setOffline) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	offline := c.State == "on" || c.State == "true"
	return output.DoneUnless(offlineField{offline},
		env.Configure(ctx, drivers.DeviceEmulation, func(setup *drivers.Setup) { setup.Offline = offline }))
}

type setMedia struct {
	emulation
	Preference []string `arg:"" enum:"dark,light,no-preference,reduced-motion" help:"dark, light or no-preference, and reduced-motion"`
}

func (c *setMedia) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return output.DoneUnless(setField{true}, env.Configure(ctx, drivers.DeviceEmulation, func(setup *drivers.Setup) {
		setup.ReducedMotion = slices.Contains(c.Preference, "reduced-motion")
		for _, preference := range c.Preference {
			if preference != "reduced-motion" {
				setup.ColorScheme = preference
			}
		}
	}))
}

type setHeaders struct {
	contract.InSession
	contract.KeepsToSites
	JSON string `arg:"" name:"json" typed:"" help:"{} clears them"`
}

func (c *setHeaders) Validate() error {
	_, err := config.ParseHeaders(c.JSON)
	return err
}

func (c *setHeaders) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	headers, _ := config.ParseHeaders(c.JSON)
	return output.DoneUnless(setField{true}, env.Session.Configure(ctx, func(setup *drivers.Setup) { setup.Headers = headers }))
}

type setCredentials struct {
	contract.InSession
	contract.KeepsToSites
	Username string `arg:""`
	Password string `arg:"" typed:""`
}

func (c *setCredentials) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if err := env.Need(drivers.HTTPCredentials); err != nil {
		return output.Result{}, err
	}
	return output.DoneUnless(setField{true}, env.Session.SetCredentials(ctx, c.Username, c.Password))
}
