package cdp

import (
	"context"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

const cookieStoreCheck = time.Second

// WatchCookieStore treats the death of the browser's network process as a crash. The cookies of every private
// context are in that process alone, and the browser would quietly go on with none.
func (b *Browser) WatchCookieStore() {
	b.watchesCookies.Store(true)
	go func() {
		for ticks := time.Tick(cookieStoreCheck); b.checkCookieStore(context.Background()) == nil; {
			select {
			case <-ticks:
			case <-b.Conn.Done():
			}
		}
	}()
}

// checkCookieStore fails if the network process is not the one that was first seen. If the browser refuses the call, it passes.
func (b *Browser) checkCookieStore(ctx context.Context) error {
	if !b.watchesCookies.Load() {
		return nil
	}
	var list struct {
		ProcessInfo []struct {
			Type string
			ID   int64
		}
	}
	known := b.cookieProcess.Load()
	if err := b.Conn.Call(ctx, "", "SystemInfo.getProcessInfo", nil, &list); err != nil {
		return b.Conn.Err()
	}
	var now int64
	for _, process := range list.ProcessInfo {
		if process.Type == "network.mojom.NetworkService" {
			now = process.ID
		}
	}
	if known == 0 {
		b.cookieProcess.CompareAndSwap(0, now)
	} else if now != known {
		b.Conn.Abort(drivers.Errorf(codes.BrowserLost, "the browser's network process crashed, so its cookies and pages are lost").
			Try("open URL to start again"))
	}
	return b.Conn.Err()
}
