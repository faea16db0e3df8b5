// Package secret keeps passwords encrypted, each bound to the host that may receive it.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/zalando/go-keyring"

	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/files"
)

const (
	formatVersion  = 1
	keyringService = "agent-browser"
)

// Secret is one stored value.
type Secret struct {
	Value string `json:"value"`
	Host  string `json:"host"`
	// PlainHTTP says that the origin was given as http://.
	PlainHTTP bool   `json:"plainHttp,omitempty"`
	Login     *Login `json:"login,omitempty"`
}

// Login is what `auth login` needs besides the password.
type Login struct {
	URL              string `json:"url"`
	Username         string `json:"username"`
	UsernameSelector string `json:"usernameSelector,omitempty"`
	PasswordSelector string `json:"passwordSelector,omitempty"`
	SubmitSelector   string `json:"submitSelector,omitempty"`
}

// New binds a value to a host or URL.
func New(value, origin string) (Secret, error) {
	hosts, err := allowlist.Parse(origin)
	if err != nil || len(hosts) != 1 || strings.HasPrefix(hosts[0], "*") {
		return Secret{}, fmt.Errorf("%q is not one host, such as login.example.com", origin)
	}
	if len(value) < 4 {
		return Secret{}, errors.New("a secret needs at least 4 characters, or hiding it would garble all output")
	}
	return Secret{Value: value, Host: hosts[0], PlainHTTP: strings.HasPrefix(strings.ToLower(origin), "http://")}, nil
}

// Fits reports whether the secret may be typed into a document of this origin.
func (s Secret) Fits(origin string) bool {
	parsed, err := url.Parse(origin)
	if err != nil || allowlist.Normalize(parsed.Hostname()) != s.Host {
		return false
	}
	if parsed.Scheme == "http" {
		return s.PlainHTTP || allowlist.IsLoopback(s.Host)
	}
	return parsed.Scheme == "https"
}

// Store is the secrets of one installation.
type Store struct{ Dir string }

// StoreOf returns the store of an installation.
func StoreOf(settings *config.Settings) Store { return Store{Dir: settings.DataDir()} }

// envelope is the file: the secrets by name as JSON, under AES-256-GCM with the nonce in front.
type envelope struct {
	Version int    `json:"version"`
	Key     string `json:"key"` // "keyring" or "file"
	Sealed  []byte `json:"sealed"`
}

// Path is the store's file.
func (s Store) Path() string { return filepath.Join(s.Dir, "secrets.json") }

func (s Store) keyPath() string { return filepath.Join(s.Dir, "secrets.key") }

// All returns the secrets by name.
func (s Store) All() (map[string]Secret, error) {
	secrets, _, _, err := s.open()
	return secrets, err
}

func (s Store) open() (secrets map[string]Secret, stored envelope, aead cipher.AEAD, err error) {
	secrets = map[string]Secret{}
	data, err := os.ReadFile(s.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return secrets, stored, nil, nil
	}
	if err == nil {
		stored, aead, err = s.decrypt(data, &secrets)
	}
	if err != nil {
		err = fmt.Errorf("cannot open %s: %w", s.Path(), err)
	}
	return secrets, stored, aead, err
}

// decrypt reads the content of the store's file into secrets.
func (s Store) decrypt(data []byte, secrets *map[string]Secret) (stored envelope, aead cipher.AEAD, err error) {
	if err := json.Unmarshal(data, &stored); err != nil {
		return stored, nil, err
	}
	if stored.Version != formatVersion {
		return stored, nil, fmt.Errorf("it has format version %d, and this release reads %d", stored.Version, formatVersion)
	}
	if aead, err = s.readKey(stored.Key); err != nil {
		return stored, nil, err
	}
	plain, err := aead.Open(nil, nil, stored.Sealed, nil)
	if err != nil {
		return stored, aead, err
	}
	return stored, aead, json.Unmarshal(plain, secrets)
}

// Update changes the secrets under a lock. If change fails, nothing is written.
func (s Store) Update(change func(map[string]Secret) error) error {
	return files.Update(s.Path(), func() ([]byte, error) {
		secrets, stored, aead, err := s.open()
		if err != nil {
			return nil, err
		}
		if err := change(secrets); err != nil {
			return nil, err
		}
		if aead == nil {
			if stored.Key, aead, err = s.makeKey(); err != nil {
				return nil, err
			}
		}
		plain, _ := json.Marshal(secrets)
		return json.Marshal(envelope{Version: formatVersion, Key: stored.Key, Sealed: aead.Seal(nil, nil, plain, nil)})
	})
}

func (s Store) readKey(place string) (cipher.AEAD, error) {
	if place == "keyring" {
		key, err := keyring.Get(keyringService, s.Dir)
		if err != nil {
			return nil, fmt.Errorf("its key is in the OS keyring, which did not give it: %w", err)
		}
		return newAEAD(key)
	}
	key, err := os.ReadFile(s.keyPath())
	if err != nil {
		return nil, err
	}
	return newAEAD(string(key))
}

func (s Store) makeKey() (place string, aead cipher.AEAD, err error) {
	random := make([]byte, 32)
	_, _ = rand.Read(random)
	key := hex.EncodeToString(random)
	// Without a session bus, the Linux keyring client would start one.
	hasKeyring := runtime.GOOS != "linux" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != ""
	if place = "keyring"; !hasKeyring || keyring.Set(keyringService, s.Dir, key) != nil {
		place = "file"
		if err := files.Write(s.keyPath(), []byte(key), 0o600); err != nil {
			return "", nil, err
		}
	}
	aead, err = newAEAD(key)
	return place, aead, err
}

func newAEAD(hexKey string) (cipher.AEAD, error) {
	key, _ := hex.DecodeString(strings.TrimSpace(hexKey))
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
