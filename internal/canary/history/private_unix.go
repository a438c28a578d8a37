//go:build unix

package history

import (
	"os"
	"syscall"
)

// isPrivate reports whether dir is a folder, not a link, that only this user can enter.
func isPrivate(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() || info.Mode().Perm()&0o077 != 0 {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}
