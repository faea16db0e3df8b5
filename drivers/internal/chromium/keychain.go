package chromium

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha1"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentbrowser/agent-browser/internal/machine"
)

// MockKeychain are the switches with which a browser encrypts its cookies under a fixed key, in place of the system's.
var MockKeychain = []string{"--password-store=basic", "--use-mock-keychain"}

// MadeWithMockKeychain reports whether a user data folder's cookies are under that fixed key, as Playwright's and
// Vercel's agent-browser's are. A browser that is started with the wrong key deletes them.
func MadeWithMockKeychain(system, userData string) bool {
	password, rounds := "peanuts", 1
	if system == machine.MacOS {
		password, rounds = "mock_password", 1003
	}
	key, _ := pbkdf2.Key(sha1.New, password, []byte("saltysalt"), rounds, aes.BlockSize)
	block, _ := aes.NewCipher(key)
	database, _ := os.ReadFile(filepath.Join(userData, "Default", "Cookies"))
	// An encrypted value starts with v10, or on Linux with v11 if its key is the keyring's. Finding them takes no SQL.
	opens := func(mark string) bool {
		return slices.ContainsFunc(bytes.Split(database, []byte(mark))[1:], func(value []byte) bool { return decryptsToText(block, value) })
	}
	usesKeyring := system != machine.MacOS && bytes.Contains(database, []byte("v11"))
	return system != machine.Windows && opens("v10") && !usesKeyring
}

// decryptsToText looks at the third block, as the first two are a digest of the cookie's host.
func decryptsToText(block cipher.Block, value []byte) bool {
	const size = aes.BlockSize
	if len(value) < 3*size {
		return false
	}
	plain := make([]byte, size)
	cipher.NewCBCDecrypter(block, value[size:2*size]).CryptBlocks(plain, value[2*size:3*size])
	if padding := int(plain[size-1]); padding <= size {
		plain = bytes.TrimSuffix(plain, bytes.Repeat(plain[size-1:], padding))
	}
	return !slices.ContainsFunc(plain, func(b byte) bool { return b < ' ' || b > '~' })
}
