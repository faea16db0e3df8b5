package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// section is a heading and the text up to the next one. The first may have no heading.
type section struct {
	level       int
	title, text string
}

func sections(document string) []section {
	found := []section{{}}
	var fence string
	start, at := 0, 0
	for line := range strings.Lines(document) {
		level := len(line) - len(strings.TrimLeft(line, "#"))
		switch trimmed := strings.TrimSpace(line); {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
		case strings.HasPrefix(trimmed, "```"):
			fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`"))]
		case level > 0 && level <= 6 && strings.HasPrefix(line[level:], " "):
			found, start = append(found, section{level: level, title: strings.TrimSpace(line[level:])}), at
		}
		at += len(line)
		found[len(found)-1].text = document[start:at]
	}
	return found
}

var markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\\]\\([^)]*\\)|[][*`~]") })

// contains also finds a phrase that runs through a link or an emphasis.
func contains(text, part string) bool {
	text, part = strings.ToLower(text), strings.ToLower(part)
	return strings.Contains(text, part) || strings.Contains(oneLine([]string{markup().ReplaceAllString(text, "")}), oneLine([]string{part}))
}

// Outline lists the headings that contain filter.
func Outline(document, filter string) string {
	var lines []string
	for _, s := range sections(document) {
		if s.level > 0 && contains(s.title, filter) {
			lines = append(lines, strings.Repeat("  ", s.level-1)+"- "+s.title)
		}
	}
	return strings.Join(lines, "\n")
}

// longSection is the size above which a section that only mentions the filter gives just those paragraphs.
const longSection = 2000

// Filter keeps the sections whose heading contains the text, with their subsections, and the others that mention it.
func Filter(document, filter string) string {
	var kept []string
	matchedLevel := 0 // that of the matching heading that the section is under, if any
	for _, s := range sections(document) {
		if s.level <= matchedLevel {
			matchedLevel = 0
		}
		if matchedLevel == 0 && contains(s.title, filter) {
			matchedLevel = s.level
		}
		if matchedLevel == 0 && !contains(s.text, filter) {
			continue
		}
		paragraphs := strings.Split(strings.TrimSpace(s.text), "\n\n")
		if matchedLevel > 0 || len(s.text) <= longSection {
			kept = append(kept, paragraphs...)
			continue
		}
		var followsMatch bool
		for i, paragraph := range paragraphs {
			matches := contains(paragraph, filter)
			switch {
			case i == 0 && s.level > 0:
				kept = append(kept, paragraph)
			case matches:
				kept = append(kept, matchingLines(paragraph, filter))
			case followsMatch: // it is often the definition or example
				kept = append(kept, paragraph)
			case len(kept) > 0 && kept[len(kept)-1] != "…":
				kept = append(kept, "…")
			}
			followsMatch = matches
		}
	}
	return strings.Join(kept, "\n\n")
}

// matchingLines shortens a long table, list or listing to the lines that mention the text, and those that frame it.
func matchingLines(block, filter string) string {
	lines := strings.Split(block, "\n")
	if len(block) <= longSection || len(lines) < 10 {
		return block
	}
	var kept []string
	for i, line := range lines {
		if i < 2 || strings.HasPrefix(line, "```") || contains(line, filter) {
			kept = append(kept, line)
		} else if kept[len(kept)-1] != "…" {
			kept = append(kept, "…")
		}
	}
	return strings.Join(kept, "\n")
}
