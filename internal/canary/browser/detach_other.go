//go:build !unix

package browser

import "os/exec"

// detach has nothing to do: on Windows a child outlives its parent.
func detach(*exec.Cmd) {}
