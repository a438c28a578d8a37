package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func TestNamesStayPrivateInASharedFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("each user has a temporary folder of their own")
	}
	e := &env{tempDir: t.TempDir()}
	other := filepath.Join(e.tempDir, "other")
	if err := os.WriteFile(other, []byte("planted"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(other, namesFile(e)); err != nil {
		t.Fatal(err)
	}
	if slices.Contains(privateNames(e), "planted") {
		t.Error("the names were read through a link")
	}

	notePrivateNames(e, []string{"/home/ana/moonshot"})
	if info, err := os.Lstat(namesFile(e)); err != nil || info.Mode() != 0o600 {
		t.Errorf("the names are in %v (%v), want a file that only its owner can read", info, err)
	}
	if got := privateNames(e); !slices.Contains(got, "/home/ana/moonshot") {
		t.Errorf("the names are %q", got)
	}
}
