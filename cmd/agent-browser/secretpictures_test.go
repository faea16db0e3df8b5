package main_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// The page prints the secret and what is typed in red, and other text in blue, so a picture's colours say what it shows.
func TestNoPictureShowsASecret(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><body style="font: bold 60px sans-serif"><p style="color: red">%s</p>
			<input style="color: red; font: inherit"><button onclick="later.textContent = 'Shown'">Show</button>
			<p id=later style="color: blue"></p>`, planted)
	}))
	defer server.Close()
	for _, driver := range []string{"chrome", "extension", "playwright"} {
		if onlySeam(driver) {
			continue
		}
		t.Run(driver, func(t *testing.T) {
			user := userWithASecret(t, driver, server.URL)
			if _, err := user.Run("open " + server.URL + " && record start film.mp4 && reload && click button"); err != nil {
				t.Fatal(err)
			}
			if _, err := user.Run("screenshot shot.png && record stop && fill input 41117203 --report report && click button"); err != nil {
				t.Fatal(err)
			}
			kept, _ := filepath.Glob(filepath.Join(user.Home, "report", "*.jpg"))
			if len(kept) < 2 {
				t.Fatalf("the report has %v", kept)
			}
			for _, path := range append(kept, filepath.Join(user.Home, "shot.png"), filepath.Join(user.Home, "film.mp4")) {
				if red, blue := coloursOf(t, path); red || !blue {
					t.Errorf("%s: red %t, blue %t", filepath.Base(path), red, blue)
				}
			}
		})
	}
}

// coloursOf reports which colours any frame of a picture or video has.
func coloursOf(t *testing.T, path string) (red, blue bool) {
	pixels, err := exec.Command("ffmpeg", "-loglevel", "error", "-i", path,
		"-vf", "scale=320:-1", "-f", "rawvideo", "-pix_fmt", "rgb24", "-").Output()
	if err != nil {
		t.Fatal(err)
	}
	for pixel := range slices.Chunk(pixels, 3) {
		red = red || pixel[0] > 180 && pixel[1] < 90 && pixel[2] < 90
		blue = blue || pixel[2] > 180 && pixel[1] < 90 && pixel[0] < 90
	}
	return red, blue
}
