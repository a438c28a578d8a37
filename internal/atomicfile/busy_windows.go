package atomicfile

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/windows"
)

// busy reports whether err may pass in a moment. Windows refuses to replace,
// remove or open a file while a reader, a writer or a virus scanner has it.
func busy(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
