package scripting

import (
	"fmt"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
)

const guide = `js CODE | --stdin | --file FILE [--reset] [--time-limit SECONDS]
Runs JavaScript outside the page, with top-level await, and prints console.log lines and the last value.
Variables and functions last as long as the session, so keep data in them and print only the answer.

page.NAME(…arguments, {flags}) is any command, in camel case. It returns what --json prints as data, or throws an error with a code.
  await page.open(url); await page.click('~next'); await page.form({email: 'a@example.com'}, {submit: true})
  const {text} = await page.getText('h1'), {count} = await page.getCount('li'), {visible} = await page.isVisible('text=Next')
  const {rows} = await page.extract('li', {field: {name: 'a', link: 'a@href'}})
  const {result} = await page.eval(() => document.title)
page.fetch(url, {method, headers, body}) sends the session's cookies, and gives {ok, status, headers, text(), json()}.
  const items = await (await page.fetch('/api/items?page=1')).json()
page.run('open example.com && get title') runs a command string, and returns its last step's data.
tabs.open(url), tabs.list() and tabs.get(id) give handles with the members of page, which leave the current tab current.
flows.NAME({params}) runs a saved flow.

There are no files, modules or network but these. More: help js NAME, such as help js extract.`

// specials are the members that are no command's.
var specials = map[string]string{
	"run": "page.run(commandString: string): Promise<data of its last step>",
	"fetch": `page.fetch(url: string, {method?: string, headers?: {NAME: string}, body?: string | object | URLSearchParams}): Promise<Response>
  Response has ok, status, url, headers.get(NAME), text() and json(). An object is sent as JSON, and an address may be relative to the page.
  A status of 400 or more fails the script unless it reads ok or status.`,
	"tabs": `tabs.open(url?: string, {label?: string}): Promise<Tab>, tabs.list(): Promise<Tab[]>, tabs.get(idOrLabel: string): Tab
  A Tab has an id and the members of page; tab.tabClose() closes it.`,
	"flows": `flows.NAME(params: {NAME: string | number | boolean}): Promise<data of its last step, or {result} of one in JavaScript>
  flows.addItem and flows['add-item'] are the same; flow search WORDS lists them.`,
}

// Help returns the guide or, for a name such as getText, that member's types.
func Help(table cli.Table, name string) (string, error) {
	name = strings.TrimPrefix(name, "page.")
	if name == "" {
		return guide, nil
	}
	if object, _, _ := strings.Cut(name, "."); specials[object] != "" {
		return specials[object], nil
	}
	spec, err := findMember(table, name)
	if err != nil {
		return "", err
	}
	positionals, flags := spec.Arguments()
	var notes strings.Builder
	declare := func(arguments []cli.Argument) (declared []string) {
		for _, argument := range arguments {
			declared = append(declared, declaration(argument))
			if argument.Help != "" {
				fmt.Fprintf(&notes, "\n  %s: %s", camelCase(argument.Name), argument.Help)
			}
		}
		return declared
	}
	parameters := declare(positionals)
	if len(flags) > 0 {
		parameters = append(parameters, "{"+strings.Join(declare(flags), ", ")+"}")
	}
	return fmt.Sprintf("page.%s(%s): Promise<data of %s --json>\n  %s%s", camelCase(spec.Name), strings.Join(parameters, ", "), spec.Name,
		strings.TrimSpace(spec.Summary+". "+spec.Details), &notes), nil
}

func declaration(argument cli.Argument) string {
	name, kind := camelCase(argument.Name), argument.Kind
	switch {
	case len(argument.Choices) > 0:
		kind = "'" + strings.Join(argument.Choices, "' | '") + "'"
	case argument.List && argument.TakesPairs:
		kind = "{NAME: string}"
	case argument.List:
		kind += " | " + kind + "[]"
	case argument.Bare != "":
		kind = "true | " + kind
	}
	if !argument.Required {
		name += "?"
	}
	return name + ": " + kind
}
