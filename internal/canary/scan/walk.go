package scan

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/history"
)

// A file is one log file, and what has been made of it.
type file struct {
	history.Source

	path string
	log  *history.Log // nil until it is read or found in a history
	err  error
}

// A walker lists log files. It follows links, and lists nothing twice.
type walker struct {
	seen     map[string]bool // folders, by their physical path
	problems []Problem
}

// list returns the logs in a folder, at any depth, or the log that root is.
func (w *walker) list(root string) []*file {
	info, err := os.Stat(root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		w.problems = append(w.problems, Problem{root, reason(err)})
		return nil
	case !info.IsDir():
		return appendLog(nil, root, filepath.Base(root))
	}
	return w.walk(nil, root, history.Physical(root), "")
}

// walk appends the logs in dir, which is really at place, and is called name
// below its root.
func (w *walker) walk(files []*file, dir, place, name string) []*file {
	if w.seen[place] {
		return files
	}
	w.seen[place] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.problems = append(w.problems, Problem{dir, reason(err)})
	}
	var links []fs.DirEntry
	for _, e := range entries {
		path := dir + string(filepath.Separator) + e.Name()
		switch {
		case e.IsDir():
			files = w.walk(files, path, filepath.Join(place, e.Name()), name+e.Name()+"/")
		case e.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // Windows's junctions are irregular.
			links = append(links, e)
		default:
			files = appendLog(files, path, name+e.Name())
		}
	}
	// Links come last, so that a folder beside a link to it keeps its own name.
	for _, e := range links {
		path := filepath.Join(dir, e.Name())
		switch info, err := os.Stat(path); {
		case err != nil:
			w.problems = append(w.problems, Problem{path, "a link that leads nowhere"})
		case info.IsDir():
			files = w.walk(files, path, history.Physical(path), name+e.Name()+"/")
		default:
			files = appendLog(files, path, name+e.Name())
		}
	}
	return files
}

func appendLog(files []*file, path, name string) []*file {
	if !strings.EqualFold(filepath.Ext(name), ".jsonl") {
		return files
	}
	return append(files, &file{path: path, Source: history.Source{Key: xxhash.Sum64String(name)}})
}

func (f *file) stat() {
	info, err := os.Stat(f.path)
	switch {
	case err != nil:
		f.err = err
	case !info.Mode().IsRegular():
		f.err = errors.New("not a regular file") // Opening a pipe would hang.
	default:
		f.Size, f.Modified = info.Size(), info.ModTime().UnixNano()
	}
}

// reason is an error's text without the path, which a Problem has already.
func reason(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}
