package export

import (
	_ "embed"
	"regexp"
	"strings"
)

//go:embed helpers.mjs
var helpers string

// helpersFor returns the functions of helpers.mjs that some code calls, and those that they call.
func helpersFor(code string) string {
	var copied strings.Builder
	blocks := strings.Split(helpers, "\n\n")
	declaration := regexp.MustCompile(`(?m)^export (?:async )?function (\w+)`)
	for added := true; added; {
		added = false
		for i, block := range blocks {
			if name := declaration.FindStringSubmatch(block); name != nil &&
				regexp.MustCompile(`[^.\w]`+name[1]+`\(`).MatchString(code+copied.String()) {
				copied.WriteString("\n" + strings.TrimSpace(strings.Replace(block, "\nexport ", "\n", 1)) + "\n")
				blocks[i], added = "", true
			}
		}
	}
	return copied.String()
}
