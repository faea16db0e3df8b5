package inpage

import "github.com/agentbrowser/agent-browser/drivers"

// For a person who watches: person.js.
var (
	SecretBoxes    = Function[Secrets, []drivers.Rect]{"secretBoxes"}
	ConcealFocused = Function[None, *PersonsField]{"concealFocused"}
	ConcealedText  = Function[None, string]{"concealedText"}
)

// PersonsField is the field in which a person is typing.
type PersonsField struct {
	Pinned
	AccountName bool
}
