package contract

import (
	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
)

// NoSuchSecret is the error for a name that the store lacks.
func NoSuchSecret(name string) error {
	return drivers.Errorf(codes.NoSuchName, "there is no secret named %s", name).
		Try("secret list; the person can add it with: agent-browser secret set %s --origin HOST", name)
}

// FindSecret returns a stored secret.
func FindSecret(settings *config.Settings, name string) (secret.Secret, error) {
	all, err := secret.StoreOf(settings).All()
	found, known := all[name]
	if err == nil && !known {
		err = NoSuchSecret(name)
	}
	return found, err
}
