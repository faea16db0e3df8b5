package inpage

import "encoding/json"

// Requests and audits: diagnostics.js.
var (
	Resend      = Function[Resending, Resent]{"resend"}
	AuditFrame  = Function[AuditScope, AuditPart]{"auditFrame"}
	FinishAudit = Function[AuditParts, json.RawMessage]{"finishAudit"}
)

type (
	// Resending is a request. Cookies says that they go even to another origin.
	Resending struct {
		Address string            `json:"address"`
		Method  string            `json:"method"`
		Headers map[string]string `json:"headers"`
		Body    string            `json:"body"`
		Cookies bool              `json:"cookies"`
	}
	// Resent is its response, or why there is none.
	Resent struct {
		Status                 int
		Address, Body, Failure string
		Headers                map[string]string
	}
	// AuditScope has a context of axe-core's: a selector, or what the frame around has handed down.
	AuditScope struct {
		Scope any      `json:"scope"`
		Tags  []string `json:"tags"`
	}
	// AuditPart is one frame's share of an audit.
	AuditPart struct {
		Part    json.RawMessage
		Failure string
		Frames  []struct {
			Pinned
			Scope any
		}
	}
	// AuditParts are those of all frames, in document order.
	AuditParts struct {
		Parts []json.RawMessage `json:"parts"`
		Tags  []string          `json:"tags"`
	}
)
