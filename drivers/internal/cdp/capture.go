package cdp

import (
	"context"
	"encoding/base64"
	"encoding/json"

	"github.com/agentbrowser/agent-browser/drivers"
)

// Screenshot implements drivers.Page.
func (p *Page) Screenshot(ctx context.Context, shot drivers.Shot) ([]byte, error) {
	params := Params{"format": "png", "optimizeForSpeed": true, "captureBeyondViewport": shot.BeyondViewport}
	if shot.JPEG {
		params["format"], params["quality"] = "jpeg", shot.Quality
	}
	if clip := shot.Clip; clip != nil {
		params["clip"] = Params{"x": clip.X, "y": clip.Y, "width": clip.Width, "height": clip.Height, "scale": 1}
	}
	var image struct{ Data []byte }
	err := p.Call(ctx, "Page.captureScreenshot", params, &image)
	return image.Data, err
}

// PDF implements drivers.DevToolsPage.
func (p *Page) PDF(ctx context.Context) ([]byte, error) {
	var document struct{ Data []byte }
	err := p.Call(ctx, "Page.printToPDF", Params{"printBackground": true, "preferCSSPageSize": true}, &document)
	return document.Data, err
}

// CDP implements drivers.DevToolsPage.
func (p *Page) CDP(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	result := json.RawMessage("{}")
	err := p.Call(ctx, method, params, &result)
	return result, err
}

// Profile implements drivers.DevToolsPage.
func (p *Page) Profile(ctx context.Context, categories []string) (func(context.Context) ([]byte, error), error) {
	params := Params{"transferMode": "ReturnAsStream", "traceConfig": Params{"includedCategories": categories}}
	return p.stopProfile, p.Call(ctx, "Tracing.start", params, nil)
}

func (p *Page) stopProfile(ctx context.Context) ([]byte, error) {
	streams := make(chan string, 1)
	defer p.listen("Tracing.tracingComplete", func(_ string, params []byte) {
		streams <- Decode[struct{ Stream string }](params).Stream
	})()
	if err := p.Call(ctx, "Tracing.end", nil, nil); err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case stream := <-streams:
		return p.readStream(ctx, stream)
	}
}

func (p *Page) readStream(ctx context.Context, stream string) (data []byte, err error) {
	defer p.conn.Send(p.session, "IO.close", Params{"handle": stream})
	for err == nil {
		var chunk struct {
			Data               string
			Base64Encoded, EOF bool
		}
		err = p.Call(ctx, "IO.read", Params{"handle": stream, "size": 4 << 20}, &chunk)
		if chunk.Base64Encoded {
			data, err = base64.StdEncoding.AppendDecode(data, []byte(chunk.Data))
		} else {
			data = append(data, chunk.Data...)
		}
		if chunk.EOF {
			break
		}
	}
	return data, err
}

// Screencast implements drivers.DevToolsPage.
func (p *Page) Screencast(ctx context.Context, frame func([]byte)) (func(), error) {
	cast := func(to func([]byte)) {
		p.mu.Lock()
		p.casting = to
		p.mu.Unlock()
		p.conn.Send(p.session, "Page.stopScreencast", nil)
	}
	stop := func() {
		if cast(nil); p.KeepPainting {
			p.startThumbnailCast()
		}
	}
	cast(frame)
	return stop, p.Call(ctx, "Page.startScreencast", Params{"format": "jpeg", "quality": 85}, nil)
}

// startThumbnailCast keeps a hidden tab painting; without frames, input is acknowledged but never lands.
func (p *Page) startThumbnailCast() *Reply {
	return p.conn.Send(p.session, "Page.startScreencast", Params{"format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 30})
}

func (p *Page) castFrame(params []byte) {
	frame := Decode[struct {
		Data      []byte
		SessionID int
	}](params)
	p.conn.Send(p.session, "Page.screencastFrameAck", Params{"sessionId": frame.SessionID})
	p.mu.Lock()
	casting := p.casting
	p.mu.Unlock()
	if casting != nil {
		casting(frame.Data)
	}
}
