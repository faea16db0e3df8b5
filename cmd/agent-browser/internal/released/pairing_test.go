package released_test

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agentbrowser/agent-browser/extension"
)

const browserID = "sample-browser"

// meeting is where the two ends of a pairing met. The room comes from the secret, and must stay the same for an end
// that runs the release to be found.
type meeting struct{ Relay, Room string }

// startRelay returns what tells the relay's address, and the room that was last asked for.
func startRelay(t *testing.T) func() meeting {
	var room atomic.Value
	room.Store("")
	relay := extension.NewRelay()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		room.Store(r.URL.Path[:strings.LastIndex(r.URL.Path, "/")])
		relay.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return func() meeting { return meeting{"ws://" + server.Listener.Addr().String(), room.Load().(string)} }
}

// connectBrowser runs an installation's native host, and plays an extension that answers each call with its name.
func connectBrowser(t *testing.T, installation string) {
	must(t, os.MkdirAll(filepath.Join(installation, "extension"), 0o700))
	hostReads, browserWrites := io.Pipe()
	browserReads, hostWrites := io.Pipe()
	type message struct {
		Client int    `json:"client,omitempty"`
		Text   string `json:"text,omitempty"`
		ID     string `json:"id,omitempty"`
	}
	send := func(sent message) {
		data, _ := json.Marshal(sent)
		_, _ = browserWrites.Write(append(binary.NativeEndian.AppendUint32(nil, uint32(len(data))), data...))
	}
	receive := func() (received message, ok bool) {
		var size uint32
		if binary.Read(browserReads, binary.NativeEndian, &size) != nil {
			return received, false
		}
		data, _ := io.ReadAll(io.LimitReader(browserReads, int64(size)))
		return received, json.Unmarshal(data, &received) == nil
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = extension.Home{Dir: installation}.RunHost(context.Background(), hostReads, hostWrites)
		_ = hostWrites.Close()
	}()
	t.Cleanup(func() {
		_ = browserWrites.Close()
		<-ended
	})
	send(message{ID: browserID})
	if _, listening := receive(); !listening {
		t.Fatal("the native host did not start")
	}
	go func() {
		for call, ok := receive(); ok; call, ok = receive() {
			if call.Text != "" {
				send(message{Client: call.Client, Text: `{"id": 1, "result": {"id": "` + browserID + `", "browser": "chromium"}}`})
			}
		}
	}()
}

func TestPairingStillJoinsItsEnds(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		var released meeting
		must(t, json.Unmarshal([]byte(read(t, folder, "meeting.json")), &released))
		met, encode := startRelay(t), base64.RawURLEncoding.EncodeToString
		// Each end gets its own file alone, in which only the relay's port differs from the sample's.
		install := func(file string) string {
			installation, sample := t.TempDir(), read(t, folder, "installation", "extension", file)
			before, after, found := strings.Cut(sample, encode([]byte(released.Relay)))
			if !found {
				t.Fatalf("%s does not name the relay %s", file, released.Relay)
			}
			write(t, filepath.Join(installation, "extension", file), before+encode([]byte(met().Relay))+after)
			return installation
		}
		connectBrowser(t, install("browser.pairing"))
		browsers := extension.Home{Dir: install("agent.pairing")}.Browsers(t.Context())
		if len(browsers) != 1 || browsers[0].ID != browserID || !browsers[0].Remote {
			t.Errorf("the agent reaches %+v", browsers)
		}
		if met().Room != released.Room {
			t.Errorf("the ends meet in %s, not %s", met().Room, released.Room)
		}
	})
}
