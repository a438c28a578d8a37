package logdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Why something that looks like a log, or may lead to some, can't be read.
var (
	ErrNotRegular = errors.New("not a regular file") // Opening a pipe would hang.
	ErrBrokenLink = errors.New("a link that leads nowhere")
)

// A File is a log file as it was when it was listed.
type File struct {
	Size     int64
	Modified int64  // in nanoseconds since 1970
	Inode    uint64 // 0 on a system without them
	Err      error  // why the above are unknown

	folder *folder
	base   string
}

type folder struct {
	path string // with a separator at its end
	name string // below the root, with a slash at its end; empty for the root
}

// Path returns where the file is.
func (f *File) Path() string { return f.folder.path + f.base }

// Name returns the file's path below its root, with forward slashes.
func (f *File) Name() string { return f.folder.name + f.base }

// AppendName appends [File.Name] to a buffer.
func (f *File) AppendName(buffer []byte) []byte {
	return append(append(buffer, f.folder.name...), f.base...)
}

// Compressed reports whether the file must be unpacked to be read.
func (f *File) Compressed() bool { return Compression(f.base) != "" }

// Subagent reports whether the file is named as the client names a subagent's log.
func (f *File) Subagent() bool { return strings.HasPrefix(f.base, "agent-") }

// A Finder lists log files. It follows links, and lists no folder twice, even
// under different roots. Its zero value is ready for use.
type Finder struct {
	// Problems holds the folders and links that could not be searched.
	Problems []*fs.PathError

	seen map[string]bool // folders, by their physical path
}

// A search is the listing of one root.
type search struct {
	*Finder

	within  string // what a folder's name must contain for its files to be logs
	batches [][]File
	stats   errgroup.Group
}

// Find returns the logs in a folder, at any depth, or the log that root is. The
// order is the same every time. A root that does not exist has none.
func (f *Finder) Find(root string) []File {
	info, err := os.Stat(root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		f.note(root, err)
		return nil
	case !info.IsDir() && !isLog(root):
		return nil
	case !info.IsDir():
		dir, base := filepath.Split(root)
		file := File{folder: &folder{path: dir}, base: base}
		file.statPath()
		return []File{file}
	}
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	s := search{Finder: f}
	if filepath.Base(root) == desktopFolder {
		s.within = ".claude/projects/"
	}
	s.stats.SetLimit(2 * runtime.GOMAXPROCS(0))
	s.walk(root, Physical(root), "")
	_ = s.stats.Wait() // Each file has its own error.
	return slices.Concat(s.batches...)
}

// walk lists the logs in dir, which is really at place, and is called name below
// its root.
func (s *search) walk(dir, place, name string) {
	if s.seen[place] {
		return
	}
	s.seen[place] = true
	open, err := os.Open(dir)
	if err != nil {
		s.note(dir, err)
		return
	}
	entries, err := open.ReadDir(-1)
	if err != nil {
		s.note(dir, err)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })

	here := &folder{path: strings.TrimSuffix(dir, separator) + separator, name: name}
	bases, folders, links := s.classify(here, entries)
	if !strings.Contains(name, s.within) {
		bases = nil
	}
	s.add(open, here, bases)
	for _, base := range folders {
		s.walk(here.path+base, filepath.Join(place, base), name+base+"/")
	}
	// Links come last, so that a folder beside a link to it keeps its own name.
	for _, base := range links {
		s.walk(here.path+base, Physical(here.path+base), name+base+"/")
	}
}

const separator = string(filepath.Separator)

// classify returns the names of a folder's logs, its folders, and its links to folders.
func (s *search) classify(here *folder, entries []fs.DirEntry) (logs, folders, links []string) {
	logs = make([]string, 0, len(entries))
	for _, e := range entries {
		if e.IsDir() {
			folders = append(folders, e.Name())
			continue
		}
		if e.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // Windows's junctions are irregular.
			info, err := os.Stat(here.path + e.Name())
			if err != nil && strings.Contains(here.name, s.within) {
				s.note(here.path+e.Name(), ErrBrokenLink)
			}
			if err == nil && info.IsDir() && strings.Contains(here.name, s.within) {
				links = append(links, e.Name())
			}
			if err != nil || info.IsDir() {
				continue
			}
		}
		if isLog(e.Name()) {
			logs = append(logs, e.Name())
		}
	}
	return logs, folders, links
}

// add has a folder's logs measured while the walk goes on, and the folder closed.
func (s *search) add(open *os.File, here *folder, bases []string) {
	files := make([]File, len(bases))
	s.batches = append(s.batches, files)
	s.stats.Go(func() error {
		for i, base := range bases {
			files[i] = File{folder: here, base: base}
			files[i].stat(open)
		}
		return open.Close()
	})
}

func (f *Finder) note(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	f.Problems = append(f.Problems, &fs.PathError{Op: "search", Path: path, Err: err})
}

func isLog(name string) bool {
	return hasExtension(name[:len(name)-len(Compression(name))], ".jsonl")
}

// Compression returns the extension that says how a file is compressed, or "".
func Compression(name string) string {
	for _, ext := range [...]string{".gz", ".zst"} {
		if hasExtension(name, ext) {
			return ext
		}
	}
	return ""
}

func hasExtension(name, ext string) bool {
	return strings.EqualFold(name[max(0, len(name)-len(ext)):], ext)
}
