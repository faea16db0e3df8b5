// Package export writes a flow as a Playwright test. Each command gives its own statements, through Exportable.
package export

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/flow"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/chain"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// Exportable is a command that has a counterpart in a Playwright test.
type Exportable interface {
	// Export returns the statements, or nil if these arguments have no counterpart.
	Export(*Writer) []string
}

// DialogAnswer is a command that answers a dialog. Playwright must be told how before the dialog opens.
type DialogAnswer interface {
	// ExportAnswer returns the call on Playwright's dialog, such as "dismiss()".
	ExportAnswer(*Writer) string
}

const testTemplate = `import { test, expect } from '@playwright/test';

// Each parameter can be set with the variable PARAM_NAME, and each secret must be set with SECRET_NAME.
const params = {
%s};
// STORAGE_STATE may name a file from "state save", for a flow that starts signed in.
if (process.env.STORAGE_STATE) test.use({ storageState: process.env.STORAGE_STATE });
// As in the flow, the time limit is for each step.
test.use({ actionTimeout: 25000, navigationTimeout: 25000 });
test.setTimeout(0);

test(%s, async ({ page, context }) => {
  context.on('page', opened => { page = opened; });
  const saved = watchWrites(context);
  const step = (line, act) => test.step(line, async () => { await act(); await saved(); });

%s  await saved(600);
});
`

// Playwright writes the test for a flow's planned lines.
func Playwright(script *flow.Flow, lines []contract.Line) ([]byte, error) {
	var defaults, body strings.Builder
	for _, param := range script.Params {
		name, example := output.Marshal(param.Name), output.Marshal(param.Example)
		fmt.Fprintf(&defaults, "  %s: process.env.PARAM_%s ?? %s,\n", name, VariableName(param.Name), example)
	}
	var steps []*contract.Step
	var numbers []int
	for _, line := range lines {
		for _, step := range line.Steps {
			steps, numbers = append(steps, step), append(numbers, line.Number)
		}
	}
	writer := &Writer{params: script.Params, Root: TopFrame}
	for i, step := range steps {
		statements := writer.statements(step)
		if statements == nil {
			return nil, drivers.Errorf(codes.Unsupported, "line %d (%s) has no counterpart in a Playwright test", numbers[i], step.Spec.Name).
				Try("export a copy of the flow without that line, and add it by hand")
		}
		if answer, ok := steps[min(i+1, len(steps)-1)].Command.(DialogAnswer); ok && !step.Traits().AnswersDialog {
			statements = slices.Insert(statements, 0, fmt.Sprintf("page.once('dialog', dialog => dialog.%s)", answer.ExportAnswer(writer)))
		}
		if len(statements) > 0 {
			fmt.Fprintf(&body, "  await step('line %d: %s', async () => {\n    %s;\n  });\n", numbers[i], step.Spec.Name,
				strings.Join(statements, ";\n    "))
		}
	}
	test := fmt.Sprintf(testTemplate, &defaults, output.Marshal(cmp.Or(script.Description, script.Name)), &body)
	return []byte(test + helpersFor(test)), nil
}

func (w *Writer) statements(step *contract.Step) []string {
	exportable, ok := step.Command.(Exportable)
	unspellable := slices.ContainsFunc(step.Targets(), func(target *locator.Target) bool {
		return target.Ref > 0 || target.Description() != ""
	})
	switch {
	case !ok && step.Traits().Looks && slices.Equal(step.Effects(), cli.Effects(cli.Read)):
		return []string{} // a step that only prints has no use in a test
	case !ok || unspellable || step.When == chain.IfFailed:
		return nil
	}
	return exportable.Export(w)
}

// TopFrame is the Root of a page's main frame.
const TopFrame = "page"

// VariableName spells a parameter's or secret's name as part of an environment variable's.
func VariableName(name string) string {
	return regexp.MustCompile(`\W`).ReplaceAllString(strings.ToUpper(name), "_")
}

// Writer spells steps in JavaScript. Text only ever enters it as a JSON string.
type Writer struct {
	params []flow.Param
	// Root is the page, or the frame that `frame` chose.
	Root string
}

// Text is an expression for a text that may have placeholders, with each value but a leading one passed through wrap, if given.
func (w *Writer) Text(text string, wrap ...string) string {
	var parts []string
	done := 0
	for _, at := range regexp.MustCompile(`\{\{([\w-]+)\}\}`).FindAllStringSubmatchIndex(text, -1) {
		name := text[at[2]:at[3]]
		if !slices.ContainsFunc(w.params, func(param flow.Param) bool { return param.Name == name }) {
			continue
		}
		value := fmt.Sprintf("params[%s]", output.Marshal(name))
		if len(wrap) > 0 && at[0] > 0 {
			value = wrap[0] + "(" + value + ")"
		}
		parts, done = append(parts, string(output.Marshal(text[done:at[0]])), value), at[1]
	}
	parts = append(parts, string(output.Marshal(text[done:])))
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == `""` }), " + "), `""`)
}

// List is an array of Text.
func (w *Writer) List(texts []string) string {
	expressions := make([]string, len(texts))
	for i, text := range texts {
		expressions[i] = w.Text(text)
	}
	return "[" + strings.Join(expressions, ", ") + "]"
}

// Locator is an expression for a target.
func (w *Writer) Locator(target locator.Target) string {
	code := w.Root
	for _, step := range target.Parts {
		value := w.Text(step.Value)
		switch step.Kind {
		case "css", "xpath":
			code += fmt.Sprintf(".locator(%s)", w.Text(step.Kind+"="+step.Value))
		case "frame":
			code += ".contentFrame()"
		case "nth":
			code += ".nth(" + step.Value + ")"
		case "has":
			code = fmt.Sprintf("having(%s, %s)", code, value)
		case "testid":
			code += fmt.Sprintf(".getByTestId(%s)", value)
		case "role":
			role := strings.Replace(value, `"image"`, `"img"`, 1)
			switch {
			case step.Name == "":
				code += ".getByRole(" + role + ")"
			case step.Exact:
				code += fmt.Sprintf(".getByRole(%s, { name: wholeName(%s) })", role, w.Text(step.Name))
			default:
				code = fmt.Sprintf("(await closest(%s, %s, (scope, name) => scope.getByRole(%s, { name })))", code, w.Text(step.Name), role)
			}
		default:
			method := map[string]string{"text": "Text", "label": "Label", "placeholder": "Placeholder",
				"alt": "AltText", "title": "Title"}[step.Kind]
			if step.Exact {
				code += fmt.Sprintf(".getBy%s(%s, { exact: true })", method, value)
			} else {
				code = fmt.Sprintf("(await closest(%s, %s, (scope, text) => scope.getBy%s(text)))", code, value, method)
			}
		}
	}
	return code
}

// One is Locator for an action, which means the only visible match if there are several.
func (w *Writer) One(target locator.Target) string { return "(await one(" + w.Locator(target) + "))" }

// Await is one awaited statement.
func Await(format string, args ...any) []string {
	return []string{"await " + fmt.Sprintf(format, args...)}
}
