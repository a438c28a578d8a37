package buffer

import (
	"fmt"
	"os"
	"path/filepath"

	json "github.com/goccy/go-json"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/note"
)

// A journal is what releases up to 1.1.0 wrote before they overwrote files of the
// worktree. After a kill it has the only copy of other tools' uncommitted edits.
type journal struct {
	Version int               `json:"version"` // there was only 1
	Head    git.ID            `json:"head"`    // that the edits were made on
	Saved   map[string][]byte `json:"saved"`
}

// recoverJournal puts back the edits that a journal has saved, and deletes it.
func (b *Buffer) recoverJournal() error {
	file := filepath.Join(b.opts.StateDir, "journal.json")
	if !exists(file) {
		return nil
	}
	var j journal
	data, err := os.ReadFile(file)
	if err == nil && len(data) > 0 { // an empty one had saved nothing
		err = json.Unmarshal(data, &j)
	}
	switch {
	case j.Version > 1:
		return fmt.Errorf("%s was written by a newer harvest (format %d): update the skill", file, j.Version)
	case err != nil:
		return fmt.Errorf("can't read %s: %w; check the worktree %s, then delete that file", file, err, b.Worktree.Dir)
	}
	for path, edited := range j.Saved {
		target := filepath.Join(b.Worktree.Dir, path)
		current, err := os.ReadFile(target)
		if err == nil && isMarkdown(path) {
			edited = []byte(note.Merge(b.Git.Files(j.Head, path)[path], string(edited), string(current)))
		}
		if b.Git.Err() == nil {
			b.Git.Check(atomicfile.Write(target, edited, 0o644))
		}
	}
	if b.Git.Err() != nil {
		return b.Git.Err()
	}
	return atomicfile.Remove(file)
}
