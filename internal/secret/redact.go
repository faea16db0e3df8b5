package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// minLength is that of the shortest text that is hidden; a shorter one occurs everywhere.
const minLength = 4

// Redactor hides secrets in text. The nil Redactor hides nothing.
type Redactor struct {
	values []string
	// forms are the spellings of the values, the longest first.
	forms       []string
	placeholder string
	replacer    *strings.Replacer
}

// NewRedactor hides each value as typed, in another case, and as it looks in JSON, a URL, HTML, CSS, base64, hex and a shell's quotes.
func NewRedactor(values ...string) *Redactor { return Replacing("[secret]", values...) }

// Replacing is NewRedactor with another text to stand in the values' place.
func Replacing(placeholder string, values ...string) *Redactor {
	var forms []string
	for _, value := range values {
		forms = append(forms, formsOf(value)...)
	}
	forms = slices.DeleteFunc(forms, func(form string) bool { return len(form) < minLength })
	if len(forms) == 0 {
		return nil
	}
	// The longest first, so that a secret which holds another is hidden whole.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	forms = slices.Compact(forms)
	var pairs []string
	for _, form := range forms {
		pairs = append(pairs, form, placeholder)
	}
	return &Redactor{values: values, forms: forms, placeholder: placeholder, replacer: strings.NewReplacer(pairs...)}
}

// minLine is the length from which one line of a longer secret, such as a private key, is hidden by itself.
const minLine = 16

// minAnyCase is the length from which a secret is also hidden in another case. A shorter one would often be an ordinary word.
const minAnyCase = 8

func formsOf(value string) []string {
	quoted, _ := json.Marshal(value)
	query := url.QueryEscape(value)
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace
	forms := []string{
		value, string(quoted[1 : len(quoted)-1]), escape(value), escape(escape(value)),
		query, url.PathEscape(value), percentEncode(value, inQuery), percentEncode(value, inPath), percentEncode(value, inFragment),
		strings.NewReplacer("%2A", "*", "~", "%7E").Replace(query),                                                 // a form's encoding
		strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(query), // encodeURIComponent
		html.EscapeString(value), strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value),
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace(value),
		strings.ReplaceAll(value, "'", `'\''`), strings.Join(strings.Fields(value), " "),
		base64.RawStdEncoding.EncodeToString([]byte(value)), hex.EncodeToString([]byte(value)), escapeForCSS(value),
	}
	// A style can change the case of text, and a browser lowers that of hosts, tags and the names of headers.
	if len(value) >= minAnyCase {
		forms = append(forms, strings.ToLower(value), strings.ToUpper(value))
	}
	// Within longer base64, only the whole groups of three bytes are spelled the same.
	for skip := range min(3, max(0, len(value)-5)) {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(value[skip:skip+(len(value)-skip)/3*3])))
	}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= minLine {
			forms = append(forms, line)
		}
	}
	return forms
}

// escapeForCSS spells a value as it stands in a selector, as an ID or a class.
func escapeForCSS(value string) string {
	var escaped strings.Builder
	for i, r := range value {
		switch {
		case i == 0 && unicode.IsDigit(r):
			fmt.Fprintf(&escaped, `\%x `, r)
		case r > unicode.MaxASCII, unicode.IsLetter(r), unicode.IsDigit(r), r == '-', r == '_':
			escaped.WriteRune(r)
		default:
			escaped.WriteString(`\` + string(r))
		}
	}
	return escaped.String()
}

// What a browser escapes in each part of an address that it is given, besides all that is not printable ASCII.
const (
	inQuery    = `"#<>'`
	inPath     = "\"#<>?^`{|}"
	inFragment = "\"<>`"
)

func percentEncode(value, escaped string) string {
	var encoded strings.Builder
	for _, b := range []byte(value) {
		if b <= ' ' || b > '~' || strings.IndexByte(escaped, b) >= 0 {
			fmt.Fprintf(&encoded, "%%%02X", b)
		} else {
			encoded.WriteByte(b)
		}
	}
	return encoded.String()
}

// With returns a Redactor that hides more values.
func (r *Redactor) With(values ...string) *Redactor {
	// A value that is too short to be redacted must not be looked for in pictures either.
	values = slices.DeleteFunc(values, func(value string) bool { return len(value) < minLength })
	if len(values) == 0 {
		return r
	}
	return NewRedactor(slices.Concat(r.Values(), values)...)
}

// Redact returns the text with every secret hidden, and whatever a cut has left of one.
func (r *Redactor) Redact(text string) string {
	if r == nil {
		return text
	}
	return r.replacer.Replace(r.hideRemnants(text))
}

// Values returns the secrets themselves.
func (r *Redactor) Values() []string {
	if r == nil {
		return []string{}
	}
	return r.values
}

// Forms returns every spelling of the secrets.
func (r *Redactor) Forms() []string {
	if r == nil {
		return []string{}
	}
	return r.forms
}

// Redactors remembers a store's Redactor until its file changes, as the keyring is slow to ask.
type Redactors struct {
	mu       sync.Mutex
	file     os.FileInfo
	redactor *Redactor
}

// For returns the Redactor of a store. One that cannot be opened has no secret that we could have typed.
func (c *Redactors) For(store Store) *Redactor {
	file, err := os.Stat(store.Path())
	if err != nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.file != nil && os.SameFile(c.file, file) && c.file.ModTime().Equal(file.ModTime()) {
		return c.redactor
	}
	secrets, err := store.All()
	if err != nil {
		return c.redactor
	}
	// A deleted secret may still stand in a page, so it stays hidden for as long as we run.
	values := slices.Clone(c.redactor.Values())
	for _, secret := range secrets {
		values = append(values, secret.Value)
	}
	slices.Sort(values)
	c.file, c.redactor = file, NewRedactor(slices.Compact(values)...)
	return c.redactor
}
