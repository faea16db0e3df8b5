package interact

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/automate/export"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
)

func evalCommands() cli.Table {
	evaluates := cli.Effects(cli.Eval)
	return cli.Table{
		{Name: "eval", Command: &eval{}, Effects: evaluates, Categories: []string{"evaluate"},
			Summary: "Run JavaScript in the current frame and print its value as JSON", Details: "A promise is awaited.",
			Examples: []string{"eval 'document.links.length'"}},
		{Name: "addinitscript", Command: &addInitScript{}, Effects: evaluates,
			Summary: "Run JavaScript before the scripts of every later page", Examples: []string{"addinitscript 'window.underTest = true'"}},
		{Name: "removeinitscript", Command: &removeInitScript{}, Effects: evaluates,
			Summary: "Stop running an init script", Examples: []string{`'addinitscript 0 && removeinitscript 1'`}},
	}
}

type eval struct {
	contract.Action
	contract.Scripted
	Script []string `arg:"" optional:"" code:"" literal:""`
	Base64 bool     `name:"base64" short:"b" help:"The script is in base64"`
	Stdin  bool     `help:"Read the script from standard input"`
}

func (c *eval) source(text string) (string, error) {
	if !c.Base64 {
		return text, nil
	}
	decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	if err != nil {
		return "", drivers.Errorf(codes.Usage, "the script is not valid base64").Try("eval without -b")
	}
	return string(decoded), nil
}

func (c *eval) Validate() error {
	if !cli.ExactlyOne(len(c.Script) > 0, c.Stdin) {
		return errors.New("give a script, or --stdin")
	}
	_, err := c.source(strings.Join(c.Script, " "))
	return err
}

func (c *eval) Run(ctx context.Context, env *contract.Env) (result output.Result, err error) {
	source := strings.Join(c.Script, " ")
	if c.Stdin {
		if source, err = env.Files().ReadStdin(); err != nil {
			return result, err
		}
	}
	if source, err = c.source(source); err != nil {
		return result, err
	}
	value, err := env.Tab.Frame().Evaluate(ctx, source)
	data := evalResult{Result: value.JSON, Origin: env.Tab.URL()}
	switch {
	case drivers.CodeOf(err) == codes.DialogOpen:
		return output.Say(data, "(no value yet)"), nil
	case err != nil:
		return result, err
	case value.Special != "":
		return output.Say(data, "%s", value.Special).With(unserializableField{value.Special}), nil
	}
	text := output.ReadableJSON(value.JSON)
	if !strings.ContainsAny(text, `"[{`) {
		return output.Say(data, "%s", text), nil
	}
	return output.Quote(data, text), nil
}

func (c *eval) Export(w *export.Writer) []string {
	source := strings.Join(c.Script, " ")
	if c.Stdin || c.Base64 || strings.Contains(source, "{{") || w.Root != export.TopFrame {
		return nil
	}
	return export.Await("page.evaluate(%s)", w.Text(source))
}

// initScripts are those that addinitscript added, by identifier.
type initScripts struct {
	sources map[string]string
	last    int
}

// restrictToSites wraps a flow's script so that it runs only on the flow's sites. If the script escapes by closing the block,
// the break has no label, which is a syntax error, so none of it runs.
func restrictToSites(lists []allowlist.List, script string) string {
	if len(lists) == 0 {
		return script
	}
	const declared = `.every(sites => sites.some(site => location.hostname === site.replace('*.', '') || ` +
		`site.startsWith('*.') && location.hostname.endsWith(site.slice(1))))`
	return fmt.Sprintf("if (%s%s) flow%s: {\n%s\n;break flow%[3]s }", output.Marshal(lists), declared, rand.Text(), script)
}

type addInitScript struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
	Script string `arg:"" code:""`
}

func (c *addInitScript) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	scripts := session.Extra[initScripts](env.Session)
	scripts.last++
	id := strconv.Itoa(scripts.last)
	source := restrictToSites(env.Scope.Sites(), c.Script) + "\n// " + id // keeps two identical scripts distinct
	if err := env.Session.Configure(ctx,
		func(setup *drivers.Setup) { setup.InitScripts = slices.Concat(setup.InitScripts, []string{source}) }); err != nil {
		return output.Result{}, err
	}
	if scripts.sources == nil {
		scripts.sources = map[string]string{}
	}
	scripts.sources[id] = source
	return output.Success(addInitScriptResult{Added: true, Identifier: id}, "Added as %s", id), nil
}

type removeInitScript struct {
	contract.InSession
	contract.KeepsToSites
	contract.Replayed
	ID string `arg:"" name:"id"`
}

func (c *removeInitScript) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	scripts := session.Extra[initScripts](env.Session)
	source, known := scripts.sources[c.ID]
	if !known {
		return output.Result{}, drivers.Errorf(codes.NoSuchName, "there is no such init script").Try("the number that addinitscript printed")
	}
	return output.DoneUnless(removeInitScriptResult{Removed: true, Identifier: c.ID},
		env.Configure(ctx, drivers.RemovingScripts, func(setup *drivers.Setup) {
			delete(scripts.sources, c.ID)
			setup.InitScripts = slices.DeleteFunc(slices.Clone(setup.InitScripts), func(other string) bool { return other == source })
		}))
}
