package history

import (
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/cespare/xxhash/v2"
)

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

// Path returns the file below dir that holds the history of a log folder. It is
// the same however the folder is spelled, and after the folder is deleted.
func Path(dir, root string) string {
	return filepath.Join(dir, fmt.Sprintf("%016x", xxhash.Sum64String(Physical(root))), "history.bin")
}

// Physical returns the one name of a folder, however it is spelled: its absolute
// path, with the links resolved in as much of it as exists.
func Physical(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Physical(parent), filepath.Base(path))
}
