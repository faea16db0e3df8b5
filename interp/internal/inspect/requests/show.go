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

// Show spells a request for whoever is to judge it, with its credentials masked.
func Show(env *contract.Env, request drivers.Outgoing) contract.ShownRequest {
	fields := slices.Concat(writes.OtherMethods(request.Request), writes.Fields(request.Request))
	hide := hiderOf(env)
	return contract.ShownRequest{Method: request.Method, URL: hide.address(request.URL), Fields: hide.fields(fields),
		PartlyKnown: request.PartlyKnown}
}

// Address does so for an address.
func Address(env *contract.Env, address string) string { return hiderOf(env).address(address) }

// Spell does so for an element that a step would act on, and the fields that go with it.
func Spell(env *contract.Env, subject inpage.Subject) []string {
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
	return append([]string{env.Redactor.Redact(heading)}, contract.SpellFields(hiderOf(env).fields(fields))...)
}

// HasCredential reports whether anything of a request would be masked when it is shown.
func HasCredential(env *contract.Env, request drivers.Request) bool {
	fields := append(writes.Fields(request), writes.Field{Value: request.URL}, writes.Field{Value: request.Body})
	for name, value := range request.Headers {
		fields = append(fields, writes.Field{Name: name, Value: value})
	}
	return !slices.Equal(hiderOf(env).fields(fields), fields)
}

// credentialName is narrower than IsSensitive, as whoever approves a request must see an amount that is called token_amount.
var credentialName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)passw(or)?d|passphrase|(token|secret|api[-_]?key|session[-_]?id|signature|credentials?|authorization|` +
		`cookie|[cx]srf|nonce|sectok|(^|[^a-z])(pwd?|pass\d?|otp|pin|cv[cv]))\W*$`)
})

// hider hides stored secrets, and what the session's password fields have held.
type hider struct {
	secrets, spellings *secret.Redactor
	passwords          []string
}

func hiderOf(env *contract.Env) hider {
	h := hider{secrets: env.Redactor}
	if s := env.Running(); s != nil {
		h.passwords = s.Passwords()
	}
	h.spellings = secret.Replacing("***", h.passwords...)
	return h
}

func (h hider) text(text string) string {
	return h.spellings.Redact(h.secrets.Redact(Masking{}.Text(text)))
}

func (h hider) address(address string) string { return h.text(shorten.WithoutUser(address)) }

func (h hider) fields(fields []writes.Field) []writes.Field {
	shown := make([]writes.Field, len(fields))
	for i, field := range fields {
		isTrivial := len(field.Value) < 3 || slices.Contains([]string{"true", "false", "null"}, field.Value)
		shown[i] = writes.Field{Name: h.text(field.Name), Value: h.text(field.Value)}
		if !isTrivial && credentialName().MatchString(field.Name) || slices.Contains(h.passwords, field.Value) {
			shown[i].Value = "***"
		}
	}
	return shown
}
