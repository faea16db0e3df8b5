package network

import "github.com/agentbrowser/agent-browser/interp/internal/inspect/debugger"

// These are the JSON that the commands print. A released field may not be removed or renamed.

type viewportResult struct {
	Device            string  `json:"device,omitzero"`
	DeviceScaleFactor float64 `json:"deviceScaleFactor"`
	Height            int     `json:"height"`
	Mobile            bool    `json:"mobile"`
	Width             int     `json:"width"`
}

// exchange is a request and, once that has come, its response.
type exchange struct {
	Failure string            `json:"failure,omitzero"`
	Headers map[string]string `json:"headers"`
	Method  string            `json:"method"`
	*response
	PostData     string `json:"postData,omitzero"`
	RequestID    string `json:"requestId"`
	ResourceType string `json:"resourceType"`
	Timestamp    int64  `json:"timestamp"`
	DurationMs   int    `json:"durationMs"`
	Size         int    `json:"size"`
	URL          string `json:"url"`
}

type response struct {
	MimeType        string            `json:"mimeType"`
	ResponseHeaders map[string]string `json:"responseHeaders"`
	Status          int               `json:"status"`
}

// exchangeDetail is all that is known of one. ResponseBody is text, or bytes with Base64Encoded.
type exchangeDetail struct {
	exchange
	Base64Encoded bool          `json:"base64Encoded,omitzero"`
	Curl          string        `json:"curl,omitzero"`
	Frames        []socketFrame `json:"frames,omitzero"`
	ResponseBody  any           `json:"responseBody,omitzero"`
}

type socketFrame struct {
	Data      string `json:"data"`
	Direction string `json:"direction"`
}

type blockedHost struct {
	Count int    `json:"count"`
	Host  string `json:"host"`
}

type setPositionResult struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

type offlineField struct {
	Offline bool `json:"offline"`
}

type setField struct {
	Set bool `json:"set"`
}

type startedField struct {
	Started bool `json:"started"`
}

type requestCountField struct {
	RequestCount int `json:"requestCount"`
}

type clearedField struct {
	Cleared bool `json:"cleared"`
}

type requestsField struct {
	Requests []exchange `json:"requests"`
}

type routedField struct {
	Routed string `json:"routed"`
}

type unroutedField struct {
	Unrouted string `json:"unrouted"`
}

type blockedField struct {
	Blocked []blockedHost `json:"blocked"`
}

type streamMessage struct {
	RequestID string `json:"requestId"`
	socketFrame
}

type streamField struct {
	Messages []streamMessage `json:"messages"`
}

type stackField struct {
	Stack []debugger.Place `json:"stack"`
}

type replayResult struct {
	Status  int               `json:"status"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

type programField struct {
	Program string `json:"program"`
}

type differencesField struct {
	Differences []string `json:"differences"`
}

type matchesField struct {
	Matches int `json:"matches"`
}

type allowedResult struct {
	Allowed string `json:"allowed"`
	Always  bool   `json:"always"`
}
