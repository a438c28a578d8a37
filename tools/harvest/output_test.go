package main

import (
	"os"
	"testing"
)

func TestLostOutputFailsTheCommand(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("needs a device that is always full")
	}
	defer full.Close() //nolint:errcheck // nothing was written
	w := newWorld(t, t.TempDir())
	status := w.command("app", "", helper, "status")
	status.Stdout = full
	err = status.Run()
	if status.ProcessState.ExitCode() != exitFailed {
		t.Errorf("status ended with %v", err)
	}
}
