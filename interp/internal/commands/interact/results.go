package interact

import "encoding/json"

// These are the JSON that the commands print. A released field may not be removed or renamed.

type textField struct {
	Text string `json:"text"`
}

type writtenField struct {
	Written string `json:"written"`
}

type copiedField struct {
	Copied bool `json:"copied"`
}

type pastedField struct {
	Pasted bool `json:"pasted"`
}

type evalResult struct {
	Origin string          `json:"origin"`
	Result json.RawMessage `json:"result"`
}

type unserializableField struct {
	Unserializable string `json:"unserializable"`
}

type addInitScriptResult struct {
	Added      bool   `json:"added"`
	Identifier string `json:"identifier"`
}

type removeInitScriptResult struct {
	Identifier string `json:"identifier"`
	Removed    bool   `json:"removed"`
}

type filledField struct {
	Filled string `json:"filled"`
}

type valueField struct {
	Value string `json:"value"`
}

type typedField struct {
	Typed string `json:"typed"`
}

type selectedField struct {
	Selected []string `json:"selected"`
}

type checkedField struct {
	Checked string `json:"checked"`
}

type uncheckedField struct {
	Unchecked string `json:"unchecked"`
}

type focusedField struct {
	Focused string `json:"focused"`
}

type uploadResult struct {
	Selector string `json:"selector"`
	Uploaded int    `json:"uploaded"`
}

type pressedField struct {
	Pressed string `json:"pressed"`
}

type keydownField struct {
	Keydown string `json:"keydown"`
}

type keyupField struct {
	Keyup string `json:"keyup"`
}

type insertedField struct {
	Inserted bool `json:"inserted"`
}

type clickedField struct {
	Clicked string `json:"clicked"`
}

type clickResult struct {
	Clicked string `json:"clicked"`
	NewTab  bool   `json:"newTab"`
}

type dragResult struct {
	Dragged bool   `json:"dragged"`
	Source  string `json:"source"`
	Target  string `json:"target"`
}

type changedField struct {
	Changed bool `json:"changed"`
}

type landing struct {
	In    string `json:"in"`
	Of    int    `json:"of"`
	Place int    `json:"place"`
}

type landedField struct {
	Landed landing `json:"landed"`
}

type scrollResult struct {
	Pixels   uint32 `json:"pixels"`
	Scrolled bool   `json:"scrolled"`
}

type mouseMoveResult struct {
	Moved bool    `json:"moved"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
}

type buttonPressedField struct {
	Pressed bool `json:"pressed"`
}

type releasedField struct {
	Released bool `json:"released"`
}

type mouseWheelResult struct {
	DeltaX   float64 `json:"deltaX"`
	DeltaY   float64 `json:"deltaY"`
	Scrolled bool    `json:"scrolled"`
}

type hoveredField struct {
	Hovered string `json:"hovered"`
}

type scrolledField struct {
	Scrolled string `json:"scrolled"`
}

type highlightedField struct {
	Highlighted string `json:"highlighted"`
}

type selectTextResult struct {
	Length   int  `json:"length"`
	Selected bool `json:"selected"`
}

type formResult struct {
	Fields    int  `json:"fields"`
	Submitted bool `json:"submitted"`
}

type expandedField struct {
	Expanded bool `json:"expanded"`
}
