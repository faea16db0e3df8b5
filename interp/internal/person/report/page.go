package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"path/filepath"
	"time"

	"github.com/agentbrowser/agent-browser/interp/internal/contract"
)

//go:embed report.html
var pageTemplate string

// Page is the report of the steps kept in a folder.
type Page struct {
	Steps, Failures []shownStep
	Took            time.Duration
}

type shownStep struct {
	entry
	Number  int
	Picture template.URL
}

// Read loads the kept steps with their pictures.
func Read(env *contract.Env, dir string) (page Page, err error) {
	log, err := env.Files().ReadFile(filepath.Join(dir, logName), 256<<20)
	for line := range bytes.Lines(log) {
		step := shownStep{Number: len(page.Steps) + 1}
		if json.Unmarshal(env.Redactor.RedactJSON(line), &step.entry) != nil {
			continue // cut short by a crash
		}
		if image, err := env.Files().ReadFile(filepath.Join(dir, filepath.Base(step.Image)), 16<<20); err == nil &&
			bytes.HasPrefix(image, []byte("\xff\xd8")) {
			step.Picture = template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(image))
		}
		page.Steps, page.Took = append(page.Steps, step), page.Took+time.Duration(step.Millis)*time.Millisecond
		if step.Error != "" {
			page.Failures = append(page.Failures, step)
		}
	}
	return page, err
}

// HTML renders the report as one page that needs no other file and runs no script.
func (p Page) HTML() ([]byte, error) {
	var html bytes.Buffer
	err := template.Must(template.New("report").Parse(pageTemplate)).Execute(&html, p)
	return html.Bytes(), err
}
