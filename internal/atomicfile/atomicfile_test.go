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
		if err := atomicfile.Write(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(file); string(got) != text {
			t.Errorf("read %q, want %q", got, text)
		}
	}
	if err := atomicfile.Write(dir, nil, 0o600); err == nil {
		t.Error("a folder was replaced")
	}
	if left, _ := os.ReadDir(filepath.Dir(dir)); len(left) != 1 {
		t.Errorf("a failed write left %v", left)
	}
}
