package task

import (
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/automate/task/stored"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/snapshot"
)

const site = "https://shop.example"

type items = []snapshot.Item

func pageOf(title string, parts ...items) *page {
	var all items
	for _, part := range parts {
		all = append(all, part...)
	}
	for i := range all {
		all[i].Element.Key, all[i].Usable, all[i].Origin, all[i].Sections = i+1, all[i].Role != "text", site, []string{title}
	}
	return newPage(site+"/here", inpage.Situation{Title: title, Heading: title}, all)
}

func links(names ...string) (all items) {
	for _, name := range names {
		all = append(all, snapshot.Item{Role: "link", Name: name, URL: site + "/" + name, Details: snapshot.Details{Loads: true}})
	}
	return all
}

// formOf takes fields as "Label" or "Label=value". One that begins with * is for a password.
func formOf(button string, fields ...string) (all items) {
	forms := []snapshot.Element{{Key: 1000}}
	for _, field := range fields {
		label, value, _ := strings.Cut(field, "=")
		label, isPassword := strings.CutPrefix(label, "*")
		all = append(all, snapshot.Item{Role: "textbox", Name: label, Value: value, Forms: forms})
		all[len(all)-1].Password = isPassword
	}
	return append(all, snapshot.Item{Role: "button", Name: button, Forms: forms, Details: snapshot.Details{Submits: true, Posts: true}})
}

// tableOf takes its headers and rows with commas, and gives each row a button that is called Delete.
func tableOf(headers string, rows ...string) (all items) {
	for _, row := range rows {
		record := &snapshot.Record{Texts: strings.Split(row, ","), Columns: map[string][]string{}}
		for i, header := range strings.Split(headers, ",") {
			record.Columns[header] = record.Texts[i : i+1]
		}
		all = append(all, snapshot.Item{Role: "button", Name: "Delete", Record: record, Row: record.Texts, InRecord: true})
	}
	return all
}

func invoices() items {
	return tableOf("No,Customer,Agent",
		"INV-1,Bob,Ada Stone", "INV-2,Ada Stone,Bob", "INV-3,Acme,Bob", "INV-4,Acme,Eve", "INV-11,Acme Ltd,Bob")
}

// taskOf takes a goal with its values and hints, as in "Add a note; title=Milk; ~Notes".
func taskOf(text string) *run {
	parts := strings.Split(text, "; ")
	order := stored.Order{Goal: parts[0], Site: site}
	for _, part := range parts[1:] {
		if name, value, isValue := strings.Cut(part, "="); isValue {
			order.Values = append(order.Values, stored.Value{Name: name, Text: value})
		} else {
			order.Hints = append(order.Hints, part)
		}
	}
	t := stored.New(order, "default")
	t.Hosts = []string{hostOf(site)}
	return &run{Task: t}
}

func (p *page) called(name string) *control {
	return p.all(func(c *control) bool { return spell(c) == name })[0]
}

func spell(controls ...*control) string {
	var names []string
	for _, c := range controls {
		if names = append(names, c.Name); c.Record != nil {
			names[len(names)-1] += " " + c.Record.Name()
		}
	}
	return strings.Join(names, ", ")
}
