package main_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func clientPEM(t *testing.T, name string) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(time.Hour)}
	certificate, unsigned := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	private, unwritten := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(unsigned, unwritten); err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})) +
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
}

func TestAClientCertificateReachesItsOriginAlone(t *testing.T) {
	t.Parallel()
	user := newUser(t)
	serve := func() string {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "yes"})
			fmt.Fprintf(w, "<!doctype html><p>%s [%s] %s</p><form method=post><button name=a value=1>Send</button></form>",
				r.TLS.PeerCertificates[0].Subject.CommonName, r.Header.Get("Cookie"), body)
		}))
		server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
		server.StartTLS()
		t.Cleanup(server.Close)
		return "https://a.localhost:" + portOf(server.URL)
	}
	ours, other := serve(), serve()
	writeFile(t, filepath.Join(user.Home, "ada.pem"), "\ufeff"+strings.ReplaceAll(clientPEM(t, "Ada"), "\n", "\r\n"))
	for _, step := range [][2]string{
		{"open " + ours, "Try: set certificate"},
		{"set certificate " + ours + " ada.pem && open " + ours + " && click button && get text p", "Ada [seen=yes] a=1"},
		{"open " + other, "Try: set certificate"},
	} {
		printed, err := user.Run("--ignore-https-errors", step[0])
		if got := fmt.Sprint(printed, err); !strings.Contains(got, step[1]) {
			t.Errorf("%s: want %q in %s", step[0], step[1], got)
		}
	}
}
