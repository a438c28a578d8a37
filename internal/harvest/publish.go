package harvest

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/recall"
)

// A publisher takes a run's notes to the remote, with any that earlier runs left.
// Whatever fails on the way ends the batch, after which neither git nor the ledger
// is written to.
type publisher struct {
	keeper
	git   *git.Batch // the buffer's
	hooks *buffer.Hooks
	run   *ledger.Run // the one to report on
	named bool        // the user asked for that run by its ID
	notes []*unsharedNote
}

// newPublisher needs a buffer that is locked and fetched.
func newPublisher(p *Project, buf *buffer.Buffer, run *ledger.Run, skipHooks ...string) *publisher {
	p.attach(buf)
	return &publisher{
		keeper: keeper{p, buf}, git: buf.Git, run: run, notes: unsharedNotes(run, p.runs()),
		hooks: &buffer.Hooks{Buffer: buf, Skip: slices.Concat(p.settings.SkipHooks, skipHooks), Limit: p.tuning.HookTimeout},
	}
}

// publish commits and, unless the run is to stay local, pushes. The result is
// valid beside a *buffer.PushError.
func (p *publisher) publish() (*Result, error) {
	defer p.hooks.Close()
	err := p.commit()
	_, refused := errors.AsType[*buffer.HookError](err)
	if refused && p.leaveOthers() {
		// One note that a hook refuses must not hold up every later harvest.
		p.warn("With the notes of earlier runs, %v", err)
		err = p.commit()
	}
	if err != nil {
		return nil, err
	}
	state := Pushed
	switch {
	case p.buf.Remote == "":
		state = NoRemote
	case !p.buf.Ahead():
		state = UpToDate
	case p.run.Local:
		state = Committed
	default:
		err = p.hooks.BeforePush()
		if err == nil {
			err = p.buf.Push(p.commit)
		}
	}
	if err == nil && state != Committed {
		p.record(func(s *ledger.PushState) { s.Shared = true })
	}
	// After a failure in a second attempt at the push, the notes would seem to be gone.
	if p.git.Err() != nil {
		return nil, p.git.Err()
	}
	p.warnOfGaps()
	if err != nil {
		return p.result(PushFailed), &buffer.PushError{Err: err}
	}
	return p.result(state), nil
}

// leaveOthers leaves out the notes of other runs that are not committed yet, and
// reports whether there were any.
func (p *publisher) leaveOthers() bool {
	var left []string
	p.notes = slices.DeleteFunc(p.notes, func(n *unsharedNote) bool {
		leave := n.run != p.run && n.due() && n.state().Commit == ""
		if leave {
			left = append(left, n.run.ID)
		}
		return leave
	})
	for _, id := range slices.Compact(left) {
		p.warn("The notes of run %s are left for later. To share them: %s", id, p.command("finish", id))
	}
	return len(left) > 0
}

// warnOfGaps says what publishing had to do without.
func (p *publisher) warnOfGaps() {
	if p.repo.MissingHooks() != "" {
		p.warn("No hook ran: core.hooksPath names %s, which does not exist. With husky, npm install makes it.", p.repo.MissingHooks())
	}
	if p.buf.Worktree.Behind != nil {
		p.warn("The buffer's worktree was left as it is, and no note depends on it. That is usual in Claude Code's sandbox, and while a file there "+
			"has uncommitted edits. Otherwise mend this, or set XDG_CACHE_HOME to a writable folder: %v", p.buf.Worktree.Behind)
	}
}

// commit puts the notes on the local buffer, on top of the remote's.
func (p *publisher) commit() (err error) {
	tip := p.rebase()
	edits := writeNotes(p.buf, tip, p.notes)
	if len(edits) > 0 {
		tip, err = p.commitEdits(tip, edits)
		if err != nil {
			return err
		}
		p.record(func(s *ledger.PushState) { s.Tried = tip })
	}
	p.buf.Advance(tip)
	p.record(func(s *ledger.PushState) { *s = ledger.PushState{Commit: tip} })
	return p.git.Err()
}

func (p *publisher) commitEdits(parent git.ID, edits []buffer.Edit) (git.ID, error) {
	if p.buf.Anonymous() {
		p.warn(`Git has no user.name and user.email here, so the commit is by "session-harvest".`)
	}
	commit, err := p.hooks.Commit(parent, edits, buffer.SubjectPrefix+": harvest session "+p.env.today())
	mayDiffer := len(p.hooks.Passed) > 0 || slices.ContainsFunc(edits, func(e buffer.Edit) bool { return e.Before == "" })
	if err == nil && mayDiffer {
		for _, n := range missingFrom(p.git, commit, p.notes) {
			p.git.Check(fmt.Errorf("the commit %s lacks the note %s in %s: a hook or a filter may have changed it", commit.Short(), n.ID, n.Path))
		}
	}
	return commit, err
}

// settle takes what must not be pushed off the branch and out of the ledger's
// care. It writes no new note, and pushes nothing.
func (p *publisher) settle() {
	p.buf.Advance(p.rebase())
	p.notes = slices.DeleteFunc(p.notes, func(n *unsharedNote) bool { return n.due() || n.superseded })
	p.record(func(*ledger.PushState) {})
}

// rebase returns the commit that the notes go on, and withdraws those that must
// not be pushed. It saves no run: the decision can be made again.
func (p *publisher) rebase() git.ID {
	p.keepVanished()
	omit := p.withdraw()
	tip := p.buf.Rebase(slices.ContainsFunc(p.notes, (*unsharedNote).due), omit)
	place(p.git, tip, p.notes)
	p.keepRemoved(tip)
	p.withdraw() // again, as a note that is now withheld supersedes nothing
	return tip
}

// withdraw gives up the notes that are withheld, superseded or private, and returns
// the IDs of all that no unpushed commit may hold.
func (p *publisher) withdraw() (omit []string) {
	withheld := p.withheld()
	private, err := p.ledger.Private()
	p.git.Check(err)
	omit = slices.Collect(maps.Keys(withheld))
	for _, n := range p.notes {
		n.superseded = slices.ContainsFunc(p.notes, func(other *unsharedNote) bool {
			return other.Supersedes == n.ID && !other.forgets() && withheld[other.ID] == ""
		})
		// The user may make a private lesson public; a role may not.
		n.private = len(n.run.Roles) > 0 && n.Text != "" && slices.ContainsFunc(private, func(e ledger.Entry) bool {
			return e.Title() == n.Title() || recall.Same(e.Text, n.Text)
		})
		switch {
		case n.superseded, n.private, withheld[n.ID] != "":
			n.withdraw()
			omit = append(omit, n.ID)
		case n.forgets() && withheld[n.Supersedes] == "": // it has been remembered again
			n.withdraw()
		}
	}
	return omit
}

// keepRemoved leaves to restore the notes that were committed and are on the branch
// no more, whether deleted, amended or reset away.
func (p *publisher) keepRemoved(tip git.ID) {
	written := slices.DeleteFunc(slices.Clone(p.notes), func(n *unsharedNote) bool {
		// After a kill, only the reflog tells whether the note got to the branch.
		committed := n.state().Commit != "" || p.buf.HasBeenAt(n.state().Tried)
		// Whoever names a run after the cache was deleted is asking for its notes.
		return !committed || n.run == p.run && p.named && p.buf.Worktree.Lost
	})
	removed := missingFrom(p.git, tip, written)
	if p.buf.Worktree.Elsewhere != "" {
		removed = missingFrom(p.git, p.buf.Tips.Local, removed)
	}
	if len(removed) == 0 {
		return
	}
	base := p.buf.Tips.Base
	commit := p.buf.Commit(base, writeNotes(p.buf, base, removed), buffer.SubjectPrefix+": notes taken off the branch")
	for _, n := range removed {
		n.withdraw()
	}
	p.buf.Keep(commit) // first, as the ledger lets go of a note once it is withheld
	p.keep(tip, ledger.Removed, commit)
}

// record tells the ledger how far the notes that are due have come.
func (p *publisher) record(update func(*ledger.PushState)) {
	var runs []*ledger.Run
	for _, n := range p.notes {
		if n.due() {
			state := n.state()
			update(&state)
			n.run.States[n.ID] = state
		}
		runs = append(runs, n.run)
	}
	for _, run := range slices.Compact(runs) {
		if p.git.Err() == nil {
			p.git.Check(p.ledger.Save(run))
		}
	}
}
