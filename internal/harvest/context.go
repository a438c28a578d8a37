package harvest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/hook"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/harvest/settings"
	"cc-canary/internal/harvest/stale"
)

// Dir returns the folder whose settings apply: the worktree's root, or a package's folder.
func (p *Project) Dir() string { return p.dir }

// SessionNotes returns the merged notes and the user's own, with the others if
// the settings ask. It calls watch with the files that this depends on. It never
// asks the remote, and takes no lock.
func (p *Project) SessionNotes(ctx context.Context, watch func(file string)) (hook.Notes, error) {
	notes := hook.Notes{Recall: p.command("recall"), Japanese: p.Japanese(), Off: p.settings.Off, NoHold: p.settings.NoHold}
	for folder := filepath.Clean(p.repo.Prefix); ; folder = filepath.Dir(folder) {
		watch(filepath.Join(p.repo.Root, folder, settings.File))
		watch(filepath.Join(p.mainRoot, folder, settings.File))
		if folder == "." {
			break
		}
	}
	buf, err := p.readBuffer(ctx, "")
	if err != nil || notes.Off {
		return notes, err
	}
	watch(p.ledger.PrivateFile())
	for _, file := range gitFiles(buf, p.repo.Config.Remotes()) {
		watch(filepath.Join(p.repo.CommonDir, file))
	}
	err = buf.Refresh() // a ref may have moved before it was watched
	if err != nil || buf.Tips.Base == "" {
		return notes, err
	}
	lib, err := library.Load(buf, p.settings.Team)
	if err != nil {
		return notes, err
	}
	buf.Git.Check(addPrivate(p, lib))
	commits := buf.Git.LogPatches(git.Span{Tips: []git.ID{buf.Tips.Remote, buf.Tips.Local, buf.Tips.Pending}, Not: []git.ID{buf.Tips.Base}})
	// The committer tells whose a commit is, as a team may give all of its harvests one author.
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return c.Committer == "" || !strings.EqualFold(c.Committer, buf.User.Email) })
	notes.List = slices.DeleteFunc(lib.Review(p.ledger.Own(), commits), func(n library.Note) bool { return n.Unreviewed && !p.settings.Unreviewed })
	stale.Follow(ctx, p.repo, notes.List)
	markLoaded(notes.List, p.repo.Root, watch)
	return notes, buf.Git.Err()
}

// gitFiles returns the files of a git folder of which one changes when the base
// or the buffer moves, however refs are stored.
func gitFiles(buf *buffer.Buffer, remotes []string) []string {
	files := []string{"config", "packed-refs", "reftable/tables.list", "refs/heads/" + buffer.Branch, "refs/session-harvest"}
	for _, remote := range remotes {
		for _, branch := range []string{"HEAD", buf.Base, buffer.Branch} {
			files = append(files, "refs/remotes/"+remote+"/"+branch)
		}
	}
	// A local base that is ahead of the remote's moves with every commit, and is not read.
	if buf.Tips.Base == buf.Tips.LocalBase {
		files = append(files, "refs/heads/"+buf.Base)
	}
	return files
}

// markLoaded marks the rules that are in the checkout at root, where the client finds them.
func markLoaded(notes []library.Note, root string, watch func(file string)) {
	inFile := map[string][]note.Note{}
	for i, n := range notes {
		_, read := inFile[n.Path]
		if !read && role.IsRule(n.Path) {
			watch(filepath.Join(root, n.Path))
			text, _ := os.ReadFile(filepath.Join(root, n.Path)) // what can't be read is not loaded
			inFile[n.Path] = note.Notes(n.Path, string(text))
		}
		notes[i].Loaded = slices.ContainsFunc(inFile[n.Path], func(rule note.Note) bool { return rule.ID == n.ID })
	}
}
