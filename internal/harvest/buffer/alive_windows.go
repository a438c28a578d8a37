package buffer

import (
	"errors"
	"os/exec"
	"strconv"

	"golang.org/x/sys/windows"
)

// alive reports whether the process exists, whoever owns it.
func alive(pid int) bool {
	const stillActive = 259
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err == nil {
		defer windows.CloseHandle(process) //nolint:errcheck // it was only read
		var code uint32
		if windows.GetExitCodeProcess(process, &code) != nil || code == stillActive {
			return true
		}
	} else if errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return true
	}
	// A shell script records a pid of Git Bash's, which numbers processes itself.
	return exec.Command("sh", "-c", "kill -0 "+strconv.Itoa(pid)).Run() == nil
}
