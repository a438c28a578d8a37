package main

import (
	"log"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

const canSandbox = true

// respectPermissions starts this program again without root's power to write to
// what is read-only, if sandboxVariable asks for that.
func respectPermissions() {
	if os.Getenv(sandboxVariable) == "" || os.Geteuid() != 0 {
		return
	}
	runtime.LockOSThread() // the bounding set is the thread's
	program, err := os.Executable()
	if err == nil {
		err = unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_DAC_OVERRIDE, 0, 0, 0)
	}
	if err == nil {
		err = os.Unsetenv(sandboxVariable)
	}
	if err == nil {
		err = unix.Exec(program, os.Args, os.Environ())
	}
	log.Fatal(err)
}
