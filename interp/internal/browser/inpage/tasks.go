package inpage

// What a task reads: situation.js and listings.js.
var (
	ReadSituation = Function[None, Situation]{"situation"}
	ReadPayload   = Function[PayloadArgs, Payload]{"payload"}
	AreStored     = Function[StoredArgs, bool]{"areStored"}
	ReadListing   = Function[None, Listing]{"listing"}
)

type (
	// Situation is what a document says of itself.
	Situation struct {
		Title, Heading, Text string
		Captcha              bool
		// HiddenLinks are those that a snapshot does not show, such as the entries of a closed menu.
		HiddenLinks []struct{ Name, URL string }
	}
	// PayloadArgs are the keys of what sends a form, and of the fields that show.
	PayloadArgs struct {
		Control int   `json:"control"`
		Fields  []int `json:"fields"`
	}
	// Payload is the text around a control, and what its form sends besides the fields that show.
	Payload struct {
		Around string
		Unseen []struct{ Name, Value string }
	}
	// StoredArgs are texts that are looked for in the page's local storage.
	StoredArgs struct {
		Texts []string `json:"texts"`
	}
	// Listing is the page's main list: the parts of its records, unless it is a table, and the keys of the controls that follow it.
	Listing struct {
		Parts []RecordPart
		After []int
	}
	// RecordPart is one text of a record. Path is the same in each record, and Selector is a field for extract. Marks are the words of its
	// classes, and Names says that it is the record's title.
	RecordPart struct {
		Path, Selector, Marks, Text string
		Names                       bool
	}
)
