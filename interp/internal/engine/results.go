package engine

import "github.com/agentbrowser/agent-browser/interp/internal/contract"

// These are the JSON that steps print. A released field may not be removed or renamed.

type openedTabField struct {
	OpenedTab string `json:"openedTab"`
}

type tabClosedField struct {
	TabClosed string `json:"tabClosed"`
}

type navigatedField struct {
	Navigated bool `json:"navigated"`
}

type urlField struct {
	URL string `json:"url"`
}

type statusField struct {
	Status int `json:"status"`
}

type alertsField struct {
	Alerts []string `json:"alerts"`
}

type downloadField struct {
	Download string `json:"download"`
}

type openedDialog struct {
	Message string `json:"message"`
	Type    string `json:"type"`
}

type dialogOpenedResult struct {
	Dialog       openedDialog `json:"dialog"`
	DialogOpened bool         `json:"dialogOpened"`
}

type snapshotField struct {
	Snapshot string `json:"snapshot"`
}

type changesField struct {
	Changes string `json:"changes"`
}

type settledField struct {
	Settled bool `json:"settled"`
}

type confirmationNeeded struct {
	Action               string                  `json:"action"`
	ConfirmationID       string                  `json:"confirmation_id"`
	ConfirmationRequired bool                    `json:"confirmation_required"`
	Requests             []contract.ShownRequest `json:"requests,omitempty"`
}

type stoppedWritesField struct {
	StoppedWrites []string `json:"stoppedWrites"`
}

type deniedResult struct {
	Action string `json:"action"`
	Denied bool   `json:"denied"`
}

type confirmedField struct {
	Confirmed bool `json:"confirmed"`
}

type warningField struct {
	Warning string `json:"warning"`
}

type noChangeField struct {
	NoChange bool `json:"noChange"`
}

type printedField struct {
	Printed bool `json:"printed"`
}
