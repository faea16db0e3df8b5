// Package imagediff compares two pictures, pixel by pixel.
package imagediff

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	_ "image/jpeg"
	"image/png"
)

// a baseline may be one

// maxPixels keeps a small file that claims a vast picture from taking the daemon's memory.
const maxPixels = 200_000_000

// Comparison is how two pictures differ.
type Comparison struct {
	Different, Total int
	Resized          bool
	Sizes            [2]image.Point
	marked           *image.NRGBA
}

// Ratio is the share of the pixels that differ.
func (c Comparison) Ratio() float64 { return float64(c.Different) / float64(max(c.Total, 1)) }

// Compare counts the pixels whose colours are further apart than tolerance, where black to white is 1.
func Compare(before, after []byte, tolerance float64) (c Comparison, err error) {
	var pictures [2]*image.NRGBA
	for i, data := range [][]byte{before, after} {
		if header, _, err := image.DecodeConfig(bytes.NewReader(data)); err != nil || header.Width*header.Height > maxPixels {
			return c, errors.New("it is not a PNG or JPEG picture of a usable size")
		}
		decoded, _, err := image.Decode(bytes.NewReader(data))
		if err != nil {
			return c, err
		}
		pictures[i], c.Sizes[i] = image.NewNRGBA(decoded.Bounds()), decoded.Bounds().Size()
		draw.Draw(pictures[i], decoded.Bounds(), decoded, image.Point{}, draw.Src)
	}
	if c.Total, c.Resized = c.Sizes[1].X*c.Sizes[1].Y, c.Sizes[0] != c.Sizes[1]; c.Resized {
		c.Different = c.Total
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
			c.Different++
			copy(current, []byte{255, 0, 0})
		}
	}
	return c, nil
}

// MarkedPNG is the second picture, faded, with the differences in red.
func (c Comparison) MarkedPNG() ([]byte, error) {
	var encoded bytes.Buffer
	err := png.Encode(&encoded, c.marked)
	return encoded.Bytes(), err
}
