package atomicfile

import (
	"errors"
	"io/fs"
	"syscall"
)

// busy reports whether err may pass in a moment. Windows refuses to replace,
// remove or open a file while a reader, a writer or a virus scanner has it.
func busy(err error) bool {
	const sharingViolation = syscall.Errno(32)
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, sharingViolation)
}
