package requests

import (
	"regexp"
	"slices"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/rules/writes"
)

// Show formats a request for whoever is to approve it, with its credentials masked.
func Show(env *contract.Env, request drivers.Outgoing) contract.ShownRequest {
	fields := slices.Concat(writes.OtherMethods(request.Request), writes.Fields(request.Request))
	mask := maskerOf(env)
	return contract.ShownRequest{Method: request.Method, URL: mask.address(request.URL), Fields: mask.fields(fields),
		PartlyKnown: request.PartlyKnown}
}

// Address masks the credentials in an address.
func Address(env *contract.Env, address string) string { return maskerOf(env).address(address) }

// DescribeSubject lists the element that a step would act on and the fields that go with it, with credentials masked.
func DescribeSubject(env *contract.Env, subject inpage.Subject) []string {
	if subject.Name == "" {
		return nil
	}
	heading := subject.Name
	if subject.Record != "" {
		heading += ", in " + subject.Record
	}
	var fields []writes.Field
	for _, field := range subject.Fields {
		if field.Concealed && field.Value != "" {
			field.Value = "***"
		}
		fields = append(fields, writes.Field{Name: field.Name, Value: field.Value})
	}
	return append([]string{env.Redactor.Redact(heading)}, contract.SpellFields(maskerOf(env).fields(fields))...)
}

// HasCredential reports whether anything of a request would be masked when it is shown.
func HasCredential(env *contract.Env, request drivers.Request) bool {
	fields := append(writes.Fields(request), writes.Field{Value: request.URL}, writes.Field{Value: request.Body})
	for name, value := range request.Headers {
		fields = append(fields, writes.Field{Name: name, Value: value})
	}
	return !slices.Equal(maskerOf(env).fields(fields), fields)
}

// credentialName is narrower than IsSensitive, as whoever approves a request must see an amount that is called token_amount.
var credentialName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)passw(or)?d|passphrase|(token|secret|api[-_]?key|session[-_]?id|signature|credentials?|authorization|` +
		`cookie|[cx]srf|nonce|sectok|(^|[^a-z])(pwd?|pass\d?|otp|pin|cv[cv]))\W*$`)
})

// masker hides stored secrets, and what the session's password fields have held.
type masker struct {
	secrets, passwordRedactor *secret.Redactor
	passwords                 []string
}

func maskerOf(env *contract.Env) masker {
	h := masker{secrets: env.Redactor}
	if s := env.Running(); s != nil {
		h.passwords = s.Passwords()
	}
	h.passwordRedactor = secret.Replacing("***", h.passwords...)
	return h
}

func (h masker) text(text string) string {
	return h.passwordRedactor.Redact(h.secrets.Redact(Masking{}.Text(text)))
}

func (h masker) address(address string) string { return h.text(shorten.WithoutUser(address)) }

func (h masker) fields(fields []writes.Field) []writes.Field {
	shown := make([]writes.Field, len(fields))
	for i, field := range fields {
		isTrivial := len(field.Value) < 3 || slices.Contains([]string{"true", "false", "null"}, field.Value)
		shown[i] = writes.Field{Name: h.text(field.Name), Value: h.text(field.Value)}
		isCredential := !isTrivial && credentialName().MatchString(field.Name)
		if isCredential || slices.Contains(h.passwords, field.Value) {
			shown[i].Value = "***"
		}
	}
	return shown
}
