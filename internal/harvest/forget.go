package harvest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
)

// A Forgetting is what became of the notes that the user took back.
type Forgetting struct {
	Forgotten []library.Note `json:"forgotten"`
	Merged    []library.Note `json:"merged"` // the user must delete these from the base
	Base      string         `json:"base"`
	Result    *Result        `json:"result,omitempty"` // of the commit that removes those which were pushed
}

// Forget takes waiting and private notes back. One that was never pushed leaves
// no trace, and one that was is deleted by a new commit. A merged note that they
// superseded stands again. The forgetting is valid beside a *buffer.PushError.
func (p *Project) Forget(ctx context.Context, ids []string) (*Forgetting, error) {
	buf, err := p.lockBuffer(ctx, "")
	if err != nil {
		return nil, err
	}
	defer buf.Unlock()
	p.fetch(ctx, buf)
	f, err := findToForget(p, buf, ids)
	if err != nil {
		return nil, err
	}
	buf.Git.Check(p.ledger.DropPrivate(ctx, ids))
	var waiting []string
	for _, n := range f.Forgotten {
		if n.Private {
			continue
		}
		waiting = append(waiting, n.ID)
		for _, branch := range buf.Promoting(n.Note) {
			p.warn("The branch %s still has the note %s. Delete that branch and promote again, or delete the note in its pull request.", branch, n.ID)
		}
	}
	if len(waiting) == 0 {
		return unlessFailed(f, buf.Git.Err())
	}
	run := ledger.NewRun(p.env.Now(), p.repo.Root, buf.BaseName(), p.lang)
	pub := newPublisher(p, buf, run)
	pub.takeBack(waiting)
	for _, n := range buffer.Added(buf.Unmerged(buf.Tips.Head())...) {
		if slices.Contains(waiting, n.ID) { // it had been pushed
			run.Accept(ledger.Entry{Note: note.Note{ID: note.ID(run.ID, n.ID), Path: n.Path, Role: p.settings.Team.Owner(n.Path), Supersedes: n.ID}})
		}
	}
	f.Result, err = pub.publishAlone()
	return unlessFailed(f, err)
}

// findToForget looks the notes up. It fails unless each ID is a note's, so that a
// mistyped command does nothing.
func findToForget(p *Project, buf *buffer.Buffer, ids []string) (*Forgetting, error) {
	lib, err := p.library(buf, nil)
	if err != nil {
		return nil, err
	}
	private, err := p.ledger.Private()
	unshared := keeper{p, buf}.keptNotes()
	err = cmp.Or(err, buf.Git.Err())
	if err != nil {
		return nil, err
	}
	for _, run := range p.runs() {
		unshared = append(unshared, run.Unshared()...)
	}
	notes := lib.Notes
	for _, e := range unshared {
		notes = append(notes, library.Note{Note: e.Note, Waiting: true})
	}
	for _, e := range private {
		notes = append(notes, library.Note{Note: e.Note, Private: true})
	}
	f := &Forgetting{Forgotten: []library.Note{}, Merged: []library.Note{}, Base: buf.Base}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		at := slices.IndexFunc(notes, func(n library.Note) bool { return n.ID == id })
		switch {
		case at < 0:
			return nil, fmt.Errorf("no note has the id %q, so nothing was forgotten. This lists the notes: %s", id, p.command("status", "--all"))
		case notes[at].Private || notes[at].Waiting && !lib.Merged(notes[at].Note):
			f.Forgotten = append(f.Forgotten, notes[at])
		default:
			f.Merged = append(f.Merged, notes[at])
		}
	}
	return f, nil
}

// takeBack gives up the notes with these IDs, as far as they are not pushed. Once
// they are withheld no harvest pushes them, even if this process is killed.
func (p *publisher) takeBack(ids []string) {
	p.withhold(ledger.Forgotten, ids)
	p.settle()
	if p.git.Err() == nil && p.buf.Tips.Pending != "" {
		p.warn("The local branch %s could not be moved, and may still hold the notes. No harvest will push them: don't push it by hand.", buffer.Branch)
	}
}
