package interact

import (
	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
)

// Seeks says which kind of element a ~description may mean for each action.

func (*click) Seeks() describe.Purpose         { return describe.Click }
func (*doubleClick) Seeks() describe.Purpose   { return describe.Point }
func (*hover) Seeks() describe.Purpose         { return describe.Point }
func (*download) Seeks() describe.Purpose      { return describe.Click }
func (*fill) Seeks() describe.Purpose          { return describe.Fill }
func (*typeText) Seeks() describe.Purpose      { return describe.Fill }
func (*selectOptions) Seeks() describe.Purpose { return describe.Select }
func (*check) Seeks() describe.Purpose         { return describe.Toggle }
func (*uncheck) Seeks() describe.Purpose       { return describe.Toggle }
func (*upload) Seeks() describe.Purpose        { return describe.Upload }
func (*expand) Seeks() describe.Purpose        { return describe.Click }
