//go:build unix

package git

import (
	"os"
	"os/exec"
	"syscall"
)

// detach gives git a session of its own. Without a terminal, ssh can't stop to
// ask for a passphrase, and a kill of our process group leaves git to finish
// its step. On cancellation git gets SIGTERM, on which it removes its locks.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// link makes name another name of the file or folder at target.
func link(target, name string) error { return os.Symlink(target, name) }
