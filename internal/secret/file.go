package secret

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// RedactFile hides the secrets in a file's text or JSON, and in each file of a zip archive.
// Other content, such as a picture, stays as it is: whoever makes one must keep the secrets out of it.
func (r *Redactor) RedactFile(data []byte) ([]byte, error) {
	if r == nil {
		return data, nil
	}
	switch kind := http.DetectContentType(data); {
	case kind == "application/zip":
		return r.redactArchive(data)
	case !strings.HasPrefix(kind, "text/"):
		return data, nil
	case json.Valid(data) || isJSONLines(data):
		return r.RedactJSON(data), nil
	}
	return []byte(r.Redact(string(data))), nil
}

func isJSONLines(data []byte) bool {
	for line := range bytes.Lines(data) {
		if !json.Valid(line) {
			return false
		}
	}
	return true
}

func (r *Redactor) redactArchive(data []byte) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the archive cannot be searched for secrets: %w", err)
	}
	var redacted bytes.Buffer
	writer := zip.NewWriter(&redacted)
	for _, file := range archive.File {
		if err := r.copyRedacted(writer, file); err != nil {
			return nil, fmt.Errorf("%s of the archive cannot be searched for secrets: %w", file.Name, err)
		}
	}
	err = writer.Close()
	return redacted.Bytes(), err
}

func (r *Redactor) copyRedacted(to *zip.Writer, file *zip.File) error {
	opened, err := file.Open()
	if err != nil {
		return err
	}
	defer opened.Close()
	content, err := io.ReadAll(opened)
	if err != nil {
		return err
	}
	if content, err = r.RedactFile(content); err != nil {
		return err
	}
	entry, err := to.Create(file.Name)
	if err == nil {
		_, err = entry.Write(content)
	}
	return err
}
