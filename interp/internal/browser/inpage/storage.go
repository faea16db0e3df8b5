package inpage

import (
	"context"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/state"
)

// StorageRequest changes the "local" or "session" area of a frame's web storage, or with neither Clear nor Set only reads it.
type StorageRequest struct {
	Area  string       `json:"area"`
	Clear bool         `json:"clear"`
	Set   []state.Item `json:"set"`
}

// Storage is what an area holds.
type Storage struct{ Items []state.Item }

// WebStorage calls the function of that name in storage.js. A page without storage gives nil.
func WebStorage(ctx context.Context, frame drivers.Frame, request StorageRequest) (held *Storage, err error) {
	err = frame.Call(ctx, "webStorage", request, &held)
	return held, err
}
