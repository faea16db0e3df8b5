package snapshot

import _ "embed"

// bundle is made of the modules in page/ by `make script`, and is checked in so that a build needs no other step.
//
//go:embed script.js
var bundle string

// Script returns the page script as one expression. Running it twice in a document gives the same object.
func Script() string { return bundle }
