package requests

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/command"
	"github.com/agentbrowser/agent-browser/interp/internal/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/writes"
)

// Show spells a request for whoever is to judge it, with its credentials masked.
func Show(env *command.Env, request drivers.Outgoing) command.ShownRequest {
	return command.ShownRequest{Method: request.Method, URL: env.Redactor.Redact(Masking{}.Text(command.WithoutUser(request.URL))),
		Fields: masked(env, writes.Fields(request.Request)), PartlyKnown: request.PartlyKnown}
}

// Spell does so for an element that a step would act on, and the fields that go with it.
func Spell(env *command.Env, subject inpage.Subject) []string {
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
	return append([]string{env.Redactor.Redact(heading)}, command.SpellFields(masked(env, fields))...)
}

// HasCredential reports whether anything of a request would be masked when it is shown.
func HasCredential(env *command.Env, request drivers.Request) bool {
	fields := append(writes.Fields(request), writes.Field{Value: request.URL}, writes.Field{Value: request.Body})
	for name, value := range request.Headers {
		fields = append(fields, writes.Field{Name: name, Value: value})
	}
	return !slices.Equal(masked(env, fields), fields)
}

// shortCredential matches the names that IsSensitive does not, most of which are too short to look for inside other words.
var shortCredential = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^a-z])(pwd?|pass|passphrase|otp|pin|cv[cv]|sectok)([^a-z]|$)|nonce`)
})

func masked(env *command.Env, fields []writes.Field) []writes.Field {
	var passwords []string
	if s := env.Sessions.Get(env.Settings.Session); s != nil {
		passwords = s.Passwords()
	}
	shown := make([]writes.Field, len(fields))
	for i, field := range fields {
		value := env.Redactor.Redact(Masking{}.Text(field.Value))
		isCredential := IsSensitive(field.Name) || shortCredential().MatchString(field.Name)
		if value != "" && isCredential || slices.Contains(passwords, value) {
			value = "***"
		}
		for _, password := range passwords {
			// A shorter one may stand in an amount by chance.
			if len(password) >= 6 {
				value = strings.ReplaceAll(value, password, "***")
			}
		}
		shown[i] = writes.Field{Name: env.Redactor.Redact(field.Name), Value: value}
	}
	return shown
}
