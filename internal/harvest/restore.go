package harvest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/note"
)

// RestoreOptions say what to do with the notes that were removed from the
// buffer and are kept here. With none set, they are only listed.
type RestoreOptions struct {
	IDs    []string // share these again
	All    bool     // share all of them again
	Forget bool     // delete them here too
}

// A Restoration is what became of the notes that were removed from the buffer.
type Restoration struct {
	Kept      []note.Note `json:"kept"`
	Forgotten int         `json:"forgotten"`
	Result    *Result     `json:"result,omitempty"` // of sharing some again
	Command   string      `json:"-"`                // this one, without arguments
}

// Restore lists, shares or deletes the notes that were removed from the buffer.
// The restoration is valid beside a *buffer.PushError.
func (p *Project) Restore(ctx context.Context, opts RestoreOptions) (*Restoration, error) {
	buf, err := p.lockBuffer(ctx, "")
	if err != nil {
		return nil, err
	}
	defer buf.Unlock()
	p.fetch(ctx, buf)
	pub := newPublisher(p, buf, ledger.NewRun(p.env.Now(), p.repo.Root, buf.BaseName(), p.lang))
	pub.settle()
	kept := pub.missingNotes(buf.Tips.Head(), buf.Dropped()...)
	r := &Restoration{Kept: []note.Note{}, Command: p.command("restore")}
	for _, id := range opts.IDs {
		if !slices.Contains(ledger.IDs(kept), id) {
			buf.Git.Check(fmt.Errorf("no note that is kept here has the id %q. This lists them: %s", id, r.Command))
		}
	}
	if opts.Forget {
		r.Forgotten = len(kept)
		pub.withhold(ledger.Forgotten, ledger.IDs(kept))
		buf.ForgetDropped()
		return unlessFailed(r, buf.Git.Err())
	}
	for _, e := range kept {
		if opts.All || slices.Contains(opts.IDs, e.ID) {
			e.Date = cmp.Or(e.Date, p.env.today()) // a section that a person wrote has none
			pub.run.Accept(e)
		} else {
			r.Kept = append(r.Kept, e.Note)
		}
	}
	pub.withhold("", ledger.IDs(pub.run.Accepted()))
	r.Result, err = pub.publishAlone()
	return unlessFailed(r, err)
}

// A keeper looks after the notes that must not be pushed. They are withheld by their
// IDs in the ledger, and unless they are forgotten, their text is kept in a ref.
type keeper struct {
	*Project
	buf *buffer.Buffer
}

func (p keeper) withheld() map[string]ledger.Cause {
	withheld, err := p.ledger.Withheld()
	p.buf.Git.Check(err)
	return withheld
}

// withhold is the ledger's Withhold as a step of the buffer's batch.
func (p keeper) withhold(cause ledger.Cause, ids []string) {
	if len(ids) > 0 && p.buf.Git.Err() == nil {
		p.buf.Git.Check(p.ledger.Withhold(p.buf.Git.Context(), cause, ids...))
	}
}

// keepVanished keeps and withholds what the remote has given up.
func (p keeper) keepVanished() { p.keep(p.buf.Tips.Shared(), ledger.Purged, p.buf.Vanished()...) }

// keep withholds the commits' notes that tip lacks, saves the commits, and says why.
func (p keeper) keep(tip git.ID, cause ledger.Cause, commits ...git.ID) {
	notes := p.missingNotes(tip, commits...)
	if len(notes) == 0 {
		return
	}
	p.withhold(cause, ledger.IDs(notes))
	p.buf.Keep(commits...)
	if p.buf.Git.Err() != nil {
		return
	}
	// A note may have been removed for what it says, so only its file is named.
	var list strings.Builder
	for _, n := range notes {
		fmt.Fprintf(&list, "\n  %s in %s", n.ID, n.Path)
	}
	why := "taken off the branch before their push, and are not written again"
	if cause == ledger.Purged {
		why = "removed from the remote, by a force-push or with the branch, and are not pushed again"
	}
	p.warn("These notes were %s:%s\nThey are kept in this clone, in %s. To read them, share them again or forget them: %s",
		why, list.String(), buffer.DroppedRefs, p.command("restore"))
}

// keptNotes returns the notes that wait for restore.
func (p keeper) keptNotes() []ledger.Entry {
	return p.missingNotes(p.buf.Tips.Shared(), append(p.buf.Vanished(), p.buf.Dropped()...)...)
}

// missingNotes returns the notes that commits added, that the base was never
// offered, that neither it nor tip has or has replaced, and that are not forgotten.
func (p keeper) missingNotes(tip git.ID, commits ...git.ID) (missing []ledger.Entry) {
	edits := p.buf.Unmerged(commits...)
	if len(edits) == 0 {
		return nil
	}
	waiting := p.buf.Unmerged(tip)
	known := map[string]bool{}
	for _, e := range slices.Concat(edits, waiting) {
		for _, n := range note.Notes(e.Path, e.Before) {
			known[n.Supersedes] = true
		}
	}
	for _, n := range buffer.Added(waiting...) {
		known[n.ID] = true
		known[n.Supersedes] = true
	}
	withheld := p.withheld()
	for _, e := range edits {
		for _, n := range buffer.Added(e) {
			if !known[n.ID] && withheld[n.ID] != ledger.Forgotten && p.settings.Team.Holds(n.Path) {
				n.Role = p.settings.Team.Owner(n.Path)
				missing = append(missing, ledger.Entry{Note: n, Scope: note.Scope(e.After)})
			}
		}
	}
	return missing
}
