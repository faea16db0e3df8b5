package extension

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// relay is what a session does the same way in every browser: the calls named Relay and Host.
type relay struct {
	conn     *wire.Conn
	events   func(drivers.Event)
	onAnswer atomic.Pointer[func(id, choice, text string) error]
}

type tabMessage struct{ TabID, OpenerID, URL, Reason, Paused string }

// begin names the session to the extension, and returns the tabs that it still has there.
func (r *relay) begin(ctx context.Context, options drivers.Options, rules []wire.Params) ([]drivers.SharedTab, error) {
	var kept struct{ Tabs []drivers.SharedTab }
	err := r.conn.Call(ctx, "", "Relay.begin",
		wire.Params{"name": options.Session, "key": processKey() + options.Session, "resume": options.Resume, "rules": rules}, &kept)
	return kept.Tabs, err
}

// handlePopup handles what the person does in the extension's popup.
func (r *relay) handlePopup(method string, params []byte) {
	switch method {
	case "Relay.paused":
		r.events(drivers.Event{Detail: drivers.ContextPaused{Err: pausedError(wire.Decode[tabMessage](params).Paused)}})
	case "Relay.answer":
		go r.answer(params)
	}
}

func (r *relay) openTab(ctx context.Context, window bool) (tabID string, err error) {
	var opened tabMessage
	err = r.conn.Call(ctx, "", "Relay.openTab", wire.Params{"window": window}, &opened)
	return opened.TabID, err
}

func (r *relay) claimTab(ctx context.Context, tabID string) (tab drivers.SharedTab, err error) {
	err = r.conn.Call(ctx, "", "Relay.claim", wire.Params{"tabId": tabID}, &tab)
	return tab, err
}

// closeAll closes our tabs, returns borrowed ones and disconnects. The extension does the same if the connection drops.
func closeAll[Page drivers.Page](ctx context.Context, conn *wire.Conn, pages []Page) (err error) {
	defer conn.Close()
	for _, page := range pages {
		closeErr := page.Close(ctx)
		err = cmp.Or(err, closeErr)
	}
	return err
}

func (r *relay) onTab(method, tabID string) func(context.Context) error {
	return func(ctx context.Context) error { return r.conn.Call(ctx, "", method, wire.Params{"tabId": tabID}, nil) }
}

func (r *relay) download(guid, url, filename string) drivers.Download {
	save := func(ctx context.Context, to io.Writer) error { return r.saveDownload(ctx, guid, to) }
	return drivers.Download{URL: url, Filename: filename, Save: save}
}

// processKey tells our sessions from those of the same name in another daemon.
var processKey = sync.OnceValue(rand.Text)

func (r *relay) SharedTabs(ctx context.Context) ([]drivers.SharedTab, error) {
	var shared struct{ Tabs []drivers.SharedTab }
	err := r.conn.Call(ctx, "", "Relay.sharedTabs", nil, &shared)
	return shared.Tabs, err
}

// saveDownload copies the file through the native host, which is on the browser's machine.
func (r *relay) saveDownload(ctx context.Context, guid string, to io.Writer) error {
	for ticks := time.Tick(50 * time.Millisecond); ; <-ticks {
		var progress struct{ State string }
		if err := r.conn.Call(ctx, "", "Relay.download", wire.Params{"guid": guid}, &progress); err != nil {
			return err
		}
		if progress.State == "interrupted" {
			return drivers.Errorf(codes.DownloadFailed, "the download was interrupted").Try("start it again")
		}
		if progress.State == "complete" {
			break
		}
	}
	for offset := 0; ; {
		var piece struct{ Data []byte }
		if err := r.conn.Call(ctx, "", "Host.readDownload", wire.Params{"guid": guid, "offset": offset}, &piece); err != nil ||
			len(piece.Data) == 0 {
			return err
		}
		if _, err := to.Write(piece.Data); err != nil {
			return err
		}
		offset += len(piece.Data)
	}
}

func (r *relay) Ping(ctx context.Context) error { return r.conn.Ping(ctx, "Relay.hello") }

// ShowStatus puts what the session is doing in the popup, and OnAnswer sets the listener for answers to its inbox.
func (r *relay) ShowStatus(ctx context.Context, status any) error {
	return r.conn.Call(ctx, "", "Relay.status", status, nil)
}

var _, _ drivers.StatusShower = (*chromiumSession)(nil), (*firefoxSession)(nil)

func (r *relay) OnAnswer(answer func(id, choice, text string) error) { r.onAnswer.Store(&answer) }

func (r *relay) answer(params []byte) {
	given := wire.Decode[struct{ ID, Choice, Text string }](params)
	if answer := r.onAnswer.Load(); answer != nil {
		if err := (*answer)(given.ID, given.Choice, given.Text); err != nil {
			r.conn.Send("", "Relay.problem", map[string]string{"problem": err.Error()})
		}
	}
}
