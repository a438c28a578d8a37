package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// sandboxVariable, when set, has the helper respect permissions even as root.
const sandboxVariable = "HARVEST_TEST_SANDBOX"

// sandbox imitates Claude Code's for a helper that runs in the given clone with
// sandboxVariable set, or undoes that: the home folder, git's list of worktrees
// and its hooks become read-only.
func sandbox(home, clone string, on bool) error {
	var err error
	for _, root := range []string{home, filepath.Join(clone, ".git", "worktrees"), filepath.Join(clone, ".git", "hooks")} {
		err = errors.Join(err, os.MkdirAll(root, 0o777), setWritable(root, !on))
	}
	return err
}

func setWritable(root string, writable bool) error {
	return filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Type() == fs.ModeSymlink {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		mode := info.Mode() &^ 0o222
		if writable {
			mode |= 0o200
		}
		return os.Chmod(path, mode)
	})
}
