package atomicfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"cc-canary/internal/atomicfile"
)

func TestWrite(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new folder")
	file := filepath.Join(dir, "file")
	for _, text := range []string{"the first text", "another"} {
		err := atomicfile.Write(file, []byte(text), 0o600)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(file)
		if string(got) != text {
			t.Errorf("read %q, want %q", got, text)
		}
	}
	err := atomicfile.Write(dir, nil, 0o600)
	if err == nil {
		t.Error("a folder was replaced")
	}
	left, _ := os.ReadDir(filepath.Dir(dir))
	if len(left) != 1 {
		t.Errorf("a failed write left %v", left)
	}
}

func TestWriteThroughKeepsALink(t *testing.T) {
	dir := t.TempDir()
	link := filepath.Join(dir, "link")
	target := filepath.Join(dir, "target")
	err := os.Symlink(target, link)
	if err != nil {
		t.Skip("needs symbolic links:", err)
	}
	err = atomicfile.WriteThrough(link, []byte("lost"), 0o600)
	if err == nil {
		t.Error("a link to nothing was replaced")
	}
	for _, path := range []string{target, link} {
		err = atomicfile.WriteThrough(path, []byte(path), 0o600)
		got, _ := os.ReadFile(target)
		if err != nil || string(got) != path {
			t.Errorf("after a write to %s, the target holds %q: %v", path, got, err)
		}
	}
}
