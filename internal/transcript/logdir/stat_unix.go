//go:build unix

package logdir

import (
	"os"

	"golang.org/x/sys/unix"
)

// stat measures a file through its open folder, which spares the kernel the walk
// down its path: much of the work where files are small and many.
func (f *File) stat(dir *os.File) { f.statAt(int(dir.Fd()), f.base) }

func (f *File) statPath() { f.statAt(unix.AT_FDCWD, f.Path()) }

func (f *File) statAt(dir int, path string) {
	var info unix.Stat_t
	err := unix.Fstatat(dir, path, &info, 0)
	for err == unix.EINTR {
		err = unix.Fstatat(dir, path, &info, 0)
	}
	switch {
	case err != nil:
		f.Err = err
	case info.Mode&unix.S_IFMT != unix.S_IFREG:
		f.Err = ErrNotRegular
	default:
		f.Size = info.Size
		f.Modified = info.Mtim.Nano()
		f.Inode = info.Ino
	}
}
