package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/goccy/go-json"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/canary/browser"
	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/report/html"
	"cc-canary/internal/canary/report/markdown"
)

// A format is a kind of report, and its file's extension.
type format string

const (
	formatMarkdown format = "md"
	formatHTML     format = "html"
	formatJSON     format = "json"
)

// formatOf returns the format that was given, or else the one that out implies.
func formatOf(given *format, out string) format {
	if given != nil {
		return *given
	}
	switch strings.ToLower(filepath.Ext(out)) {
	case ".html", ".htm":
		return formatHTML
	case ".json":
		return formatJSON
	}
	return formatMarkdown
}

// render lays a document out as Markdown or as a page.
func render(doc *document.Document, kind format, lang *catalog.Language) ([]byte, error) {
	layOut := markdown.Render
	if kind == formatHTML {
		layOut = html.Render
	}
	var rendered bytes.Buffer
	err := layOut(&rendered, doc, lang)
	if err != nil {
		return nil, fmt.Errorf("can't render the report: %w", err)
	}
	return rendered.Bytes(), nil
}

// save writes a report and returns its absolute path.
func save(out, stem string, kind format, data []byte) (string, error) {
	path, err := saveFile(out, stem, "."+string(kind), data, 0o644)
	if err != nil {
		return "", fmt.Errorf("can't write the report to %s: %w; choose another place with --out", path, cause(err))
	}
	return path, nil
}

// saveFile writes the file that the user named, and returns its absolute path. If they
// named none, or a folder, it is the first of stem.ext, stem-2.ext and so on that is
// free. A folder that ends in a slash need not exist yet.
func saveFile(named, stem, ext string, data []byte, perm fs.FileMode) (string, error) {
	place := kong.ExpandPath(cmp.Or(named, "."))
	if named != "" && os.IsPathSeparator(named[len(named)-1]) {
		err := os.MkdirAll(place, 0o777)
		if err != nil {
			return place, err
		}
	}
	info, err := os.Stat(place)
	if err != nil || !info.IsDir() {
		return place, atomicfile.WriteThrough(place, data, perm)
	}
	path := filepath.Join(place, stem+ext)
	for n := 2; ; n++ {
		// Claiming the name first keeps two runs at once from sharing it.
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		if errors.Is(err, fs.ErrExist) {
			path = filepath.Join(place, fmt.Sprintf("%s-%d%s", stem, n, ext))
			continue
		}
		if err != nil {
			return place, err
		}
		err = cmp.Or(f.Close(), atomicfile.Write(path, data, perm))
		if err != nil {
			_ = os.Remove(path) // it is empty, and the first error is the one to tell
		}
		return path, err
	}
}

// cause strips the operation and path from an error whose message gives them.
func cause(err error) error {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if ok {
		return pathErr.Err
	}
	return err
}

// open shows a page in the browser. The report is saved, so failing to is no error.
func open(e *env, path string, lang *catalog.Language) {
	err := browser.Open(path, e.getenv)
	if err != nil {
		fmt.Fprintln(e.stdout, lang.Say(catalog.New("brief.not_opened", "reason", err.Error(), "path", path)))
	}
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // A command is to be read, && and all.
	return encoder.Encode(value)
}
