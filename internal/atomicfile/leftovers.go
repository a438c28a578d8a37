package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
)

// RemoveLeftovers deletes the unfinished files that killed writers left in dir.
// The caller must know that nobody is writing there.
func RemoveLeftovers(dir string) {
	entries, _ := os.ReadDir(dir) // They only take up room: the next call can try again.
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), ".tmp-") {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
