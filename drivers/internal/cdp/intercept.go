package cdp

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/routing"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
)

// interception returns the parameters of Fetch.enable, or nil when no request needs to pause.
func (p *Page) interception(setup drivers.Setup) Params {
	var patterns []Params
	switch options := p.group.options; {
	case p.scratch || routing.SeesAll(options, setup):
		patterns = []Params{{"urlPattern": "*"}}
	case options.Admit != nil:
		// The proxy would stop these too, but its refusal would replace the page with an error page.
		patterns = []Params{{"resourceType": "Document"}}
	}
	if p.group.AvoidsPDFViewer && !p.scratch {
		patterns = append(patterns, Params{"resourceType": "Document", "requestStage": "Response"})
	}
	if patterns == nil {
		return nil
	}
	return Params{"patterns": patterns, "handleAuthRequests": setup.Credentials != nil}
}

// pdfPlaceholder is shown in place of the viewer. The page script knows it by its meta element, and fetches the file.
const pdfPlaceholder = `<!doctype html><meta name="agent-browser-pdf"><title>PDF</title><a href="" download>Save this PDF</a>`

type header struct{ Name, Value string }

func isShownPDF(headers []header) bool {
	has := func(name, start string) bool {
		return slices.ContainsFunc(headers, func(h header) bool {
			return strings.EqualFold(h.Name, name) && strings.HasPrefix(strings.ToLower(h.Value), start)
		})
	}
	return has("Content-Type", "application/pdf") && !has("Content-Disposition", "attachment")
}

func (p *Page) handleFetch(session, method string, params []byte) {
	paused := wire.Decode[struct {
		RequestID, NetworkID, FrameID, ResourceType string
		Request                                     pausedRequest
		ResponseStatusCode                          int
		ResponseErrorReason                         string
		ResponseHeaders                             []header
		AuthChallenge                               struct{ Source, Origin string }
	}](params)
	setup := p.group.currentSetup()
	answer := func(method string, with Params) {
		with["requestId"] = paused.RequestID
		p.conn.Send(session, method, with)
	}

	if method == "Fetch.authRequired" {
		response := Params{"response": "CancelAuth"}
		p.mu.Lock()
		repeated := p.challenged == paused.RequestID
		p.challenged = paused.RequestID
		p.mu.Unlock()
		isFirstSiteChallenge := !repeated && paused.AuthChallenge.Source != "Proxy"
		if login := setup.Credentials; login != nil && isFirstSiteChallenge && setup.LogsInAt(paused.AuthChallenge.Origin) {
			response = Params{"response": "ProvideCredentials", "username": login.Username, "password": login.Password}
		}
		answer("Fetch.continueWithAuth", Params{"authChallengeResponse": response})
		return
	}

	if paused.ResponseStatusCode == http.StatusOK && isShownPDF(paused.ResponseHeaders) {
		headers := headerList(map[string]string{"Content-Type": "text/html", "Cache-Control": "no-store"})
		answer("Fetch.fulfillRequest", Params{"responseCode": http.StatusOK, "responseHeaders": headers, "body": []byte(pdfPlaceholder)})
		return
	} else if paused.ResponseStatusCode > 0 || paused.ResponseErrorReason != "" {
		answer("Fetch.continueRequest", Params{})
		return
	}

	apply := func(decision routing.Decision) {
		transport := transportFor(setup, paused.Request.URL)
		switch {
		case decision.Action == routing.Block:
			answer("Fetch.failRequest", Params{"errorReason": "Aborted"})
		case decision.Action == routing.Fail:
			answer("Fetch.failRequest", Params{"errorReason": "Failed"})
		case decision.Action == routing.Fulfil:
			answer("Fetch.fulfillRequest", Params{"responseCode": cmp.Or(decision.Status, http.StatusOK),
				"responseHeaders": headerList(decision.Headers), "body": []byte(decision.Body)})
		case transport != nil:
			go func() { answer(relay(transport, paused.Request, decision.Headers)) }()
		case decision.Headers != nil:
			answer("Fetch.continueRequest", Params{"headers": headerList(decision.Headers)})
		default:
			answer("Fetch.continueRequest", Params{})
		}
	}
	if p.scratch {
		apply(routing.Blank())
		return
	}
	request := drivers.Outgoing{Page: p, TopLevel: paused.ResourceType == "Document" && p.isMain(paused.FrameID),
		Request: drivers.Request{ID: paused.NetworkID, FrameID: paused.FrameID, Method: paused.Request.Method, URL: paused.Request.URL,
			ResourceType: paused.ResourceType, Headers: paused.Request.Headers}}
	request.Body, request.PartlyKnown = paused.Request.body()
	if p.isServiceWorker(session) {
		request.Page, request.Worker = nil, true
	}
	routing.Decide(p.group.options, setup, request, apply)
}

// pausedRequest is a request as the Fetch domain gives it.
type pausedRequest struct {
	URL, Method     string
	Headers         map[string]string
	HasPostData     bool
	PostDataEntries []struct{ Bytes []byte }
}

// body joins the parts that the browser reports. hasGaps says that it left some out, as it does those from a file or a stream.
func (r pausedRequest) body() (body string, hasGaps bool) {
	var joined strings.Builder
	for _, entry := range r.PostDataEntries {
		joined.Write(entry.Bytes)
		hasGaps = hasGaps || entry.Bytes == nil
	}
	isWithheld := r.HasPostData && r.PostDataEntries == nil
	return joined.String(), hasGaps || isWithheld
}

func headerList(headers map[string]string) []Params {
	list := make([]Params, 0, len(headers))
	for name, value := range headers {
		list = append(list, Params{"name": name, "value": value})
	}
	return list
}
