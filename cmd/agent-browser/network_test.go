package main_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentbrowser/agent-browser/internal/testsite"
)

// upstreamProxy is a user's own proxy, which wants a password and notes where it was asked to go.
func upstreamProxy(asked *sync.Map) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:hush")) {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		asked.Store(r.Method+" "+r.URL.Hostname(), true)
		if r.Method != http.MethodConnect {
			httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + r.URL.Port()}).ServeHTTP(w, r)
			return
		}
		remote, err := net.Dial("tcp", "127.0.0.1:"+r.URL.Port())
		if err != nil {
			return
		}
		defer remote.Close()
		local, _, _ := http.NewResponseController(w).Hijack()
		defer local.Close()
		fmt.Fprint(local, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(remote, local) }()
		_, _ = io.Copy(local, remote)
	}
}

func TestAllowlistHoldsOverHTTPSAndAnUpstreamProxy(t *testing.T) {
	t.Parallel()
	var asked sync.Map
	user, fixture := newUser(t), &testsite.Site{}
	plain, secure, proxy := httptest.NewServer(fixture), httptest.NewTLSServer(fixture), httptest.NewServer(upstreamProxy(&asked))
	for _, server := range []*httptest.Server{plain, secure, proxy} {
		defer server.Close()
	}
	defer user.Close()
	chain := fmt.Sprintf("open a.localhost:%s && open https://a.localhost:%s && eval 'Promise.all([\"a\", \"b\"].map(host => "+
		"fetch(`https://${host}.localhost:%[2]s/x`, {mode: \"no-cors\"}).then(() => true, () => false)))'", portOf(plain.URL), portOf(secure.URL))
	printed, err := user.Run("--allowed-domains", "a.localhost", "--ignore-https-errors", "--proxy",
		strings.Replace(proxy.URL, "//", "//ada:hush@", 1), chain)
	var routes []string
	for route := range asked.Range {
		routes = append(routes, route.(string))
	}
	if slices.Sort(routes); err != nil || !strings.Contains(printed, "[true,false]") ||
		fmt.Sprint(routes) != "[CONNECT a.localhost GET a.localhost]" {
		t.Errorf("the proxy saw %v; printed %s, %v", routes, printed, err)
	}
}

func TestAllowlistStopsWebRTC(t *testing.T) {
	t.Parallel()
	user, site := newUser(t), httptest.NewServer(&testsite.Site{})
	defer site.Close()
	for _, c := range []struct {
		flags   []string
		escapes bool
	}{
		{[]string{"--session=control"}, true},
		{[]string{"--session=chrome", "--allowed-domains=a.localhost"}, false},
		{[]string{"--session=playwright", "--allowed-domains=a.localhost", "--driver=playwright"}, false},
		{[]string{"--session=firefox", "--allowed-domains=a.localhost", "--browser=firefox"}, false},
	} {
		stun, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer stun.Close()
		script := fmt.Sprintf(`window.RTCPeerConnection && new Promise(done => {
			const peer = new RTCPeerConnection({iceServers: [{urls: "stun:%s"}]});
			peer.onicegatheringstatechange = () => peer.iceGatheringState == "complete" && done();
			peer.createDataChannel("x");
			peer.setLocalDescription().then(() => setTimeout(done, 3000));
		})`, stun.LocalAddr())
		if _, err := user.Run(append(c.flags, "open a.localhost:"+portOf(site.URL)+" && eval '"+script+"' && close")...); err != nil {
			t.Fatal(err)
		}
		_ = stun.SetReadDeadline(time.Now().Add(lateRequestWait))
		if _, _, silence := stun.ReadFrom(make([]byte, 1500)); (silence == nil) != c.escapes {
			t.Errorf("%v: a packet arrived: %t", c.flags, silence == nil)
		}
	}
}
