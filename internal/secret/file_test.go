package secret

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"strings"
	"testing"
)

func TestRedactFileKeepsEachKindOfFileValid(t *testing.T) {
	redactor := NewRedactor("4471", "wälnut")
	wanted := map[string][2]string{
		"text":    {"pin 4471\n", "pin [secret]\n"},
		"json":    {`{"time": 44710, "a\"": "w\u00e4lnut"}`, `{"time": 44710, "a\"": "[secret]"}`},
		"lines":   {"{\"t\":4471}\n[\"4471\"]\n", "{\"t\":4471}\n[\"[secret]\"]\n"},
		"picture": {"\xff\xd8\xff4471", "\xff\xd8\xff4471"},
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, content := range wanted {
		entry, _ := writer.Create(name)
		_, _ = entry.Write([]byte(content[0]))
	}
	_ = writer.Close()
	redacted, err := redactor.RedactFile(archive.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	files, err := zip.NewReader(bytes.NewReader(redacted), int64(len(redacted)))
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range wanted {
		if got, err := fs.ReadFile(files, name); string(got) != content[1] {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestSealedStringsComeBackOnlyInTheirOwnInstallation(t *testing.T) {
	store, other := storeWithoutKeyring(t), storeWithoutKeyring(t)
	put(t, store, "shop", "walnut")
	put(t, other, "shop", "walnut")
	const plain = `{"token":"a walnut","name":"ada","mimic":"` + sealMark + `x"}`
	sealed := store.Seal([]byte(plain), NewRedactor("walnut"))
	if strings.Contains(string(sealed), "walnut") || !strings.Contains(string(sealed), `"name":"ada"`) {
		t.Errorf("sealed as %s", sealed)
	}
	if opened, err := store.Unseal(sealed); string(opened) != plain || err != nil {
		t.Errorf("opened as %s, %v", opened, err)
	}
	if _, err := other.Unseal(sealed); !errors.Is(err, ErrSealedElsewhere) {
		t.Errorf("another store gave %v", err)
	}
}

func TestSealRedactsWhereThereIsNoKey(t *testing.T) {
	if got := storeWithoutKeyring(t).Seal([]byte(`["a walnut"]`), NewRedactor("walnut")); string(got) != `["a [secret]"]` {
		t.Errorf("got %s", got)
	}
}
