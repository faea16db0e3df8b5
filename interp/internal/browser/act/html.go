package act

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
)

// frameTimeout keeps one stuck frame from costing the whole page.
const frameTimeout = 5 * time.Second

// VisibleHTML returns a frame's document without what is hidden, and with the content of its large frames.
func VisibleHTML(ctx context.Context, frame *session.Frame) (html, contentType string, err error) {
	return visibleHTML(ctx, frame, false)
}

func visibleHTML(ctx context.Context, frame *session.Frame, nested bool) (html, contentType string, err error) {
	page, err := inpage.VisibleHTML.Call(ctx, frame, inpage.Nesting{Nested: nested})
	if err != nil {
		return "", "", err
	}
	var contents []string
	for _, key := range page.Frames {
		owner := pinnedIn(frame, inpage.Pinned{Key: key, Document: page.Document})
		contents = append(contents, fmt.Sprintf("<!--frame %d-->", key), framedHTML(ctx, owner))
	}
	return strings.NewReplacer(contents...).Replace(page.HTML), page.ContentType, nil
}

func framedHTML(ctx context.Context, owner inFrame) string {
	ctx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	var html string
	frame, err := enter(ctx, owner)
	if err == nil {
		html, _, err = visibleHTML(ctx, frame, true)
	}
	if drivers.CodeOf(err) == codes.NavigationFailed {
		return "[frame: failed to load]"
	} else if err != nil {
		return "[frame: unreadable]"
	}
	return html
}
