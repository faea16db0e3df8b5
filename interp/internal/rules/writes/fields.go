package writes

import (
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentbrowser/agent-browser/drivers"
)

// Field is one named value of a request.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Fields lists what a request's body has, in order. A body that is no form or JSON is one field, called "body".
func Fields(request drivers.Request) []Field {
	body := request.Body
	if body == "" {
		return nil
	}
	mediaType, parameters := contentType(request)
	if mediaType == "multipart/form-data" {
		if fields, err := partsOf(body, parameters["boundary"]); err == nil {
			return fields
		}
	}
	if !utf8.ValidString(body) {
		return []Field{{"body", fmt.Sprintf("(%d bytes, not text)", len(body))}}
	}
	if fields := membersOf(body); len(fields) > 0 {
		return fields
	}
	// Scripts send a form as plain text too.
	looksLikeForm := strings.Contains(body, "=") && !strings.ContainsAny(body, " \n")
	if mediaType == "application/x-www-form-urlencoded" || looksLikeForm {
		return pairsOf(body)
	}
	return []Field{{"body", body}}
}

func contentType(request drivers.Request) (mediaType string, parameters map[string]string) {
	for name, value := range request.Headers {
		if strings.EqualFold(name, "Content-Type") {
			mediaType, parameters, _ = mime.ParseMediaType(value)
		}
	}
	return mediaType, parameters
}

// pairsOf keeps the order and malformed pairs, which url.ParseQuery would not.
func pairsOf(form string) (fields []Field) {
	unescape := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil {
			return plain
		}
		return text
	}
	for pair := range strings.SplitSeq(form, "&") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			fields = append(fields, Field{unescape(name), unescape(value)})
		}
	}
	return fields
}

func partsOf(body, boundary string) (fields []Field, err error) {
	parts := multipart.NewReader(strings.NewReader(body), boundary)
	for {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one means that the body is cut short
			return fields, nil
		} else if err != nil {
			return nil, err
		}
		value, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		if part.FileName() != "" {
			value = []byte("the file " + part.FileName())
		}
		fields = append(fields, Field{part.FormName(), string(value)})
	}
}

// membersOf names each value of a JSON object or list by its path, as in items.0.price. It gives nil for any other text.
func membersOf(body string) (fields []Field) {
	if !jsontext.Value(body).IsValid(jsontext.AllowDuplicateNames(true)) {
		return nil
	}
	decoder := jsontext.NewDecoder(strings.NewReader(body), jsontext.AllowDuplicateNames(true))
	add := func(value string) {
		fields = append(fields, Field{strings.Join(slices.Collect(decoder.StackPointer().Tokens()), "."), value})
	}
	var previous jsontext.Kind
	for {
		token, err := decoder.ReadToken()
		if err != nil || decoder.StackDepth() == 0 {
			return fields
		}
		holder, count := decoder.StackIndex(decoder.StackDepth())
		switch kind := token.Kind(); {
		case previous == '{' && kind == '}', previous == '[' && kind == ']':
			add(previous.String() + kind.String())
		case kind == '{', kind == '[', kind == '}', kind == ']':
		case holder == '{' && count%2 == 1: // a member's name
		default:
			add(token.String())
		}
		previous = token.Kind()
	}
}
