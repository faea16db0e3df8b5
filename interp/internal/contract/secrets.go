package contract

import (
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// Secrets is the user's store.
func (e *Env) Secrets() secret.Store { return secret.StoreOf(e.Settings) }

// NoSuchSecret is the error for a name that the store lacks.
func NoSuchSecret(name string) error {
	return drivers.Errorf(codes.NoSuchName, "there is no secret named %s", name).
		Try("secret list; the person can add it with: agent-browser secret set %s --origin HOST", name)
}

// FindSecret returns a stored secret.
func (e *Env) FindSecret(name string) (secret.Secret, error) {
	all, err := e.Secrets().All()
	found, known := all[name]
	if err == nil && !known {
		err = NoSuchSecret(name)
	}
	return found, err
}

// FillSecret checks the origin of the field's own frame, and fills only while the document has that origin.
func (e *Env) FillSecret(ctx context.Context, target locator.Target, stored secret.Secret) error {
	field, err := act.On(ctx, e.Actor(), target, inpage.Secrecy, nil)
	if err != nil {
		return err
	}
	if !stored.Fits(field.Origin) {
		return drivers.Errorf(codes.SecretRefused, "the secret is for %s, and the field is on another host or on plain HTTP", stored.Host).
			Quoting(field.Origin).Try("check that this is the real sign-in page")
	}
	_, err = e.Actor().Fill(ctx, target, stored.Value, field.Origin)
	return err
}
