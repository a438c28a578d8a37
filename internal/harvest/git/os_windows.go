package git

import (
	"os"
	"os/exec"
	"syscall"
)

const createNoWindow = 0x08000000

// detach keeps git off our console, so that ssh can't ask for a passphrase there.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow}
}

// link makes name another name of the file or folder at target. A symlink needs
// a privilege that few users have; a hard link and a junction need none.
func link(target, name string) error {
	if os.Symlink(target, name) == nil || os.Link(target, name) == nil {
		return nil
	}
	// The paths go through variables, so that cmd reads nothing in them as syntax.
	cmd := exec.Command("cmd")
	cmd.Env = append(os.Environ(), "LINK_NAME="+name, "LINK_TARGET="+target)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CmdLine:       `cmd /d /v:off /c mklink /J "%LINK_NAME%" "%LINK_TARGET%"`,
		CreationFlags: createNoWindow,
	}
	return cmd.Run()
}
