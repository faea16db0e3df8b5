package snapshot

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed page/*.js
var pageFiles embed.FS

// Script returns the page script as one expression, with the .js files of each extension in its scope.
// Running it twice in a document gives the same object.
func Script(extensions ...fs.FS) string {
	var script strings.Builder
	script.WriteString("globalThis[Symbol.for('agent-browser')] ??= (() => {'use strict';\n")
	core, _ := pageFiles.ReadFile("page/core.js")
	script.Write(core)
	for _, files := range append([]fs.FS{pageFiles}, extensions...) {
		names, _ := fs.Glob(files, "page/*.js")
		for _, name := range names {
			if name != "page/core.js" {
				source, _ := fs.ReadFile(files, name)
				script.Write(source)
			}
		}
	}
	script.WriteString("return pageScript})()")
	return script.String()
}
