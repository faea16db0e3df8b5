package allowlist

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
	socks "golang.org/x/net/proxy"
)

// Gateway is the way out for a session's traffic.
type Gateway struct {
	// Admit is asked about each request's host; nil admits all.
	Admit func(host string) bool
	// Upstream is the user's own proxy, if any, and Bypass the hosts that skip it, as in NO_PROXY.
	Upstream *url.URL
	Bypass   string
}

// Proxy serves a Gateway on loopback.
type Proxy struct {
	// URL is the address to give the browser.
	URL     string
	gateway Gateway
	open    context.Context
	// Close stops the proxy and ends its connections.
	Close func()
}

// Listen starts a proxy.
func (g Gateway) Listen() (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	open, cancel := context.WithCancel(context.Background())
	p := &Proxy{URL: "http://" + listener.Addr().String(), gateway: g, open: open}
	transport := g.Transport()
	quiet := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      quiet,
		// Hanging up makes a failure a network error in the browser, where a 502 would pass for the site's page.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	server := &http.Server{ErrorLog: quiet, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Host == "", g.Admit != nil && !g.Admit(r.URL.Hostname()):
			panic(http.ErrAbortHandler)
		case r.Method == http.MethodConnect:
			p.tunnel(w, r)
		default:
			forward.ServeHTTP(w, r)
		}
	})}
	go func() { _ = server.Serve(listener) }()
	p.Close = func() {
		cancel()
		_ = server.Close()
		transport.CloseIdleConnections()
	}
	return p, nil
}

// Transport makes requests by way of the upstream proxy. It does not ask Admit.
func (g Gateway) Transport() *http.Transport {
	return &http.Transport{
		Proxy:               func(r *http.Request) (*url.URL, error) { return g.upstreamFor(r.URL.Hostname()), nil },
		DialContext:         dial,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 6,
		IdleConnTimeout:     time.Minute,
	}
}

func (g Gateway) upstreamFor(host string) *url.URL {
	if g.Upstream == nil {
		return nil
	}
	// httpproxy would skip the proxy for loopback hosts even when they are not listed.
	if isLoopbackIP := IsLoopback(host) && net.ParseIP(host) != nil; host == "localhost" || isLoopbackIP {
		for entry := range strings.SplitSeq(g.Bypass, ",") {
			if entry = strings.TrimSpace(entry); entry == host || entry == "*" {
				return nil
			}
		}
		return g.Upstream
	}
	rules := httpproxy.Config{HTTPProxy: "http://upstream", NoProxy: g.Bypass}
	if chosen, _ := rules.ProxyFunc()(&url.URL{Scheme: "http", Host: net.JoinHostPort(host, "80")}); chosen == nil {
		return nil
	}
	return g.Upstream
}

// dial sends *.localhost to this machine, as browsers do and resolvers may not.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	if host, port, err := net.SplitHostPort(address); err == nil && IsLoopback(host) && net.ParseIP(host) == nil {
		address = net.JoinHostPort("localhost", port)
	}
	return (&net.Dialer{Timeout: 30 * time.Second}).DialContext(ctx, network, address)
}

func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	remote, err := p.gateway.connect(r.Context(), r.URL)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer remote.Close()
	local, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer local.Close()
	defer context.AfterFunc(p.open, func() { _ = remote.Close() })()
	_, _ = io.WriteString(local, "HTTP/1.1 200 Connection established\r\n\r\n")
	go func() {
		_, _ = io.Copy(remote, buffered)
		_ = remote.Close()
	}()
	_, _ = io.Copy(local, remote)
}

// connect opens a raw connection to the target, through the upstream proxy if there is one.
func (g Gateway) connect(ctx context.Context, target *url.URL) (net.Conn, error) {
	upstream := g.upstreamFor(target.Hostname())
	if upstream == nil {
		return dial(ctx, "tcp", target.Host)
	}
	if strings.HasPrefix(upstream.Scheme, "socks") {
		dialer, err := socks.FromURL(upstream, socks.Direct)
		if err != nil {
			return nil, err
		}
		return dialer.(socks.ContextDialer).DialContext(ctx, "tcp", target.Host)
	}

	conn, err := dial(ctx, "tcp", upstream.Host)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	stream := conn
	if upstream.Scheme == "https" {
		stream = tls.Client(conn, &tls.Config{ServerName: upstream.Hostname()})
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target.Host}, Host: target.Host, Header: http.Header{}}
	if user := upstream.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := sendConnect(stream, request); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return stream, nil
}
func sendConnect(proxy net.Conn, request *http.Request) error {
	if err := request.Write(proxy); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(proxy), request)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy answered %s", response.Status)
	}
	return nil
}
