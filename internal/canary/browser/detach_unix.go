//go:build unix

package browser

import (
	"os/exec"
	"syscall"
)

// detach gives the command a session of its own, so that the browser can't
// take over the terminal, and outlives the shell that started it.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
