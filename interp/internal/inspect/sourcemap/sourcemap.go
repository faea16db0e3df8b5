// Package sourcemap reads source maps, and looks places up in both directions. Lines and columns count from 0.
// The usual library cannot go from a source's line to the bundle, which a breakpoint needs.
package sourcemap

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// Position is a place in a text.
type Position struct{ Line, Column int }

// Compare orders positions.
func (p Position) Compare(other Position) int {
	return cmp.Or(p.Line-other.Line, p.Column-other.Column)
}

// Source is an original file. Text is "" if the map leaves it out.
type Source struct{ Name, Text string }

// Segment ties a place in the bundle to one in a source. Source is nil for code that has none.
type Segment struct {
	Served, Original Position
	Source           *Source
	Name             string
}

// Map is a source map. Its segments are in the order of the bundle.
type Map struct {
	Sources  []*Source
	Segments []Segment
}

type file struct {
	Version                        int
	Sources, SourcesContent, Names []string
	Mappings                       string
	Sections                       []struct {
		Offset Position
		Map    file
	}
}

var errMappings = errors.New("its mappings are damaged")

// Parse reads a map of version 3.
func Parse(text string) (*Map, error) {
	var read file
	if err := json.Unmarshal([]byte(strings.TrimPrefix(text, ")]}'")), &read); err != nil || read.Version != 3 {
		return nil, cmp.Or(err, errors.New("it is not a source map of version 3"))
	}
	m := &Map{}
	err := m.add(read, Position{})
	for _, section := range read.Sections {
		err = cmp.Or(err, m.add(section.Map, section.Offset))
	}
	slices.SortStableFunc(m.Segments, func(a, b Segment) int { return a.Served.Compare(b.Served) })
	return m, err
}

func (m *Map) add(read file, at Position) error {
	first := len(m.Sources)
	for i, name := range read.Sources {
		source := &Source{Name: strings.TrimLeft(regexp.MustCompile(`^\w+://[^/]*`).ReplaceAllString(name, ""), "./")}
		if m.Sources = append(m.Sources, source); i < len(read.SourcesContent) {
			source.Text = read.SourcesContent[i]
		}
	}
	// Each field is given as its change since the last segment: the column, source, line, column and name.
	fields := [5]int{at.Column}
	for line := range strings.SplitSeq(read.Mappings, ";") {
		for encoded := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ',' }) {
			count := decode(encoded, &fields)
			segment := Segment{Served: Position{at.Line, fields[0]}, Original: Position{fields[2], fields[3]}}
			isOutOfRange := slices.Min(fields[:]) < 0 || fields[1] >= len(read.Sources) || (count == 5 && fields[4] >= len(read.Names))
			switch {
			case count == 1:
			case count < 4 || isOutOfRange:
				return errMappings
			case count == 5:
				segment.Name = read.Names[fields[4]]
				fallthrough
			default:
				segment.Source = m.Sources[first+fields[1]]
			}
			m.Segments = append(m.Segments, segment)
		}
		at.Line, fields[0] = at.Line+1, 0
	}
	return nil
}

// decode adds a segment's numbers to the fields, and returns how many it has, or 0 if it is damaged.
func decode(encoded string, fields *[5]int) (count int) {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	value, shift := 0, 0
	for _, letter := range []byte(encoded) {
		digit := strings.IndexByte(digits, letter)
		if digit < 0 || count == len(fields) || shift > 30 {
			return 0
		}
		if value, shift = value|digit&31<<shift, shift+5; digit < 32 {
			fields[count] += value >> 1 * (1 - value&1*2)
			value, shift, count = 0, 0, count+1
		}
	}
	return count
}

// Between returns the segments from one place of the bundle up to another.
func (m *Map) Between(from, to Position) []Segment {
	index := func(at Position) int {
		found, _ := slices.BinarySearchFunc(m.Segments, at, func(s Segment, at Position) int { return s.Served.Compare(at) })
		return found
	}
	return m.Segments[index(from):max(index(from), index(to))]
}

// At returns the segment that a place of the bundle is in.
func (m *Map) At(served Position) (Segment, bool) {
	before := m.Between(Position{served.Line, 0}, Position{served.Line, served.Column + 1})
	if len(before) == 0 {
		return Segment{}, false
	}
	return before[len(before)-1], before[len(before)-1].Source != nil
}

// Served returns where the first code at or after a place of a source went.
func (m *Map) Served(source *Source, original Position) (Position, bool) {
	var best *Segment
	for i, segment := range m.Segments {
		if segment.Source == source && segment.Original.Compare(original) >= 0 && (best == nil || segment.Original.Compare(best.Original) < 0) {
			best = &m.Segments[i]
		}
	}
	if best == nil {
		return Position{}, false
	}
	return best.Served, true
}
