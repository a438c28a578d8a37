//go:build unix

package filelock

import (
	"errors"
	"io"
	"os"
	"syscall"
)

func try(name string) (lock io.Closer, busy bool, err error) {
	file, err := os.OpenFile(name, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, false, err
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err != nil {
		return nil, errors.Is(err, syscall.EWOULDBLOCK), errors.Join(err, file.Close())
	}
	return file, false, nil
}
