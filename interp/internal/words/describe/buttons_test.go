package describe_test

import (
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/interp/internal/words/describe"
)

func TestOnlyAnEvidentButtonSends(t *testing.T) {
	// ! marks a button that submits, and > one that does so to another address. A field follows one that ends in _.
	for names, want := range map[string]string{
		"!Tallenna": "Tallenna", "Peruuta;!Tallenna": "Tallenna", "!Cancel;!Order": "Order", "!Delete;!Save": "Save", "!Go;!Go": "Go",
		"Cancel;Create project": "Create project", "Delete;Save": "Save", "Send": "Send",
		"!Delete;!Apply coupon;!Place order": "", "Save;!Delete": "", "Order;>Delete": "", ">Apply coupon;!Place order": "",
		"Guardar;!Eliminar": "", "Zapisz;!Anuluj": "", "Log in;!Forgot password?": "",
		"!Käytä koodi_;Tilaa": "", "!Apply_;Place order": "", "Save_;!Delete": "", "Save;!Apply": "",
		"Lisää rivi_;!Tilaa": "Tilaa", "Preview;!Save": "Save", "!Log in;Forgot password?": "Log in", "!Tilaa_;Cancel": "Tilaa",
		"!Apply;!Place order": "", "Delete account": "", "Close;Delete": "", "Delete;Cancel;Create": "", "!Cancel": "", "Add;Place order": "",
	} {
		var buttons []describe.Button
		for name := range strings.SplitSeq(names, ";") {
			buttons = append(buttons, describe.Button{
				Name: strings.Trim(name, "!>_"), Submits: name[0] < 'A', Diverts: name[0] == '>', AmongFields: strings.HasSuffix(name, "_"),
			})
		}
		got := ""
		if index := describe.SubmitButton(buttons, "en"); index >= 0 {
			got = buttons[index].Name
		}
		if got != want {
			t.Errorf("among %s: got %q, want %q", names, got, want)
		}
	}
}
