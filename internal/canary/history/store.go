package history

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/price"
	"cc-canary/internal/transcript/logdir"
)

// A Store is where histories are kept, and on what terms a run uses them.
type Store struct {
	Dir       string   // see [Dir]; empty to neither read nor write a history
	Fallbacks []string // see [Fallbacks]

	// Unattended says that nobody reads this run's warnings, so those that are told
	// only once are kept for the next run.
	Unattended bool

	// Patience is how long to wait for another run to finish saving. A report does
	// not wait: the other run is saving the same logs.
	Patience time.Duration
}

const fileName = "history.bin"

// Dir returns the folder for the user's histories, or "" if there is no home.
// It is a state folder, not a cache: what is in it can't be made again.
func Dir(getenv func(string) string, home string) string {
	state := getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) && runtime.GOOS == "windows" {
		state = getenv("LOCALAPPDATA")
	}
	if !filepath.IsAbs(state) {
		if home == "" {
			return ""
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "cc-canary")
}

// Fallbacks returns the folders that stand in for dir when it can't be written,
// as in the client's sandbox: first the one in this process's temporary folder,
// then those that a sandboxed run would have used.
func Fallbacks(dir, tempDir string) []string {
	name := fmt.Sprintf("cc-canary-history-%016x", xxhash.Sum64String(dir))
	dirs := []string{filepath.Join(tempDir, name)}
	for _, base := range []string{tempDir, "/tmp"} {
		for _, sandbox := range []string{"claude", fmt.Sprint("claude-", os.Getuid())} {
			other := filepath.Join(base, sandbox, name)
			if !slices.Contains(dirs, other) {
				dirs = append(dirs, other)
			}
		}
	}
	return dirs
}

// Path returns the file below dir that holds the history of a log folder. It is
// the same however the folder is spelled, and after the folder is deleted.
func Path(dir, root string) string {
	return filepath.Join(dir, fmt.Sprintf("%016x", xxhash.Sum64String(logdir.Physical(root))), fileName)
}

// Keep has save write a file of the store, in a folder that exists: the store's own
// or, if that fails, the fallback.
func (s *Store) Keep(name string, save func(path string) error) error {
	err := errors.ErrUnsupported
	if s.Dir != "" {
		err = saveIn(s.Dir, name, save)
	}
	if err != nil && s.makeFallback() {
		return saveIn(s.Fallbacks[0], name, save)
	}
	return err
}

// Append adds to a file of the store, in one write, so that runs at once don't mix.
func (s *Store) Append(name string, data []byte) error {
	return s.Keep(name, func(path string) error {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		_, err = f.Write(data)
		return errors.Join(err, f.Close())
	})
}

func saveIn(dir, name string, save func(path string) error) error {
	path := filepath.Join(dir, name)
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err != nil {
		return err
	}
	return save(path)
}

// makeFallback reports whether there now is one. Other users may share its place.
func (s *Store) makeFallback() bool {
	return len(s.Fallbacks) > 0 && os.MkdirAll(s.Fallbacks[0], 0o700) == nil && isPrivate(s.Fallbacks[0])
}

// Copies returns the paths at which [Store.Keep] has saved a file or made a folder.
func (s *Store) Copies(name string) []string {
	var paths []string
	for i, dir := range slices.Concat([]string{s.Dir}, s.Fallbacks) {
		path := filepath.Join(dir, name)
		_, err := os.Stat(path)
		if err == nil && dir != "" && (i == 0 || isPrivate(dir)) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Latest returns the path at which [Store.Keep] last saved a file, or "" if it never has.
func (s *Store) Latest(name string) (latest string) {
	var modified time.Time
	for _, path := range s.Copies(name) {
		info, err := os.Stat(path)
		if err == nil && info.ModTime().After(modified) {
			latest = path
			modified = info.ModTime()
		}
	}
	return latest
}

// Has reports whether there is a history of a log folder.
func (s *Store) Has(root string) bool { return len(s.Copies(Path("", root))) > 0 }

// Temporary returns the files in which runs that could not write to the store's
// folder have left the history of a log folder.
func (s *Store) Temporary(root string) []string { return s.fallback().Copies(Path("", root)) }

func (s *Store) fallback() *Store { return &Store{Fallbacks: s.Fallbacks} }

// UpToDate reports whether the history of a log folder was last saved for the
// listing with this digest. It reads only the start of the file.
func (s *Store) UpToDate(root string, listing uint64) bool {
	return s.Dir != "" && peek(Path(s.Dir, root)).listing == listing
}

// Names returns the projects' folders and the private models in all of the store's histories.
func (s *Store) Names() []string {
	names := map[string]bool{}
	for _, dir := range s.Copies("") {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			saved := salvage(filepath.Join(dir, e.Name(), fileName))
			_ = Deduplicate(saved.Logs()).Walk(nil, func(_ *Log, r *record.Record) {
				names[r.Origin.Project] = true
				names[r.Origin.Model] = true
			})
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(names)), price.Public)
}
