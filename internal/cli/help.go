package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/alecthomas/kong"

	"github.com/agentbrowser/agent-browser/internal/config"
)

// Usage is the command's name with its arguments.
func (s *Spec) Usage() string {
	grammar := s.newGrammar()
	parts := []string{s.Name}
	for _, argument := range grammar.Model.Positional {
		name := strings.ToUpper(argument.Name)
		if argument.IsSlice() {
			name += "…"
		}
		if !argument.Required {
			name = "[" + name + "]"
		}
		parts = append(parts, name)
	}
	for _, flag := range grammar.Model.Flags {
		if flag.Required {
			parts = append(parts, spell(flag))
		} else if !flag.Hidden {
			parts = append(parts, "["+spell(flag)+"]")
		}
	}
	return strings.Join(parts, " ")
}

func spell(flag *kong.Flag) string {
	text := "--" + flag.Name
	if flag.Short != 0 {
		text = "-" + string(flag.Short) + "|" + text
	}
	if !flag.IsBool() {
		text += " " + cmp.Or(flag.PlaceHolder, strings.ToUpper(flag.Name))
	}
	return text
}

// options pairs each described argument and flag with its help.
func (s *Spec) options() (options [][2]string) {
	grammar := s.newGrammar()
	for _, argument := range grammar.Model.Positional {
		if argument.Help != "" {
			options = append(options, [2]string{strings.ToUpper(argument.Name), argument.Help})
		}
	}
	for _, flag := range grammar.Model.Flags {
		if !flag.Hidden {
			options = append(options, [2]string{spell(flag), flag.Help})
		}
	}
	return options
}

func columns(rows [][2]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintf(table, "  %s\t%s\n", row[0], row[1])
	}
	_ = table.Flush()
	return text.String()
}

func (t Table) advertised() Table {
	return slices.DeleteFunc(slices.Clone(t), func(s Spec) bool { return s.Summary == "" })
}

func (t Table) groups() (groups []Table) {
	for _, spec := range t.advertised() {
		index := slices.IndexFunc(groups, func(group Table) bool { return group[0].Group == spec.Group })
		if index < 0 {
			index, groups = len(groups), append(groups, nil)
		}
		groups[index] = append(groups[index], spec)
	}
	return groups
}

const overview = `Usage: agent-browser [FLAGS] COMMAND [ARGS]
       agent-browser [FLAGS] 'COMMAND && COMMAND || COMMAND; COMMAND'

  agent-browser -B 'open example.com && form email=ada@example.com && click "~sign in"'

These do most jobs. With -B, a call ends by showing what changed.
  open URL              Go to a page
  click TARGET          Click it
  fill TARGET TEXT      Replace a field's text
  form LABEL=VALUE…     Set a whole form; --submit sends it
  select TARGET LABEL   Choose in any list or menu
  press KEY             Press Enter, Escape or a shortcut
  snapshot -i           List the controls, with refs; --grep TEXT finds something
  read                  Print the page's text
  extract TARGET        Print a table or list as rows
  expect TARGET         Fail unless it is there
  task GOAL             Find the form, fill it in and check the outcome
  js CODE               Loop, calculate, or call the site's API

A TARGET is '~its name' or '~a|b*', a @ref from snapshot, CSS, text=Sign in, role=button[name="Save"] or xpath=//a.
`

// Help returns the overview, the global flags, or the help of the commands that the words name.
func (t Table) Help(words []string) (string, error) {
	var text strings.Builder
	topic := strings.Join(words, " ")
	switch topic {
	case "":
		text.WriteString(overview)
		for _, group := range t.groups() {
			var verbs []string
			for _, verb := range group.Next(nil) {
				if below := group.Next([]string{verb}); len(below) > 0 {
					verb += " " + strings.Join(below, "|")
				}
				verbs = append(verbs, verb)
			}
			fmt.Fprintf(&text, "\n%s\n  %s\n", group[0].Group, strings.Join(verbs, ", "))
		}
		return text.String() + "\nMore: help COMMAND, help flags, skill print", nil
	case "flags":
		var rows [][2]string
		for _, field := range config.Fields() {
			if field.Help() != "" {
				rows = append(rows, [2]string{strings.TrimSpace(cmp.Or(field.Flag, field.Variable) + " " + field.Arg()), field.Help()})
			}
		}
		return "Global flags go before or after the command. Most have a variable, such as AGENT_BROWSER_MAX_OUTPUT.\n" +
			strings.TrimRight(columns(rows), "\n"), nil
	}

	family := t.Family(topic).advertised()
	if len(family) == 0 {
		return "", t.Unknown(words)
	}
	for _, spec := range family {
		fmt.Fprintf(&text, "%s\n  %s\n%s", spec.Usage(), strings.TrimSpace(spec.Summary+". "+spec.Details), columns(spec.options()))
		for _, example := range spec.Examples {
			fmt.Fprintf(&text, "  e.g. %s\n", example)
		}
	}
	return strings.TrimRight(text.String(), "\n"), nil
}

// Reference returns the Markdown reference of every command and setting.
func (t Table) Reference() string {
	var text strings.Builder
	text.WriteString("# Commands\n\nGenerated from the commands' declarations by `make docs`.\n\n```text\n" + overview + "```\n")
	for _, group := range t.groups() {
		fmt.Fprintf(&text, "\n## %s\n", group[0].Group)
		for _, spec := range group {
			fmt.Fprintf(&text, "\n### %s\n\n`%s`\n\n%s\n", spec.Name, spec.Usage(), spec.description())
			if options := spec.options(); len(options) > 0 {
				text.WriteString("\n")
				for _, option := range options {
					fmt.Fprintf(&text, "- `%s`: %s\n", option[0], option[1])
				}
			}
			fmt.Fprintf(&text, "\n```sh\nagent-browser %s\n```\n", strings.Join(spec.Examples, "\nagent-browser "))
		}
	}

	text.WriteString("\n## Settings\n\nA flag wins over a variable, then `./agent-browser.json`, then `~/.agent-browser/config.json`. " +
		"Variables start with `AGENT_BROWSER_`. Only keys marked * may stand in `./agent-browser.json`. " +
		"Flags marked † are refused inside a command string, script or MCP call.\n\n| Flag | Variable | Key | Meaning |\n|---|---|---|---|\n")
	cell := func(code, mark string, marked bool) string {
		if code = strings.TrimSpace(code); code == "" {
			return ""
		}
		if !marked {
			mark = ""
		}
		return "`" + strings.ReplaceAll(code, "|", `\|`) + "`" + mark
	}
	for _, field := range config.Fields() {
		if flag := field.Flag; field.Help() != "" {
			if flag != "" {
				flag += " " + field.Arg()
			}
			fmt.Fprintf(&text, "| %s | %s | %s | %s |\n", cell(flag, " †", field.Is("outside")),
				cell(strings.TrimPrefix(field.Variable, "AGENT_BROWSER_"), "", false), cell(field.Key, " *", field.Is("project")), field.Help())
		}
	}
	return text.String()
}

func (s *Spec) description() string {
	text := strings.TrimSpace(s.Summary + ". " + s.Details)
	if len(s.Aliases) > 0 {
		text += " Also: `" + strings.Join(s.Aliases, "`, `") + "`."
	}
	if len(s.Effects) > 0 {
		text += " Effect: " + strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Effects), "[]"), " ", ", ") + "."
	}
	if s.Outside {
		text += " Not in a command string."
	}
	return text
}
