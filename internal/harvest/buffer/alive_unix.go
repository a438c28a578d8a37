//go:build unix

package buffer

import (
	"errors"
	"syscall"
)

// alive reports whether the process exists, whoever owns it.
func alive(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
