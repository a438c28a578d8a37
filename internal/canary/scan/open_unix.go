//go:build unix

package scan

import (
	"io"
	"io/fs"

	"golang.org/x/sys/unix"
)

// A handle is an open log. An os.File would cost another system call and a
// finalizer, which shows where files are small and many.
type handle int

func open(f *file) (handle, error) {
	for {
		// Should the file have become a pipe since it was listed, this does not hang.
		fd, err := unix.Open(f.Path(), unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		if err == nil {
			return handle(fd), nil
		}
		if err != unix.EINTR {
			return 0, &fs.PathError{Op: "open", Path: f.Path(), Err: err}
		}
	}
}

// ReadAt implements io.ReaderAt.
func (h handle) ReadAt(p []byte, offset int64) (int, error) {
	done := 0
	for done < len(p) {
		n, err := unix.Pread(int(h), p[done:], offset+int64(done))
		switch {
		case err == unix.EINTR:
		case err != nil:
			return done, err
		case n == 0:
			return done, io.EOF
		default:
			done += n
		}
	}
	return done, nil
}

// Close implements io.Closer.
func (h handle) Close() error { return unix.Close(int(h)) }
