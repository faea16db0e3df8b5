package cdp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"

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
	if strings.HasPrefix(method, "Emulation.") {
		p.hasRawEmulation.Store(true)
	}
	result := json.RawMessage("{}")
	err := p.Call(ctx, method, params, &result)
	return result, err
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
