// Package state saves and restores logins, in the storage-state format of Playwright. See docs/state.md.
package state

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agentbrowser/agent-browser/drivers"
)

// formatVersion is written to every file. A file without one is from Playwright or Vercel's agent-browser, and reads as 1.
const formatVersion = 1

// File is a saved state.
type File struct {
	Version int              `json:"agentBrowserVersion"`
	Cookies []drivers.Cookie `json:"cookies"`
	Origins []Origin         `json:"origins"`
}

// Origin is the storage of one origin.
type Origin struct {
	Origin         string            `json:"origin"`
	LocalStorage   []Item            `json:"localStorage"`
	SessionStorage []Item            `json:"sessionStorage"`
	IndexedDB      []json.RawMessage `json:"indexedDB,omitempty"`
}

// Item is one entry of web storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// SavedCookie is a cookie as it is written, with the two fields that Vercel's agent-browser derives for it.
type SavedCookie struct {
	drivers.Cookie
	Session bool `json:"session"`
	Size    int  `json:"size"`
}

// SavedCookies returns a list that is never nil.
func SavedCookies(cookies []drivers.Cookie) []SavedCookie {
	saved := []SavedCookie{}
	for _, c := range cookies {
		saved = append(saved, SavedCookie{c, c.Expires < 0, len(c.Name + c.Value)})
	}
	return saved
}

// MarshalJSON writes every list, even an empty one.
func (f *File) MarshalJSON() ([]byte, error) {
	saved := struct {
		Version int           `json:"agentBrowserVersion"`
		Cookies []SavedCookie `json:"cookies"`
		Origins []Origin      `json:"origins"`
	}{formatVersion, SavedCookies(f.Cookies), []Origin{}}
	for _, origin := range f.Origins {
		origin.LocalStorage, origin.SessionStorage = append([]Item{}, origin.LocalStorage...), append([]Item{}, origin.SessionStorage...)
		saved.Origins = append(saved.Origins, origin)
	}
	return json.Marshal(saved)
}

// Marshal returns the file's bytes, encrypted if there is a key.
func (f *File) Marshal(key string) ([]byte, error) {
	data, err := json.MarshalIndent(f, "", "  ")
	if err != nil || key == "" {
		return append(data, '\n'), err
	}
	return sealer(key).Seal(nil, nil, data, nil), nil
}

// sealer is AES-256-GCM with the nonce in front, keyed as Vercel's agent-browser keys it.
func sealer(key string) cipher.AEAD {
	digest := sha256.Sum256([]byte(key))
	block, _ := aes.NewCipher(digest[:])
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// Parse decrypts a file if need be, and checks all of it.
func Parse(data []byte, key string) (*File, error) {
	if key != "" {
		if plain, err := sealer(key).Open(nil, nil, data, nil); err == nil {
			data = plain
		}
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	data = bytes.TrimSpace(data)
	switch {
	case len(data) == 0:
		return nil, errors.New("it is empty")
	case !looksLikeJSON(data) && key != "":
		return nil, errors.New("it is not JSON, and AGENT_BROWSER_ENCRYPTION_KEY does not decrypt it")
	case !looksLikeJSON(data):
		return nil, errors.New("it is not JSON; if it is encrypted, set AGENT_BROWSER_ENCRYPTION_KEY")
	}
	var file File
	if err := json.Unmarshal(data, &file); err != nil {
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("%q cannot be a JSON %s", mistyped.Field, mistyped.Value)
		}
		return nil, fmt.Errorf("its JSON is damaged or cut short (%w)", err)
	}
	return &file, file.normalize()
}

// looksLikeJSON also holds for JSON that is damaged further on. A brace alone would not do: a random nonce may start with one.
func looksLikeJSON(data []byte) bool {
	const nonceAndTag = 28
	startsLikeJSON := data[0] == '{' && utf8.Valid(data[:min(len(data), nonceAndTag)])
	return startsLikeJSON || json.Valid(data)
}

func (f *File) normalize() error {
	if f.Version > formatVersion {
		return fmt.Errorf("it has format version %d, and this release reads up to %d", f.Version, formatVersion)
	}
	if f.Cookies == nil && f.Origins == nil {
		return errors.New(`it has neither "cookies" nor "origins"`)
	}
	for i := range f.Cookies {
		if err := NormalizeCookie(&f.Cookies[i]); err != nil {
			return fmt.Errorf("cookie %d: %w", i+1, err)
		}
	}
	for i, origin := range f.Origins {
		if f.Origins[i].Origin = OriginOf(strings.TrimSpace(origin.Origin)); f.Origins[i].Origin == "" {
			return fmt.Errorf("origin %d is not an http or https origin", i+1)
		}
		for _, saved := range origin.IndexedDB {
			var database struct {
				Name    *string
				Version uint64
				Stores  []struct{ Records, Indexes []struct{} }
			}
			err := json.Unmarshal(saved, &database)
			isComplete := database.Name != nil && database.Version != 0 && database.Stores != nil
			if err != nil || !isComplete {
				return fmt.Errorf("origin %d has an IndexedDB database without a name, version or stores", i+1)
			}
		}
	}
	return nil
}

// NormalizeCookie fills in a cookie's defaults, and rejects one that a browser would.
func NormalizeCookie(cookie *drivers.Cookie) error {
	control := func(r rune) bool { return r < ' ' || r == 0x7f || r == ';' }
	switch {
	case cookie.Domain == "" || strings.ContainsAny(cookie.Domain, " /"):
		return errors.New("it needs a domain")
	case strings.ContainsFunc(cookie.Name+cookie.Value, control) || strings.Contains(cookie.Name, "="):
		return errors.New("its name or value holds a character that cookies cannot")
	case cookie.Name+cookie.Value == "" || len(cookie.Name+cookie.Value) > 4096:
		return errors.New("its name and value must have 1 to 4096 bytes together")
	}
	if cookie.Path == "" {
		cookie.Path = "/"
	}
	if cookie.Expires <= 0 {
		cookie.Expires = -1
	}
	policies := []string{"", "Strict", "Lax", "None"}
	known := slices.IndexFunc(policies, func(policy string) bool { return strings.EqualFold(policy, cookie.SameSite) })
	if known < 0 {
		return errors.New("its sameSite is not Strict, Lax or None")
	}
	cookie.SameSite = policies[known]
	return nil
}

// OriginOf returns the origin of an http or https URL, or "".
func OriginOf(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	parts := strings.SplitN(address, "/", 4)
	parsed, err := url.Parse(strings.Join(parts[:min(3, len(parts))], "/"))
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	if parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	if _, err := strconv.ParseUint(cmp.Or(parsed.Port(), "0"), 10, 16); err != nil {
		return ""
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPort)
}
