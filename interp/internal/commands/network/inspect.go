package network

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/glob"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/logs"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/debugger"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
)

func inspectCommands() cli.Table {
	return cli.Table{
		{Name: "network initiator", Command: &showInitiator{}, Effects: cli.Effects(cli.Eval),
			Summary: "Print the calls that made a request, through source maps", Examples: []string{"network initiator 1234.5"}},
		{Name: "network messages", Command: &listMessages{}, Effects: cli.Effects(cli.Read),
			Summary: "List the last messages of WebSockets and event streams", Examples: []string{"network messages --grep price"}},
		{Name: "network replay", Command: &replay{}, Effects: cli.Effects(cli.Eval),
			Summary:  "Send a request again from the current page, with edits, or print it as a program",
			Details:  "The browser sends it, so with its cookies and TLS, and under the page's CORS rules.",
			Examples: []string{"network replay 1234.5 --header 'Accept: text/csv'", "network replay 1234.5 --as python"}},
	}
}

type requestID struct {
	ID string `arg:"" name:"id" help:"From network requests"`
}

type showInitiator struct {
	contract.InSession
	requestID
}

func (c *showInitiator) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	if err := env.Need(drivers.Debugging); err != nil {
		return output.Result{}, err
	}
	e, err := requests.Find(env, c.ID)
	if err != nil {
		return output.Result{}, err
	}
	places, lines := []debugger.Place{}, []string{}
	for _, site := range e.Initiator {
		place := debugger.Locate(ctx, env, site)
		places, lines = append(places, place), append(lines, place.WithCode())
	}
	return output.Listing(stackField{places}, lines, "no script or document made it; it was a navigation, or the browser's own"), nil
}

func framesOf(e logs.Exchange, masking requests.Masking) []socketFrame {
	frames := []socketFrame{}
	for _, frame := range e.Frames {
		direction := "received"
		if frame.Sent {
			direction = "sent"
		}
		frames = append(frames, socketFrame{Direction: direction, Data: masking.Text(frame.Data)})
	}
	return frames
}

type listMessages struct {
	contract.InSession
	contract.KeepsToSites
	Filter string `placeholder:"GLOB" help:"Only URLs that match"`
	Grep   string `placeholder:"TEXT" help:"Only messages with this text"`
	Last   uint8  `default:"20" placeholder:"N" help:"So many of each connection (default 20; 200 are kept)"`
	requests.Masking
}

func (c *listMessages) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	messages, lines := []streamMessage{}, []string{}
	for _, e := range requests.All(env, false) {
		frames := slices.DeleteFunc(framesOf(e, c.Masking), func(frame socketFrame) bool {
			return !strings.Contains(strings.ToLower(env.Redactor.Redact(frame.Data)), strings.ToLower(c.Grep))
		})
		if e = c.Exchange(e); len(frames) == 0 || !glob.Compile(c.Filter).MatchString(e.URL) {
			continue
		}
		lines = append(lines, requests.Line(env, e))
		if earlier := len(frames) - int(c.Last); earlier > 0 {
			frames, lines = frames[earlier:], append(lines, fmt.Sprintf("  … %d earlier", earlier))
		}
		for _, frame := range frames {
			messages = append(messages, streamMessage{e.ID, frame})
			lines = append(lines, fmt.Sprintf("  %s: %s", frame.Direction, shorten.To(env.Redactor.Redact(frame.Data), 300)))
		}
	}
	return output.Listing(streamField{messages}, lines, "no messages"), nil
}
