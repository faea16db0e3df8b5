package main_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/internal/testsite"
)

// Chrome's own accessibility tree is the oracle for the page script's roles and names.
func TestRolesAndNamesAgreeWithChrome(t *testing.T) {
	t.Parallel()
	user, site := newUser(t), httptest.NewServer(&testsite.Site{Dir: "testdata"})
	defer site.Close()
	printed, err := user.Run("--json", "open "+site.URL+"/names && snapshot -i && cdp Accessibility.getFullAXTree")
	if err != nil {
		t.Fatal(err)
	}
	var reply struct {
		Data struct {
			Snapshot string
			Result   struct {
				Nodes []struct{ Role, Name struct{ Value string } }
			}
		}
	}
	for _, line := range strings.Split(printed, "\n")[1:] {
		_ = json.Unmarshal([]byte(line), &reply)
	}
	var ours, chromes []string
	for _, line := range regexp.MustCompile(`(?m)^- (\w+) "(.*?)"`).FindAllStringSubmatch(reply.Data.Snapshot, -1) {
		ours = append(ours, line[1]+" "+line[2])
	}
	for _, node := range reply.Data.Result.Nodes {
		if slices.Contains(strings.Fields("heading link button textbox searchbox spinbutton checkbox radio combobox slider switch tab"),
			node.Role.Value) {
			chromes = append(chromes,
				node.Role.Value+" "+strings.Join(strings.FieldsFunc(node.Name.Value, func(r rune) bool { return r == ' ' }), " "))
		}
	}
	slices.Sort(ours)
	if slices.Sort(chromes); !slices.Equal(ours, chromes) || len(ours) < 25 {
		t.Errorf("ours:   %q\nChrome: %q", ours, chromes)
	}
}

// shapeOf lists the path and type of each value in a reply's data. [] stands for any index, and * for a ref.
func shapeOf(path string, value any, shape map[string]bool) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			shapeOf(strings.TrimPrefix(path+"."+regexp.MustCompile(`^e\d+$`).ReplaceAllString(name, "*"), "."), member, shape)
		}
	case []any:
		for _, member := range value {
			shapeOf(path+"[]", member, shape)
		}
	}
	kind := map[string]string{"string": "string", "float64": "number", "bool": "bool", "<nil>": "null",
		"[]interface {}": "array"}[fmt.Sprintf("%T", value)]
	shape[path+":"+cmp.Or(kind, "object")] = true
}

// testdata/shapes.txt has a command a line, with the fields that Vercel's agent-browser 0.41.2 gives for it.
func TestJSONHasThePeersFields(t *testing.T) {
	t.Parallel()
	user, site := newUser(t), httptest.NewServer(&testsite.Site{Dir: "testdata"})
	defer site.Close()
	for line := range strings.Lines(read(t, "testdata/shapes.txt")) {
		command, wanted, _ := strings.Cut(strings.ReplaceAll(line, "SITE", site.URL), "\t")
		args := strings.Fields(command)
		if strings.Contains(command, "'") {
			args = []string{command}
		}
		printed, err := user.Run(append(args, "--json")...)
		var reply struct{ Data any }
		if err == nil {
			err = json.Unmarshal([]byte(printed), &reply)
		}
		if err != nil {
			t.Fatal(err)
		}
		shape := map[string]bool{}
		shapeOf("", reply.Data, shape)
		for _, field := range strings.Fields(wanted) {
			if !shape[field] {
				t.Errorf("%s: no %s in %.300s", command, field, printed)
			}
		}
	}
	if err := finish(user); err != nil {
		t.Error(err)
	}
}
