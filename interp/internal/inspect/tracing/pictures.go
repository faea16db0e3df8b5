package tracing

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
)

// WithoutPictures takes the screenshots out of a trace, as secrets cannot be redacted in them.
func WithoutPictures(trace []byte) ([]byte, error) {
	if archive, err := zip.NewReader(bytes.NewReader(trace), int64(len(trace))); err == nil {
		return archiveWithoutPictures(archive)
	}
	var parts struct {
		Events   []json.RawMessage `json:"traceEvents"`
		Metadata json.RawMessage   `json:"metadata,omitempty"`
	}
	if !bytes.Contains(trace, []byte(`"Screenshot"`)) {
		return trace, nil
	}
	if err := json.Unmarshal(trace, &parts); err != nil {
		return nil, err
	}
	parts.Events = slices.DeleteFunc(parts.Events, func(raw json.RawMessage) bool {
		var event struct{ Name string }
		return json.Unmarshal(raw, &event) == nil && event.Name == "Screenshot"
	})
	return json.Marshal(parts)
}

// archiveWithoutPictures is for Playwright's format, in which an event of the log names each picture's file.
func archiveWithoutPictures(archive *zip.Reader) ([]byte, error) {
	const logName = "trace.trace"
	whole, err := fs.ReadFile(archive, logName)
	if err != nil {
		return nil, err
	}
	var log []byte
	pictures := map[string]bool{}
	for line := range bytes.Lines(whole) {
		var event struct{ Type, File string }
		if json.Unmarshal(line, &event) == nil && event.Type == "screencast-frame" {
			pictures[event.File] = true
		} else {
			log = append(log, line...)
		}
	}
	var kept bytes.Buffer
	writer := zip.NewWriter(&kept)
	for _, file := range archive.File {
		if file.Name != logName && !pictures[file.Name] {
			err = errors.Join(err, writer.Copy(file))
		}
	}
	entry, createErr := writer.Create(logName)
	if createErr != nil {
		return nil, createErr
	}
	_, writeErr := entry.Write(log)
	err = errors.Join(err, writeErr, writer.Close())
	return kept.Bytes(), err
}
