//go:build !windows

package atomicfile

// busy is never so here: an open file can be replaced and removed.
func busy(error) bool { return false }
