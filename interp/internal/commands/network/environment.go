package network

import (
	"cmp"
	"context"
	"crypto/tls"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/files"
	"github.com/agentbrowser/agent-browser/internal/httpclient"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/page/visit"
	"github.com/agentbrowser/agent-browser/state"
)

func environmentCommands() cli.Table {
	interacts := cli.Effects(cli.Interact)
	return cli.Table{
		{Name: "set timezone", Command: &setTimezone{}, Effects: interacts, Summary: "Give pages a time zone",
			Examples: []string{"set timezone Asia/Tokyo"}},
		{Name: "set locale", Command: &setLocale{}, Effects: interacts, Summary: "Give pages and requests a language and region",
			Examples: []string{"set locale de-DE"}},
		{Name: "set permission", Command: &setPermission{}, Effects: interacts, Summary: "Give or refuse the current site a permission",
			Examples: []string{"set permission notifications off"}},
		{Name: "set certificate", Command: &setCertificate{}, Effects: cli.Effects(cli.File, cli.Secret, cli.Navigate),
			Categories: []string{"network"}, Summary: "Show a client certificate to one origin",
			Details:  "It makes one request to see that the site accepts it.",
			Examples: []string{"set certificate https://intranet.example.com client.pem --key client.key"}},
	}
}

// localize gives pages a time zone or a locale, as the browser spells it, and checks that the current one has it.
func localize(ctx context.Context, env *contract.Env, asked inpage.Locality) (output.Result, error) {
	before := env.Session.Setup()
	spelled, err := inpage.CheckLocality.Call(ctx, env.Tab.Top(), asked)
	if err != nil {
		return output.Result{}, err
	}
	err = env.Configure(ctx, drivers.Localizing, func(setup *drivers.Setup) {
		setup.Timezone, setup.Locale = cmp.Or(spelled.Timezone, setup.Timezone), cmp.Or(spelled.Locale, setup.Locale)
	})
	if err != nil {
		return output.Result{}, err
	}
	if spelled, err = inpage.CheckLocality.Call(ctx, env.Tab.Top(), asked); err != nil {
		return output.Result{}, err
	}
	if !spelled.InEffect {
		_ = env.Session.Configure(ctx, func(setup *drivers.Setup) { *setup = before })
		err = drivers.Errorf(codes.NoEffect, "the page did not take it").Try("close, and set it before opening a page")
	}
	return output.DoneUnless(setField{true}, err)
}

type setTimezone struct {
	contract.Reading
	contract.Replayed
	Name string `arg:"" help:"Such as Europe/Berlin or UTC"`
}

func (c *setTimezone) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	return localize(ctx, env, inpage.Locality{Timezone: c.Name})
}

type setLocale struct {
	contract.Reading
	contract.Replayed
	Name string `arg:"" help:"Such as de-DE"`
}

func (c *setLocale) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	name, _, _ := strings.Cut(strings.ReplaceAll(c.Name, "_", "-"), ".")
	return localize(ctx, env, inpage.Locality{Locale: name})
}

type setPermission struct {
	contract.Reading
	contract.Replayed
	Name  string `arg:"" help:"notifications, geolocation, camera, microphone, clipboard-read, or another of the Permissions API"`
	State string `arg:"" enum:"on,off" help:"on or off"`
}

func (c *setPermission) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	setter, err := contract.BrowserAs[drivers.PermissionSetter](env, drivers.Permissions)
	if err != nil {
		return output.Result{}, err
	}
	origin, name := state.OriginOf(env.Tab.URL()), inpage.Named{Name: strings.ToLower(c.Name)}
	if origin == "" {
		return output.Result{}, drivers.Errorf(codes.WrongState, "a permission belongs to a site, and none is open").Try("open URL first")
	}
	if _, err = inpage.Permission.Call(ctx, env.Tab.Top(), name); err == nil {
		err = setter.SetPermission(ctx, origin, name.Name, c.State == "on")
	}
	if err != nil {
		return output.Result{}, err
	}
	return output.DoneUnless(setField{true}, act.Retry(ctx, time.Second, func() error {
		now, err := inpage.Permission.Call(ctx, env.Tab.Top(), name)
		if err != nil || now == map[string]string{"on": "granted", "off": "denied"}[c.State] {
			return err
		}
		return act.NotYet(drivers.Errorf(codes.NoEffect, "the browser did not change it").Quoting(now).Try("a page served over HTTPS"))
	}))
}

type setCertificate struct {
	contract.InSession
	contract.Replayed
	Origin string `arg:""`
	File   string `arg:"" help:"The certificate as PEM, with its key unless --key is given"`
	Key    string `placeholder:"FILE" help:"Its private key as PEM, not encrypted"`
}

func (c *setCertificate) load(env *contract.Env) (certificate tls.Certificate, err error) {
	var texts [2][]byte
	for i, path := range []string{c.File, cmp.Or(c.Key, c.File)} {
		data, err := env.Files().ReadFile(path, 1<<20)
		if err != nil {
			return certificate, err
		}
		texts[i] = []byte(files.Text(data))
	}
	if certificate, err = tls.X509KeyPair(texts[0], texts[1]); err != nil {
		return certificate, drivers.Errorf(codes.FileError, "cannot use %s: %v", c.File, err).
			Try("a PEM certificate and its plain key; openssl pkcs12 -in FILE.p12 -nodes -out client.pem makes one")
	}
	return certificate, nil
}

func (c *setCertificate) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	address, err := visit.Address(env, "https://"+strings.TrimPrefix(c.Origin, "https://"))
	if err != nil {
		return output.Result{}, err
	}
	origin := state.OriginOf(address)
	if origin == "" || strings.HasPrefix(c.Origin, "http://") {
		return output.Result{}, drivers.Errorf(codes.BadValue, "a certificate is shown only over HTTPS").
			Try("an origin such as https://example.com")
	}
	if err := env.Need(drivers.ClientCertificates); err != nil {
		return output.Result{}, err
	}
	certificate, err := c.load(env)
	if err != nil {
		return output.Result{}, err
	}
	settings := env.Session.Settings
	tlsConfig := &tls.Config{Certificates: []tls.Certificate{certificate}, InsecureSkipVerify: settings.IgnoreHTTPSErrors}
	transport := httpclient.New(settings.Gateway(), tlsConfig).Transport
	if err := tryTransport(ctx, transport, origin); err != nil {
		return output.Result{}, err
	}
	return output.DoneUnless(setField{true}, env.Session.Configure(ctx, func(setup *drivers.Setup) {
		transports := map[string]http.RoundTripper{}
		maps.Copy(transports, setup.Transports)
		transports[origin], setup.Transports = transport, transports
	}))
}

func tryTransport(ctx context.Context, transport http.RoundTripper, origin string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, origin, nil)
	if err != nil {
		return err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return drivers.Errorf(codes.NavigationFailed, "no connection could be made with this certificate").Quoting(err.Error()).
			Try("check the origin and the certificate; for a site's untrusted certificate, start with --ignore-https-errors")
	}
	return response.Body.Close()
}
