package sourcemap

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

func TestBothDirectionsThroughSections(t *testing.T) {
	m, err := Parse(`)]}'{"version": 3, "sections": [{"offset": {"line": 2, "column": 10}, "map": {"version": 3,
		"sources": ["webpack://shop/./src/a.js"], "names": ["total"], "mappings": "AAAA,gBACEA,E;AADF"}}]}`)
	if err != nil {
		t.Fatal(err)
	}
	if at, _ := m.At(Position{2, 27}); at.Source.Name != "src/a.js" || at.Original != (Position{1, 2}) || at.Name != "total" {
		t.Errorf("got %+v", at)
	}
	for _, unmapped := range []Position{{2, 9}, {2, 28}, {1, 30}} {
		if at, found := m.At(unmapped); found {
			t.Errorf("%v is at %+v", unmapped, at)
		}
	}
	if served, _ := m.Served(m.Sources[0], Position{1, 0}); served != (Position{2, 26}) {
		t.Errorf("line 1 went to %v", served)
	}
}

func TestAnyMappingsAreReadOrRefused(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		mappings := rapid.StringMatching(`[A-Fg/,;!]{0,30}`).Draw(t, "mappings")
		m, err := Parse(`{"version": 3, "sources": ["a"], "names": ["n"], "mappings": "` + mappings + `"}`)
		for _, segment := range m.Segments {
			if err == nil && segment.Source != nil && (segment.Original.Line < 0 || segment.Original.Column < 0) {
				t.Errorf("it has %+v", segment)
			}
		}
	})
}
