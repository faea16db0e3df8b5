package secret

import (
	"bytes"
	"cmp"
	"crypto/cipher"
	"encoding/base64"
	"errors"
	"strings"
	"sync"
)

// sealMark begins a sealed string. The rest is a nonce and AES-256-GCM of the text, under the store's key, in base64.
const sealMark = "agent-browser-sealed:"

// sealPurpose keeps a sealed string and the store's own content from being opened as one another.
var sealPurpose = []byte(sealMark)

// Seal is RedactJSON for a file that is read back: it encrypts each string that holds a secret, and Unseal restores it.
// Where the store has no key, it can only redact.
func (s Store) Seal(data []byte, redactor *Redactor) []byte {
	if redactor == nil && !IsSealed(data) {
		return data
	}
	key := s.lazyKey()
	return rewriteStrings(data, func(text string) string {
		// A string that only looks sealed is sealed too, so that it comes back as it was.
		redacted := redactor.Redact(text)
		if redacted == text && !strings.HasPrefix(text, sealMark) {
			return text
		}
		aead, err := key()
		if err != nil {
			return strings.ReplaceAll(redacted, sealMark, "[sealed]")
		}
		return sealMark + base64.RawURLEncoding.EncodeToString(aead.Seal(nil, nil, []byte(text), sealPurpose))
	})
}

// IsSealed reports whether JSON text has a string that Seal made.
func IsSealed(data []byte) bool { return bytes.Contains(data, []byte(`"`+sealMark)) }

// ErrSealedElsewhere is why Unseal fails for a file of another installation.
var ErrSealedElsewhere = errors.New("it holds a stored secret, which only the installation that saved it can open")

// Unseal undoes Seal.
func (s Store) Unseal(data []byte) (_ []byte, failure error) {
	if !IsSealed(data) {
		return data, nil
	}
	key := s.lazyKey()
	data = rewriteStrings(data, func(text string) string {
		encoded, isSealed := strings.CutPrefix(text, sealMark)
		if !isSealed {
			return text
		}
		aead, err := key()
		if err != nil {
			failure = err
			return text
		}
		sealed, _ := base64.RawURLEncoding.DecodeString(encoded)
		plain, err := aead.Open(nil, nil, sealed, sealPurpose)
		if err != nil {
			failure = ErrSealedElsewhere
		}
		return string(plain)
	})
	return data, failure
}

// lazyKey asks the keyring, which is slow, only when a string needs the key.
func (s Store) lazyKey() func() (cipher.AEAD, error) {
	return sync.OnceValues(func() (cipher.AEAD, error) {
		_, _, aead, err := s.open()
		if err != nil || aead == nil {
			return nil, cmp.Or(err, ErrSealedElsewhere)
		}
		return aead, nil
	})
}
