package state

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

//go:embed seed.js
var seedSource string

// Capture reads the storage of the origins. sessionStorage is that of the last tab at the origin, or else the
// pending one. skipped counts IndexedDB records that no file can hold, such as CryptoKeys and Blobs.
func Capture(ctx context.Context, browser drivers.Context, origins []string, tabs []drivers.Page,
	pending map[string][]Item) (saved []Origin, skipped int, err error) {
	// Read an origin from a tab that is already there, as visiting it costs a renderer process.
	open, sessions := map[string]drivers.Frame{}, map[string][]Item{}
	maps.Copy(sessions, pending)
	for _, tab := range tabs {
		var area struct {
			Origin string
			Items  []Item
		}
		if err := tab.MainFrame().Call(ctx, "webStorage", map[string]string{"area": "session"}, &area); err == nil {
			open[area.Origin], sessions[area.Origin] = tab.MainFrame(), area.Items
		}
	}
	visitor := visitor{browser: browser}
	defer visitor.close(ctx)
	for _, name := range origins {
		frame := open[name]
		if frame == nil {
			if frame, err = visitor.visit(ctx, name); err != nil {
				return nil, 0, err
			}
		}
		var read struct {
			Origin
			Skipped int
		}
		if err := frame.Call(ctx, "readOrigin", nil, &read); err != nil {
			return nil, 0, err
		}
		skipped += read.Skipped
		read.SessionStorage = sessions[name]
		if read.Origin.Origin == name && len(read.LocalStorage)+len(read.SessionStorage)+len(read.IndexedDB) > 0 {
			saved = append(saved, read.Origin)
		}
	}
	return saved, skipped, nil
}

// Restore puts cookies, localStorage and IndexedDB into the browser without a request to any site.
// sessionStorage belongs to a tab, so it is left to SeedScript. A file that the browser rejects changes nothing.
func Restore(ctx context.Context, browser drivers.Context, file *File) error {
	visitor := visitor{browser: browser}
	defer visitor.close(ctx)
	for _, origin := range slices.DeleteFunc(slices.Clone(file.Origins), Origin.surelyFits) {
		var problem string
		frame, err := visitor.visit(ctx, origin.Origin)
		if err == nil {
			err = frame.Call(ctx, "tryOrigin", origin, &problem)
		}
		if err != nil {
			return err
		} else if problem != "" {
			return drivers.Errorf(codes.BadStateFile, "the browser rejects the storage of %s, so nothing was loaded", origin.Origin).
				Quoting(problem).Try("sign in and state save again")
		}
	}
	if len(file.Cookies) > 0 {
		if err := browser.SetCookies(ctx, file.Cookies); err != nil {
			return err
		}
	}
	for _, origin := range slices.DeleteFunc(slices.Clone(file.Origins), func(o Origin) bool {
		return len(o.LocalStorage)+len(o.IndexedDB) == 0
	}) {
		frame, err := visitor.visit(ctx, origin.Origin)
		if err == nil {
			err = frame.Call(ctx, "writeOrigin", origin, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// surelyFits is true of storage that no browser would reject, so that Restore can skip its dry run.
func (o Origin) surelyFits() bool {
	size := 0
	for _, item := range o.LocalStorage {
		size += len(item.Name) + len(item.Value)
	}
	return len(o.IndexedDB) == 0 && size < 1<<20
}

// SeedScript returns an init script that gives a tab its sessionStorage on arriving at each origin.
func SeedScript(byOrigin map[string][]Item) string {
	items, _ := json.Marshal(byOrigin)
	return fmt.Sprintf("(%s)(%s)", seedSource, items)
}

// visitor reaches an origin's storage through a scratch page, which it opens at the first need.
type visitor struct {
	browser drivers.Context
	page    drivers.Page
}

func (v *visitor) visit(ctx context.Context, origin string) (_ drivers.Frame, err error) {
	if v.page == nil {
		if v.page, err = v.browser.ScratchPage(ctx); err != nil {
			return nil, err
		}
	}
	return v.page.MainFrame(), v.page.Navigate(ctx, origin+"/")
}

func (v *visitor) close(ctx context.Context) {
	if v.page != nil {
		_ = v.page.Close(ctx)
	}
}
