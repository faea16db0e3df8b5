package describe

import (
	"embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

//go:embed vocabulary/*.json
var vocabularyFiles embed.FS

// vocabulary is the word lists of one language. They only add matches, so a page in an unknown language is matched as safely.
type vocabulary struct {
	// Same has sets of names for one thing.
	Same [][]string
	// Marks are remarks in brackets that only say whether a field must be filled, and Plurals the endings that a field's label may add.
	Marks, Plurals []string
	// Articles may be left out of the middle of a name, as in "Delete this file".
	Articles []string
	// Search has the words by which a search box calls itself one.
	Search []string
	// Save names buttons that submit a form whatever stands beside them; Send, those that do if no other might; and Cancel, those
	// that abandon it.
	Save, Send, Cancel []string
	// Confirm has the names of a button that applies the choice in a list or a calendar.
	Confirm []string
	// Goals has the few words that a task must know.
	Goals map[Meaning][]string

	// synonymKeys has, for a name's key, the keys of those that mean the same.
	synonymKeys map[string][]string
}

// vocabularies are read when they are first needed, to keep them off the path of a short call.
var vocabularies = sync.OnceValue(func() map[string]*vocabulary {
	all := map[string]*vocabulary{}
	files, _ := vocabularyFiles.ReadDir("vocabulary")
	for _, file := range files {
		v := &vocabulary{synonymKeys: map[string][]string{}}
		data, _ := vocabularyFiles.ReadFile("vocabulary/" + file.Name())
		if err := json.Unmarshal(data, v); err != nil {
			panic(err) // the files are embedded, and any test reads them
		}
		for _, names := range append(v.Same, v.Marks, v.Search, v.Save, v.Send, v.Cancel, v.Confirm) {
			for i, name := range names {
				names[i] = wordingOf(name).key()
			}
		}
		for _, keys := range v.Same {
			for _, key := range keys {
				v.synonymKeys[key] = slices.Concat(v.synonymKeys[key], keys)
			}
		}
		all[strings.TrimSuffix(file.Name(), ".json")] = v
	}
	return all
})

// vocabularyOf takes a tag such as de-CH. A page that declares none is taken to be in English.
func vocabularyOf(tag string) *vocabulary {
	language, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(tag, "_", "-")), "-")
	if language == "" {
		language = "en"
	}
	if v := vocabularies()[language]; v != nil {
		return v
	}
	return &vocabulary{}
}

// synonyms returns the keys of the names that mean the same as one.
func (v *vocabulary) synonyms(name wording) []string {
	keys, words := v.synonymKeys[name.key()], strings.Fields(string(name))
	for i := 1; i < len(words)-1; i++ {
		if slices.Contains(v.Articles, words[i]) {
			return append(slices.Clip(keys), wording(strings.Join(slices.Delete(words, i, i+1), " ")).key())
		}
	}
	return keys
}

// iconWords are the same in every language, as they come from a page's code.
func iconWords() *vocabulary { return vocabularies()["icons"] }
