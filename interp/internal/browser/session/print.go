package session

import (
	"github.com/agentbrowser/agent-browser/drivers"

	_ "embed"
)

// PrintScript is the init script that keeps a page's print() from opening the browser's dialog.
//
//go:embed print.js
var PrintScript string

// isPrintCall recognises what PrintScript logs.
func isPrintCall(detail any) bool {
	message, logged := detail.(drivers.ConsoleMessage)
	return logged && message.Text == "agent-browser: print"
}

// TakePrinted reports whether a page has called print() since it was last asked.
func (s *Session) TakePrinted() (printed bool) {
	s.update(func() { printed, s.printed = s.printed, false })
	return printed
}
