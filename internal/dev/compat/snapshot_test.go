package compat

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

const snapshotPath = "testdata/v1.zip"

// In a snapshot, these stand for what depends on where the home folder is.
const (
	rootMark    = "/home/dev"
	historyMark = "history-of-the-logs"
)

// historyFolder returns the name that the first release gives the history of this home's logs.
func (h home) historyFolder() string {
	return fmt.Sprintf("%016x", xxhash.Sum64String(h.path(logsDir)))
}

// saveSnapshot copies the home folder, without the cache that a user may delete at any time.
func (h home) saveSnapshot() {
	h.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	h.check(fs.WalkDir(os.DirFS(h.root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == "." || strings.HasPrefix(name, "cc-canary-names-"):
			return err
		case name == ".cache":
			return fs.SkipDir
		}
		stored := strings.Replace(name, h.historyFolder(), historyMark, 1)
		if entry.IsDir() {
			_, err = w.Create(stored + "/")
			return err
		}
		file, err := w.Create(stored)
		if err == nil {
			content := relocate(h.read(h.path(name)), h.bin, rootMark+"/bin")
			_, err = file.Write([]byte(relocate(content, h.root, rootMark)))
		}
		return err
	}))
	h.check(w.Close())
	h.write(snapshotPath, archive.String())
}

func (h home) restoreSnapshot() {
	h.Helper()
	archive, err := zip.OpenReader(snapshotPath)
	h.check(err)
	defer archive.Close() //nolint:errcheck // it was only read
	h.check(fs.WalkDir(archive, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		path := h.path(filepath.FromSlash(strings.Replace(name, historyMark, h.historyFolder(), 1)))
		if entry.IsDir() {
			return os.MkdirAll(path, 0o755)
		}
		data, err := fs.ReadFile(archive, name)
		h.write(path, relocate(string(data), rootMark, h.root))
		return err
	}))
}

// relocate changes the paths in a text file, and leaves any other as it is.
func relocate(content, from, to string) string {
	if !utf8.ValidString(content) || strings.Contains(content, "\x00") {
		return content
	}
	return strings.ReplaceAll(content, from, to)
}
