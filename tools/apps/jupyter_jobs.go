package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// signIn resets the workspace, as the server would reopen the last job's tabs.
func (j *jupyter) signIn() string {
	return "open " + j.url + `/lab?reset && fill 'label=Password or token' --secret apps && press Enter && wait 'role=tab[name=Launcher]'`
}

func (j *jupyter) jobs(folder string) []job {
	const save = `press ControlOrMeta+s && wait --text 'Saving completed'`
	return []job{{
		name: "jupyter: run a notebook",
		steps: []step{
			{run: `dblclick text=analysis.ipynb && wait --text '| Idle' && click 'role=menuitem[name=Run]' --diff`},
			{run: `click @{menuitem "Run All Cells"} && wait --text '6000 packets' && ` + save},
		},
		check: j.outputs("analysis.ipynb", "2000 orders\n6000 packets\n"),
	}, {
		name: "jupyter: write a new notebook",
		steps: []step{
			{run: `click '.jp-LauncherCard[data-category=Notebook]' && wait --text '| Idle' && snapshot -i -s .jp-Notebook`},
			{run: `fill @{textbox} 'print(111 * 111)' && press Shift+Enter && wait --text 12321 && press ControlOrMeta+s --diff`},
			{run: `fill @{"File name"} square.ipynb && click @{button "Rename} && wait --load networkidle`},
		},
		check: j.outputs("square.ipynb", "12321\n"),
	}, {
		name:  "jupyter: move a file by dragging it",
		steps: []step{{run: `drag text=draft.txt 'text="archive"' && wait text=draft.txt --state hidden`}},
		check: all(j.holds("archive/draft.txt", "Green tea sells best in spring.\n"), j.lacks("draft.txt")),
	}, {
		name: "jupyter: rename a file from its context menu",
		steps: []step{
			{run: `dblclick 'text="reports"' && click text=summary.md --button right && snapshot -i`},
			{run: `click @{menuitem "Rename} --diff`},
			{run: `fill @{+ textbox} spring.md && press Enter && wait text=spring.md`},
		},
		check: all(j.holds("reports/spring.md", "# Summary\n\nNothing yet.\n"), j.lacks("reports/summary.md")),
	}, {
		name: "jupyter: move three files at once",
		steps: []step{
			{run: `dblclick 'text="inbox"' && wait text=one.txt && snapshot -i`},
			{run: `click @{"one.txt"} && click @{"two.txt"} --modifiers Control && click @{"three.txt"} --modifiers Control &&
				drag @{"two.txt"} @{"sorted"} && wait text=one.txt --state hidden && wait text=three.txt --state hidden`},
		},
		check: all(j.holds("inbox/sorted/one.txt", "1"), j.holds("inbox/sorted/two.txt", "2"), j.holds("inbox/sorted/three.txt", "3")),
	}, {
		name: "jupyter: edit a text file",
		steps: []step{
			{run: `dblclick text=todo.txt && click 'text=Check the totals' && press Control+End`},
			{run: `keyboard type 'Order more matcha' && ` + save},
		},
		check: j.holds("todo.txt", "Check the totals\nOrder more matcha"),
	}, {
		name: "jupyter: download a file",
		steps: []step{
			{run: `dblclick 'text="data"' && click text=orders.csv --button right && snapshot -i`},
			{run: `download @{menuitem "Download"} orders.csv`},
		},
		check: equals(ordersCSV(), func() (string, error) { return readFile(filepath.Join(folder, "orders.csv")) }),
	}}
}

// holds checks a file's text.
func (j *jupyter) holds(name, want string) check {
	return equals(want, func() (string, error) { return readFile(j.path("notebooks", name)) })
}

// lacks checks that a file is gone.
func (j *jupyter) lacks(name string) check {
	return func() error {
		if _, err := os.Stat(j.path("notebooks", name)); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is still there", name)
		}
		return nil
	}
}

// outputs checks what the cells of a saved notebook printed.
func (j *jupyter) outputs(name, want string) check {
	return equals(want, func() (printed string, err error) {
		saved, err := os.ReadFile(j.path("notebooks", name))
		if err != nil {
			return "", err
		}
		var notebook struct {
			Cells []struct{ Outputs []struct{ Text []string } }
		}
		err = json.Unmarshal(saved, &notebook)
		for _, cell := range notebook.Cells {
			for _, output := range cell.Outputs {
				printed += strings.Join(output.Text, "")
			}
		}
		return printed, err
	})
}
