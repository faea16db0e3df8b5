package look

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/act"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/view"
	"github.com/agentbrowser/agent-browser/interp/internal/page/markdown"
	"github.com/agentbrowser/agent-browser/interp/internal/page/pdftext"
	"github.com/agentbrowser/agent-browser/interp/internal/page/webfetch"
)

func readCommands() cli.Table {
	return cli.Table{{
		Name: "read", Command: &read{}, Effects: cli.Effects(cli.Read),
		Summary:  "Print the page's main content as Markdown, or a PDF's text",
		Details:  "With a URL it fetches without a browser or cookies, and prefers a site's own Markdown.",
		Examples: []string{"read", "read --outline", "read --filter pricing", "read example.com"},
	}}
}

type read struct {
	contract.KeepsToSites
	URL       string `arg:"" optional:"" url:""`
	Outline   bool   `help:"Only the headings"`
	Filter    string `placeholder:"TEXT" help:"Only the sections or headings that mention this"`
	All       bool   `help:"Also the navigation, sidebars and footer"`
	URLs      bool   `name:"urls" short:"u" help:"With --brief: keep the addresses of links"`
	Raw       bool   `help:"The HTML or response as it is"`
	RequireMD bool   `name:"require-md" help:"Fail unless the site answers with Markdown"`
	LLMs      string `name:"llms" enum:",index,full" default:"" placeholder:"index|full" help:"The site's nearest llms.txt or llms-full.txt"`
}

func (c *read) Traits() contract.Traits {
	if c.URL != "" {
		return contract.Offline{}.Traits()
	}
	return contract.Reading{}.Traits()
}

func (c *read) Validate() error {
	if shapesMarkdown := c.Outline || c.Filter != "" || c.All; c.Raw && shapesMarkdown {
		return errors.New("--raw cannot go with --outline, --filter or --all")
	}
	return nil
}

func (c *read) fetches() bool { return c.URL != "" || c.RequireMD || c.LLMs != "" }

var _ contract.Effectful = (*read)(nil)

func (c *read) MoreEffects() []cli.Effect { return cli.EffectIf(c.fetches(), cli.Navigate) }

func (c *read) Run(ctx context.Context, env *contract.Env) (result output.Result, err error) {
	var page webfetch.Document
	asked := c.URL
	if asked == "" {
		asked = env.Tab.URL()
	}
	if c.fetches() {
		page, err = webfetch.Fetch(ctx, env, webfetch.Request{URL: asked, Raw: c.Raw, RequireMarkdown: c.RequireMD, LLMs: c.LLMs})
	} else {
		page, err = renderedPage(ctx, env)
	}
	if err != nil {
		return result, err
	}

	content := page.Body
	if page.IsHTML && !c.Raw {
		options := markdown.Options{Whole: c.All, NoAddresses: env.Viewer().Form().Brief && !c.URLs, Hide: env.Redactor.Redact}
		if content, err = markdown.FromHTML(strings.NewReader(content), page.URL, options); err != nil {
			return result, err
		}
	}
	switch {
	case c.Outline:
		content, page.Source = markdown.Outline(content, c.Filter), page.Source+"-outline"
	case c.Filter != "" && c.LLMs == "index":
		lines := slices.DeleteFunc(strings.Split(content, "\n"), func(line string) bool {
			return !strings.Contains(strings.ToLower(line), strings.ToLower(c.Filter))
		})
		content = strings.Join(lines, "\n")
	case c.Filter != "":
		content = markdown.Filter(content, c.Filter)
	}
	data := readResult{Content: content, ContentType: page.ContentType, URL: asked, FinalURL: page.URL.String(),
		Source: page.Source, Status: page.Status}
	if result = output.Quote(data, content); content == "" && c.URL != "" {
		result = output.Say(data, "(nothing; try --all, or open URL && read, which runs the page's scripts)")
	} else if content == "" {
		result = output.Say(data, "(nothing; try read --all, or snapshot)")
	}
	if result.Origin = page.URL.String(); !c.fetches() && page.IsHTML {
		result = view.WithGaps(result, env.Viewer().PageGaps(act.Gaps(ctx, env.Tab.Frame())), true)
	}
	return result, nil
}

func renderedPage(ctx context.Context, env *contract.Env) (webfetch.Document, error) {
	var html, contentType string
	err := env.Retry(ctx, func() (err error) {
		html, contentType, err = act.VisibleHTML(ctx, env.Tab.Frame())
		return err
	})
	address, invalid := url.Parse(env.Tab.URL())
	if invalid != nil {
		address = &url.URL{}
	}
	if err == nil && contentType == "application/pdf" {
		file, err := inpage.ShownPDF.Call(ctx, env.Tab.Frame(), inpage.ShownFile{Limit: act.MaxPDF})
		if err == nil && file != nil {
			html, err = pdftext.Read(ctx, file.Data, env.Settings.DataDir("cache"))
		}
		return webfetch.Document{Body: html, ContentType: contentType, URL: address, Source: "pdf"}, err
	}
	return webfetch.Document{Body: html, ContentType: contentType, URL: address, Source: "active-tab-html", IsHTML: true}, err
}
