package git

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach keeps git off our console, so that ssh can't ask for a passphrase there.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
