//go:build unix

package scan

import (
	"io"
	"io/fs"
	"syscall"
)

// A descriptor is an open file without what an os.File sets up for polling and
// cleanup, which is a twentieth of a first run where logs are small and many.
type descriptor int

func openLog(path string) (io.ReadCloser, error) {
	// Should the file have become a pipe since it was listed, this does not hang.
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	switch err {
	case nil:
		return descriptor(fd), nil
	case syscall.EINTR:
		return openLog(path)
	}
	return nil, &fs.PathError{Op: "open", Path: path, Err: err}
}

func (d descriptor) Read(buffer []byte) (int, error) {
	n, err := syscall.Read(int(d), buffer)
	switch {
	case err == syscall.EINTR:
		return d.Read(buffer)
	case err == nil && n == 0:
		return 0, io.EOF
	}
	return max(0, n), err
}

func (d descriptor) ReadAt(buffer []byte, offset int64) (int, error) {
	n, err := syscall.Pread(int(d), buffer, offset)
	if err == nil && n < len(buffer) {
		err = io.EOF
	}
	return max(0, n), err
}

func (d descriptor) Close() error { return syscall.Close(int(d)) }
