package session

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// Navigate loads an address in the mark's tab, as far as the commit. Settle waits for the rest.
func (m Mark) Navigate(ctx context.Context, address string) error {
	err := m.tab.Page.Navigate(ctx, address)
	if err == nil {
		return IgnoreDialog(m.AwaitNavigation(ctx))
	}
	// The error page, which tells where a redirect led, commits just after the failure is reported.
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = m.AwaitNavigation(brief)
	if refusal := m.Refusal(); refusal != nil {
		return refusal
	}
	return IgnoreDialog(withRemedy(err))
}

// remedies are the load failures that the caller can fix. signs are parts of Chrome's and Firefox's names for them.
var remedies = []struct{ signs, meaning, remedy string }{
	{"INVALID_AUTH_CREDENTIALS MISSING_AUTH_CREDENTIALS", "the site asks for a user name and password, or refused those given",
		"set credentials USER PASSWORD, then open it again"},
	{"CLIENT_AUTH_CERT RX_CERTIFICATE_REQUIRED BAD_CERT_ALERT", "the site asks for a client certificate",
		"set certificate ORIGIN FILE, then open it again"},
	{"SOCKET_NOT_CONNECTED", "the site hung up at once, as one does that asks for a client certificate",
		"set certificate ORIGIN FILE if it does; else check that the server is up"},
	{"ERR_CERT_ SEC_ERROR_ BAD_CERT_DOMAIN SELF_SIGNED_CERT", "the site's certificate is not trusted",
		"tell the person; if the site is their own, close, then open it with --ignore-https-errors"},
}

// withRemedy adds an explanation and a hint to a load failure that is in remedies.
func withRemedy(err error) error {
	failure, _ := errors.AsType[*drivers.Error](err)
	why, didNotLoad := drivers.DetailOf[drivers.LoadError](err)
	if !didNotLoad {
		return err
	}
	for _, known := range remedies {
		for sign := range strings.FieldsSeq(known.signs) {
			if strings.Contains(string(why), sign) {
				return drivers.Errorf(failure.Code, "%s; %s", failure.Message, known.meaning).Quoting(failure.Quote).Try("%s", known.remedy)
			}
		}
	}
	return err
}

// Traverse is Navigate through history: -1 is back, 1 is forward and 0 reloads.
func (m Mark) Traverse(ctx context.Context, delta int) error {
	err := m.tab.Page.Traverse(ctx, delta)
	if err == nil {
		err = m.AwaitNavigation(ctx)
	}
	return IgnoreDialog(err)
}

// IgnoreDialog drops the error of an interruption by a dialog or a held write. The engine reports those itself.
func IgnoreDialog(err error) error {
	if code := drivers.CodeOf(err); code == codes.DialogOpen || code == codes.ConfirmationRequired {
		return nil
	}
	return err
}
