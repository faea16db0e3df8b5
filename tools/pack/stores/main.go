// Command stores writes the extension's archives for Chrome's and Mozilla's stores: stores FOLDER.
package main

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	"github.com/agentbrowser/agent-browser/extension"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: stores FOLDER")
	}
	if err := writeArchives(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// writeArchives packs what an installation unpacks, so that the two cannot differ.
func writeArchives(folder string) error {
	scratch, err := os.MkdirTemp("", "stores")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	home := extension.Home{Dir: scratch}
	return cmp.Or(os.MkdirAll(folder, 0o755), home.Install("", nil), home.InstallFirefox("", scratch),
		dropKey(filepath.Join(home.Folder(), "manifest.json")),
		pack(home.Folder(), filepath.Join(folder, "agent-browser-chrome.zip")),
		pack(home.FirefoxFolder(), filepath.Join(folder, "agent-browser-firefox.zip")))
}

// dropKey is for Chrome's store, which gives an extension its key and refuses a manifest that has one.
func dropKey(path string) error {
	var manifest map[string]json.RawMessage
	data, err := os.ReadFile(path)
	if err = cmp.Or(err, json.Unmarshal(data, &manifest)); err != nil {
		return err
	}
	delete(manifest, "key")
	data, err = json.MarshalIndent(manifest, "", "  ")
	return cmp.Or(err, os.WriteFile(path, data, 0o644))
}

func pack(folder, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	return cmp.Or(archive.AddFS(os.DirFS(folder)), archive.Close(), file.Close())
}
