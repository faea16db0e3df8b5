package form

import (
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/secret"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// FillSecret checks the origin of the field's own frame, and fills only while the document has that origin.
func FillSecret(ctx context.Context, env *contract.Env, target locator.Target, stored secret.Secret) error {
	field, err := act.On(ctx, env.Actor(), target, inpage.Secrecy, nil)
	if err != nil {
		return err
	}
	if !stored.Fits(field.Origin) {
		return drivers.Errorf(codes.SecretRefused, "the secret is for %s, and the field is on another host or on plain HTTP", stored.Host).
			Quoting(field.Origin).Try("check that this is the real sign-in page")
	}
	_, err = env.Actor().Fill(ctx, target, stored.Value, field.Origin)
	return err
}
