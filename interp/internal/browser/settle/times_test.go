package settle

import (
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"regexp"
	"testing"
	"time"
)

func TestTheManualRepeatsEveryTime(t *testing.T) {
	files := token.NewFileSet()
	source, err := parser.ParseFile(files, "times.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	checked, err := (&types.Config{Importer: importer.Default()}).Check("settle", files, []*ast.File{source}, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{}
	for _, name := range checked.Scope().Names() {
		value, _ := constant.Int64Val(checked.Scope().Lookup(name).(*types.Const).Val())
		want[name] = time.Duration(value).String()
	}

	manual, err := os.ReadFile("../../../../docs/verdict.md")
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\| ([\\d.]+m?s) \\|").FindAllStringSubmatch(string(manual), -1) {
		got[row[1]] = row[2]
	}
	if !maps.Equal(got, want) {
		t.Errorf("docs/verdict.md has\n%v, and times.go\n%v", got, want)
	}
}
