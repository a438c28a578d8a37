package buffer

import (
	"errors"
	"os/exec"
	"strconv"
	"syscall"
)

// alive reports whether the process exists, whoever owns it.
func alive(pid int) bool {
	const (
		queryLimitedInformation = 0x1000
		stillActive             = 259
	)
	process, err := syscall.OpenProcess(queryLimitedInformation, false, uint32(pid))
	if err == nil {
		defer syscall.CloseHandle(process) //nolint:errcheck // it was only read
		var code uint32
		if syscall.GetExitCodeProcess(process, &code) != nil || code == stillActive {
			return true
		}
	} else if errors.Is(err, syscall.ERROR_ACCESS_DENIED) {
		return true
	}
	// A shell script records a pid of Git Bash's, which numbers processes itself.
	return exec.Command("sh", "-c", "kill -0 "+strconv.Itoa(pid)).Run() == nil
}
