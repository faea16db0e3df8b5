package commands

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	_ "image/jpeg"
	"image/png"

	"github.com/agentbrowser/agent-browser/interp/internal/output"
)

// a baseline may be one

// maxPixels keeps a small file that claims a vast picture from taking the daemon's memory.
const maxPixels = 200_000_000

// comparison is how two pictures differ. marked is the second, faded, with the differences in red.
type comparison struct {
	different, total int
	resized          bool
	sizes            [2]image.Point
	marked           *image.NRGBA
}

func (c comparison) ratio() float64 { return float64(c.different) / float64(max(c.total, 1)) }

// comparePictures counts the pixels whose colours are further apart than tolerance, where black to white is 1.
func comparePictures(before, after []byte, tolerance float64) (c comparison, err error) {
	var pictures [2]*image.NRGBA
	for i, data := range [][]byte{before, after} {
		if header, _, err := image.DecodeConfig(bytes.NewReader(data)); err != nil || header.Width*header.Height > maxPixels {
			return c, errors.New("it is not a PNG or JPEG picture of a usable size")
		}
		decoded, _, err := image.Decode(bytes.NewReader(data))
		if err != nil {
			return c, err
		}
		pictures[i], c.sizes[i] = image.NewNRGBA(decoded.Bounds()), decoded.Bounds().Size()
		draw.Draw(pictures[i], decoded.Bounds(), decoded, image.Point{}, draw.Src)
	}
	if c.total, c.resized = c.sizes[1].X*c.sizes[1].Y, c.sizes[0] != c.sizes[1]; c.resized {
		c.different = c.total
		return c, nil
	}
	c.marked = pictures[1]
	for at := 0; at < len(c.marked.Pix); at += 4 {
		old, current, squares := pictures[0].Pix[at:at+3], c.marked.Pix[at:at+3], 0
		for i := range current {
			squares += (int(old[i]) - int(current[i])) * (int(old[i]) - int(current[i]))
			current[i] = 191 + current[i]/4
		}
		if float64(squares) > tolerance*tolerance*3*255*255 {
			c.different++
			copy(current, []byte{255, 0, 0})
		}
	}
	return c, nil
}

func (c comparison) markedPNG() ([]byte, error) {
	var encoded bytes.Buffer
	err := png.Encode(&encoded, c.marked)
	return encoded.Bytes(), err
}

func (c comparison) result() output.Result {
	data := fields{"match": c.different == 0, "differentPixels": c.different, "totalPixels": c.total,
		"mismatchPercentage": 100 * c.ratio(), "diffPath": nil, "dimensionMismatch": nil}
	if c.resized {
		size := func(p image.Point) fields { return fields{"width": p.X, "height": p.Y} }
		data["dimensionMismatch"] = fields{"expected": size(c.sizes[0]), "actual": size(c.sizes[1])}
		return output.Say(data, "The sizes differ: %v and %v", c.sizes[0], c.sizes[1])
	}
	return output.Say(data, "%d of %d pixels differ (%.2f%%)", c.different, c.total, 100*c.ratio())
}
